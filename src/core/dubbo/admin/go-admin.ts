// The Go rewrite. It calls one instance, by a signature from its own copy of the metadata.
import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { HttpReply } from '../../http.ts';
import { Problem } from '../../problem.ts';
import { isRecord } from '../../text/json.ts';
import { listed } from '../../text/suggest.ts';
import type { Definition, Method } from '../java/definition.ts';
import { erased } from '../java/types.ts';
import { toProvider, type Provider } from '../registry/provider.ts';
import { urlOf } from '../selection.ts';
import { showKey, type ServiceKey } from '../service-key.ts';
import { mayHaveRun } from '../transport/protocol.ts';
import { toArguments } from './arguments.ts';
import { jsonOf, type AdminClient } from './client.ts';
import { allPages, AT_ONCE, cannotCarry, toDefinition, type Flavor } from './flavor.ts';
import { toResult } from './result.ts';

const PAGE_SIZE = 1000;
/** The admin's own timeout should end a slow call, before ours does. */
const MARGIN_MS = 2000;

/** Go writes an empty list as null. */
const list = <T>(item: z.ZodType<T>) =>
  z
    .array(item)
    .nullish()
    .transform((items) => items ?? []);
const success = <T>(data: z.ZodType<T>) =>
  z.object({ code: z.literal('Success'), data }).transform((reply) => reply.data);

const meshes = list(z.object({ id: z.string(), type: z.string().optional() }));
const serviceRow = z.object({ serviceName: z.string(), version: z.string(), group: z.string() });
const instances = list(
  z.object({
    name: z.string(),
    ip: z.string(),
    appName: z.string(),
    registerState: z.string().optional(),
    registerTime: z.string().optional(),
    labels: z.record(z.string(), z.string()).nullish(),
  }),
);
const application = z.object({ dubboVersions: list(z.string()), rpcProtocols: list(z.string()) });
const signature = z.object({ methodName: z.string(), signature: z.string(), parameterTypes: list(z.string()) });
const methodDetail = signature.extend({ returnType: z.string(), types: list(z.unknown()) });
const answer = success(z.object({ elapsedMs: z.number(), rawResult: z.unknown() }));

type Signature = z.output<typeof signature>;

/** What a call needs to know of a provider, in the admin's own terms. */
interface Instance {
  mesh: string;
  instanceName: string;
  signatures: Signature[];
  /** It changes when the provider restarts, and only then can its classes change. */
  stamp: string;
}

const named = ({ service, version, group }: ServiceKey) => ({ serviceName: service, version, group });

/** Over Triple an attachment is a header, and the admin does nothing to keep its case or its other characters. */
const fitsHeader = ([name, value]: [string, string]) =>
  /^[a-z\d._-]+$/.test(name) && /^[!-~]([ -~]*[!-~])?$/.test(value);

function failure(client: AdminClient, reply: HttpReply, unloadable: string | undefined): Problem {
  const { label } = client;
  const [json, said] = [jsonOf(reply), client.messageIn(reply)];
  const code = isRecord(json) ? json.code : undefined;
  if (code === 'InvalidArgument' || code === 'NotFoundError') {
    return new Problem(
      'server',
      t`${label} refused the call. Nothing was sent.`,
      t`Check the arguments against its words.`,
      said,
    );
  }
  if (code !== 'InternalError')
    return mayHaveRun('bad-reply', t`${label} could not pass the reply on.`, said ?? `HTTP ${reply.status}`);
  const cause = unloadable
    ? t`The call failed, most likely because ${label} names a parameter's class ${unloadable}, which Java cannot load. Only its log says for sure.`
    : t`The call failed. Only the log of ${label} says whether the provider threw, timed out or was out of reach.`;
  return mayHaveRun('server', cause, said);
}

export function goAdmin(client: AdminClient): Flavor {
  const { label, site } = client;
  const limit = pLimit(AT_ONCE);
  const known = new WeakMap<Provider, Instance>();
  const spellings = new WeakMap<Method, Signature>();
  const definitions = new Map<string, { stamp: string; definition: Definition }>();
  let soleMesh: string | undefined;

  const get = <T>(path: string, query: Record<string, string | number | undefined>, data: z.ZodType<T>) =>
    limit(() => client.get(path, query, success(data)));

  /** A guess between two registries could land on production. */
  async function chooseMesh(): Promise<string> {
    const ids = (await get('/meshes', {}, meshes)).filter(({ type }) => type !== 'kubernetes').map(({ id }) => id);
    const [id, other] = site.mesh === undefined ? ids : ids.filter((one) => one === site.mesh);
    if (id !== undefined && other === undefined) return id;
    const next = t`End admin_api_prefix with ?mesh= and one of: ${listed(ids)}.`;
    throw new Problem('config', t`It is not clear which registry of ${label} to use.`, next);
  }
  const mesh = async () => (soleMesh ??= await chooseMesh());

  const rowsOf = <T>(path: string, query: Record<string, string>, row: z.ZodType<T>) =>
    allPages(label, async (_page, pageOffset) => {
      const shape = z.object({ list: list(row), pageInfo: z.object({ total: z.number() }) });
      const found = await get(path, { ...query, mesh: await mesh(), pageOffset, pageSize: PAGE_SIZE }, shape);
      return { items: found.list, total: found.pageInfo.total };
    });

  return {
    keys: async () =>
      (await rowsOf('/service/search', {}, serviceRow)).map(({ serviceName, version, group }) => ({
        service: serviceName,
        version: version || undefined,
        group: group || undefined,
      })),

    async owners() {
      const applications = await rowsOf('/application/search', {}, z.object({ appName: z.string() }));
      const served = applications.map(async ({ appName }) => {
        const rows = await rowsOf('/application/service/form', { appName, side: 'provider' }, serviceRow);
        return rows.map(({ serviceName }) => ({ service: serviceName, application: appName }));
      });
      return (await Promise.all(served)).flat();
    },

    async providers(key) {
      const query = { ...named(key), mesh: await mesh() };
      const [running, signatures] = await Promise.all([
        get('/service/provider-instances', query, instances),
        get('/service/methods', query, list(signature)),
      ]);
      const methods = [...new Set(signatures.map(({ methodName }) => methodName))].join();
      const found = [...Map.groupBy(running, ({ appName }) => appName)].map(async ([appName, members]) => {
        const { dubboVersions, rpcProtocols } = await get(
          '/application/detail',
          { mesh: query.mesh, appName },
          application,
        );
        // The admin names these for the whole application, so the more limited counts for all its instances.
        const release = dubboVersions.filter(Boolean).sort(new Intl.Collator('en', { numeric: true }).compare)[0];
        const protocol = rpcProtocols.find((one) => one && one !== 'dubbo') ?? 'dubbo';
        return members.map(({ name, ip, registerState, registerTime, labels }) => {
          const parameters = Object.entries({
            application: appName,
            version: key.version,
            group: key.group,
            release,
            methods,
            'dubbo.tag': labels?.['dubbo.tag'],
            disabled: String(/^unregistered$/i.test(registerState ?? '')),
          }).map(([parameter, value = '']) => [parameter, value] as const);
          const address = { host: ip, port: Number(/:(\d+)$/.exec(name)?.[1] ?? 0) };
          const provider = toProvider(protocol, address, key.service, new Map(parameters));
          const stamp = JSON.stringify([name, registerTime, signatures]);
          known.set(provider, { mesh: query.mesh, instanceName: name, signatures, stamp });
          return provider;
        });
      });
      return (await Promise.all(found)).flat();
    },

    async definition(service, provider) {
      const { mesh: id, signatures, stamp } = known.get(provider)!;
      if (signatures.length === 0) return undefined;
      const key = { ...provider, service };
      const kept = definitions.get(showKey(key));
      if (kept?.stamp === stamp) return kept.definition;
      // Return types and classes take a request for each method.
      const details = await Promise.all(
        signatures.map((one) =>
          get(
            '/service/method/detail',
            { ...named(key), mesh: id, methodName: one.methodName, signature: one.signature },
            methodDetail,
          ),
        ),
      );
      const methods = details.map((one) => ({ ...one, name: one.methodName }));
      const definition = toDefinition({ methods, types: details.flatMap(({ types }) => types) }, label);
      definition.methods.forEach((method, index) => spellings.set(method, signatures[index]!));
      definitions.set(showKey(key), { stamp, definition });
      return definition;
    },

    prepare(call) {
      const { service, method, attachments, providers, timeout = site.timeout } = call;
      const provider = providers[0]!;
      const spelling = spellings.get(method);
      if (!spelling) throw cannotCarry(label, t`a call with no metadata`, t`Call through a registry.`);
      const altered = Object.entries(attachments).find(
        // The admin drops a timeout, even with spaces around its name.
        (entry) =>
          !entry.join('').isWellFormed() ||
          /^\s*timeout\s*$/i.test(entry[0]) ||
          (provider.protocol !== 'dubbo' && !fitsHeader(entry)),
      );
      if (altered)
        throw cannotCarry(
          label,
          t`the attachment ${altered[0]}`,
          t`Give it a lower-case name and an ASCII value, or call through a registry.`,
        );
      const { mesh: id, instanceName } = known.get(provider)!;
      const body = {
        ...named({ ...provider, service }),
        mesh: id,
        instanceName,
        methodName: spelling.methodName,
        signature: spelling.signature,
        args: toArguments(call, 'go', label),
        timeoutMs: timeout,
        attachments: { ...attachments, ...(call.tag && { 'dubbo.tag': call.tag }) },
      };
      // It passes the metadata's names on as they are, with generics and with dots for nested classes.
      const unloadable = spelling.parameterTypes.find((name, at) => name !== erased(method.parameters[at]!));
      // Its access rules look for the registry in the query.
      const path = `/service/generic/invoke?mesh=${encodeURIComponent(id)}`;
      return {
        async send(zone, signal) {
          const reply = await client.call(path, body, timeout + MARGIN_MS, signal);
          const { data } = answer.safeParse(jsonOf(reply));
          if (!data) throw failure(client, reply, unloadable);
          return {
            provider: urlOf(provider),
            elapsedMs: data.elapsedMs,
            read: () => toResult(data.rawResult ?? null, call, zone),
          };
        },
      };
    },
  };
}
