// Providers that are named in the configuration, with no registry.
import { t } from '@vscode/l10n';
import { showRegistry, type DirectAddress } from '../../config/registry-address.ts';
import { showAddress } from '../../config/values.ts';
import { attempt, isProblem, type Problem } from '../../problem.ts';
import { sentences } from '../../text/sentences.ts';
import type { Directory, Found } from '../backend.ts';
import { parseDefinition } from '../java/definition.ts';
import { keyOf, summarize } from '../selection.ts';
import { parseKey } from '../service-key.ts';
import type { Wire } from '../transport/wire.ts';
import { exportedUrls, METADATA_SERVICE, metadataServiceAt, ownDefinition, serviceOf } from './metadata-service.ts';
import { toProvider, type Provider } from './provider.ts';
import { parsedOnce } from './remembered.ts';
import type { Metadata } from './stores.ts';

type Named = DirectAddress['providers'][number];

/** Asking a dubbo:// provider can leave a line in its log. An old answer does no harm: it refuses what it lacks. */
const DUBBO_ANSWER_MS = 30_000;

export function openDirect(address: DirectAddress, metadata: Metadata | undefined, wire: Wire): Directory {
  const definitionOf = parsedOnce(parseDefinition);
  const answers = new Map<Named, { until: number; providers: Provider[] }>();

  async function exportedAt(named: Named, application?: string): Promise<Provider[] | Problem> {
    const { protocol, address: at, parameters } = named;
    const urls = await attempt(exportedUrls(wire, metadataServiceAt(protocol, at, application)));
    if (!isProblem(urls)) return urls.filter((one) => one.protocol === protocol).map((one) => ({ ...one, ...at }));

    // Over dubbo://, that service answers only to its application's name. The refusal lists all that the port serves.
    const listed = /Not found exported service: \S+ in \[(.*?)\]/.exec(urls.detail ?? '')?.[1]?.split(', ');
    if (!listed) return urls;
    const keys = listed.filter(Boolean).map((key) => parseKey(key.replace(/:\d+$/, '')));
    const owner = keys.find(({ service }) => service === METADATA_SERVICE)?.group;
    if (owner && !application) return exportedAt(named, owner);
    return keys.map(({ service, version, group }) => ({
      ...toProvider(protocol, at, service, parameters),
      version,
      group,
    }));
  }

  async function known(): Promise<Found<Provider[]>> {
    const incomplete: string[] = [];
    async function read(named: Named): Promise<Provider[]> {
      if (named.service) return [toProvider(named.protocol, named.address, named.service, named.parameters)];
      const kept = answers.get(named);
      if (kept && kept.until > Date.now()) return kept.providers;
      const providers = await exportedAt(named);
      if (isProblem(providers)) {
        // Triple runs some other version in place of one that it lacks, so nothing is called on a guess.
        const example = `${named.protocol}://${showAddress(named.address)}/INTERFACE?version=1.0.0`;
        const advice = providers.kind === 'unreachable' ? '' : t`Name the service in the address: ${example}.`;
        incomplete.push(sentences(providers.message, advice));
        return [];
      }
      if (named.protocol === 'dubbo') answers.set(named, { until: Date.now() + DUBBO_ANSWER_MS, providers });
      return providers;
    }
    return { found: (await Promise.all(address.providers.map(read))).flat(), incomplete };
  }

  return {
    label: showRegistry(address),

    async interfaces() {
      const { found, incomplete } = await known();
      return { found: [...new Set(found.map(serviceOf))].sort(), incomplete };
    },

    async summaries(services) {
      const { found, incomplete } = await known();
      const byService = Map.groupBy(found, serviceOf);
      return { found: services.map((service) => summarize(service, byService.get(service) ?? [])), incomplete };
    },

    async providers(service) {
      const { found, incomplete } = await known();
      return { found: found.filter((one) => serviceOf(one) === service), incomplete };
    },

    async definition(service, provider) {
      const reported = await metadata?.definition(service, provider);
      const own = metadataServiceAt(provider.protocol, provider, provider.application);
      // Its metadata service is often on another port, which only a registry would name.
      const text = reported ?? (await attempt(ownDefinition(wire, own, service, provider)));
      return typeof text === 'string' ? definitionOf(keyOf(service, provider), text) : undefined;
    },
  };
}
