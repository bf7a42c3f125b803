// Providers that register by application. The registry has only their addresses and a revision, which stands for a
// list of services that the metadata report or the provider itself gives.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { attempt, isProblem, Problem } from '../../problem.ts';
import { isRecord, parseOrNothing } from '../../text/json.ts';
import type { Found } from '../backend.ts';
import { showKey } from '../service-key.ts';
import type { Wire } from '../transport/wire.ts';
import { ask, METADATA_SERVICE, metadataServiceAt } from './metadata-service.ts';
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

/** An application with no services, or one that is not Dubbo's, has none. */
const revisionOf = ({ metadata }: Instance) => metadata.get('dubbo.metadata.revision')?.replace(/^0$/, '') ?? '';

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
  readonly #definitions = new Remembered<unknown>();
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
      if (listed.unreadable > 0)
        incomplete.push(t`Registry entries of ${application} that make no sense: ${listed.unreadable}.`);
      const wanted = listed.entries.filter((instance) => revisionOf(instance) && isWanted(instance));
      const revisions = [...Map.groupBy(wanted, revisionOf)].map(async ([revision, instances]) => {
        const key = `${application} ${revision}`;
        const exports = await this.#exports.get(key, () => this.#readExports(application, revision, instances));
        if (!isProblem(exports)) return instances.map((instance) => this.#expanded(application, instance, exports));
        incomplete.push(`${t`The services of ${application} are not known.`} ${exports.message}`);
        return [];
      });
      return (await Promise.all(revisions)).flat();
    };
    return { found: (await Promise.all(applications.map(read))).flat(), incomplete };
  }

  /** The signatures as the provider itself has them. From Dubbo 3.1 on, it keeps none. */
  async definition(service: string, provider: Provider): Promise<string | undefined> {
    const { application, release = '', host } = provider;
    if (!application || !/^(2\.7|3\.0)\./.test(release)) return undefined;
    const instance = (await this.#naming.instances(application))?.entries.find((one) => one.host === host);
    if (!instance) return undefined;
    const key = showKey({ ...provider, service });
    const answer = await this.#definitions.get(`${application} ${revisionOf(instance)} ${key}`, () =>
      ask(this.#wire, [metadataServiceOf(application, instance)], 'getServiceDefinition', key),
    );
    if (isProblem(answer)) throw answer;
    return (typeof answer === 'string' && answer) || undefined;
  }

  #expanded(application: string, instance: Instance, exports: Exports): Map<string, Provider[]> {
    if (!this.#providers.has(instance)) this.#providers.set(instance, providersAt(application, instance, exports));
    return this.#providers.get(instance)!;
  }

  async #readExports(application: string, revision: string, instances: Instance[]): Promise<Exports> {
    const isReported = instances[0]!.metadata.get('dubbo.metadata.storage-type') === 'remote';
    const report = isReported ? await this.#metadata.services(application, revision) : undefined;
    const services = instances.map((instance) => metadataServiceOf(application, instance));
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
