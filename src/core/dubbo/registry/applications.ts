// Providers that register by application. The registry has only their addresses and a revision, which stands for a
// list of services that the metadata report or the provider itself gives.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { attempt, isProblem, Problem } from '../../problem.ts';
import { isRecord, parseOrNothing } from '../../text/json.ts';
import { sentences } from '../../text/sentences.ts';
import type { Found } from '../backend.ts';
import { gapsIn } from '../gaps.ts';
import { keyOf } from '../selection.ts';
import type { Wire } from '../transport/wire.ts';
import {
  ask,
  exportedUrls,
  METADATA_SERVICE,
  metadataServiceAt,
  ownDefinition,
  serviceOf,
} from './metadata-service.ts';
import { toProvider, type Provider } from './provider.ts';
import { Remembered } from './remembered.ts';
import type { Instance, Metadata, Naming } from './stores.ts';

const text = z.string().nullish();
const exported = z.object({
  name: z.string(),
  protocol: z.string(),
  port: z.int().max(65_535).optional(),
  path: text,
  version: text,
  group: text,
  params: z.record(z.string(), z.coerce.string()).nullish(),
});
const metadataInfo = z.object({ services: z.record(z.string(), exported) });
const endpoints = z.array(z.object({ protocol: z.string(), port: z.int().min(1).max(65_535) }));

type Exports = Map<string, z.infer<typeof exported>[]>;

const REVISION = 'dubbo.metadata.revision';

/** Other frameworks register in the same place, and an application with no services has the revision 0. */
const servesDubbo = ({ metadata }: Instance) =>
  metadata.get(REVISION) !== '0' && (metadata.has(REVISION) || metadata.has('dubbo.metadata-service.url-params'));

/** Dubbo 2.7 can register with no revision. Its services are then known only for as long as the entry stays. */
const ownRevisions = new WeakMap<Instance, string>();
function revisionOf(instance: Instance): string {
  const revision = instance.metadata.get(REVISION) ?? ownRevisions.get(instance);
  return revision ?? ownRevisions.set(instance, crypto.randomUUID()).get(instance)!;
}

function metadataServiceOf(application: string, instance: Instance): Provider {
  const given = parseOrNothing(instance.metadata.get('dubbo.metadata-service.url-params') ?? '');
  // Dubbo 2.7 keeps them under the protocol's name.
  const found = isRecord(given) && isRecord(given.dubbo) ? given.dubbo : given;
  const parameters = new Map(Object.entries(isRecord(found) ? found : {}).map(([key, value]) => [key, String(value)]));
  const port = z.coerce.number().int().min(1).max(65_535).catch(instance.port).parse(parameters.get('port'));
  return metadataServiceAt(parameters.get('protocol') ?? 'dubbo', { ...instance, port }, application, parameters);
}

function providersAt(application: string, instance: Instance, exports: Exports): Map<string, Provider[]> {
  const ports = endpoints.safeParse(parseOrNothing(instance.metadata.get('dubbo.endpoints') ?? '')).data ?? [];
  const toOne = ({ name, protocol, port = 0, path, version, group, params }: z.infer<typeof exported>) => {
    const parameters = new Map([...Object.entries(params ?? {}), ...instance.metadata, ['application', application]]);
    parameters.set('version', version ?? '').set('group', group ?? '');
    if (instance.disabled) parameters.set('disabled', 'true');
    const at = port > 0 ? port : (ports.find((one) => one.protocol === protocol)?.port ?? instance.port);
    return toProvider(protocol, { host: instance.host, port: at }, path ?? name, parameters);
  };
  return new Map(exports.entries().map(([service, all]) => [service, all.map(toOne)]));
}

export class Applications {
  readonly #naming: Naming;
  readonly #metadata: Metadata;
  readonly #wire: Wire;
  readonly #exports = new Remembered<Exports>();
  readonly #definitions = new Remembered<string | undefined>();
  readonly #providers = new WeakMap<Instance, Map<string, Provider[]>>();

  constructor(naming: Naming, metadata: Metadata, wire: Wire) {
    this.#naming = naming;
    this.#metadata = metadata;
    this.#wire = wire;
  }

  /** For each instance, its providers by interface. One that cannot be read hides no other. */
  async providers(
    applications: string[],
    isWanted: (instance: Instance) => boolean = () => true,
  ): Promise<Found<Map<string, Provider[]>[]>> {
    const incomplete: string[] = [];
    const read = async (application: string) => {
      const listed = await attempt(this.#naming.instances(application));
      if (isProblem(listed)) incomplete.push(listed.message);
      if (!listed || isProblem(listed)) return [];
      incomplete.push(...gapsIn(application, listed));
      const wanted = listed.entries.filter((instance) => servesDubbo(instance) && isWanted(instance));
      const revisions = [...Map.groupBy(wanted, revisionOf)].map(async ([revision, instances]) => {
        const key = `${application} ${revision}`;
        const exports = await this.#exports.get(key, () => this.#readExports(application, revision, instances));
        if (!isProblem(exports)) return instances.map((instance) => this.#expanded(application, instance, exports));
        incomplete.push(sentences(t`The services of ${application} are not known.`, exports.message));
        return [];
      });
      return (await Promise.all(revisions)).flat();
    };
    return { found: (await Promise.all(applications.map(read))).flat(), incomplete };
  }

  async definition(service: string, provider: Provider): Promise<string | undefined> {
    const { application, host } = provider;
    const listed = application ? await attempt(this.#naming.instances(application)) : undefined;
    const instance = isProblem(listed) ? undefined : listed?.entries.find((one) => one.host === host);
    if (!application || !instance) return undefined;
    const answer = await this.#definitions.get(
      `${application} ${revisionOf(instance)} ${keyOf(service, provider)}`,
      () => ownDefinition(this.#wire, metadataServiceOf(application, instance), service, provider),
    );
    if (isProblem(answer)) throw answer;
    return answer;
  }

  #expanded(application: string, instance: Instance, exports: Exports): Map<string, Provider[]> {
    if (!this.#providers.has(instance)) this.#providers.set(instance, providersAt(application, instance, exports));
    return this.#providers.get(instance)!;
  }

  async #readExports(application: string, revision: string, instances: Instance[]): Promise<Exports> {
    const services = instances.map((instance) => metadataServiceOf(application, instance));
    if (!instances[0]!.metadata.has(REVISION)) {
      const providers = await exportedUrls(this.#wire, services[0]!);
      const all = providers.map((one) => ({
        ...one,
        name: serviceOf(one),
        params: Object.fromEntries(one.parameters),
      }));
      return Map.groupBy(all, ({ name }) => name);
    }
    const isReported = instances[0]!.metadata.get('dubbo.metadata.storage-type') === 'remote';
    const report = isReported ? await this.#metadata.services(application, revision) : undefined;
    const answer = report ? parseOrNothing(report) : await ask(this.#wire, services, 'getMetadataInfo', revision);
    const { data } = metadataInfo.safeParse(answer);
    if (!data) {
      const cause = t`Its metadata for the revision ${revision} is missing, or is not a list of services.`;
      throw new Problem('bad-reply', cause, t`Restart the provider, which writes it again.`);
    }
    const own = Object.values(data.services).filter(({ name }) => !name.startsWith(METADATA_SERVICE));
    return Map.groupBy(own, ({ name }) => name);
  }
}
