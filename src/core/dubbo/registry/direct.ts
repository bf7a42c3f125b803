// Providers that are named in the configuration, with no registry.
import { t } from '@vscode/l10n';
import { showRegistry, type DirectAddress } from '../../config/registry-address.ts';
import { showAddress } from '../../config/values.ts';
import { attempt, isProblem } from '../../problem.ts';
import type { Directory, Found } from '../backend.ts';
import { parseDefinition } from '../java/definition.ts';
import { keyOf, summarize } from '../selection.ts';
import type { Wire } from '../transport/wire.ts';
import { ask, METADATA_SERVICE, metadataServiceAt } from './metadata-service.ts';
import { parseProvider, toProvider, type Provider } from './provider.ts';
import { parsedOnce } from './remembered.ts';
import type { Metadata } from './stores.ts';

type Named = DirectAddress['providers'][number];

const serviceOf = ({ parameters, path }: Provider) => parameters.get('interface') ?? path;

export function openDirect(address: DirectAddress, metadata: Metadata | undefined, wire: Wire): Directory {
  const definitionOf = parsedOnce(parseDefinition);

  /** Over dubbo://, the metadata service answers only to the application's name. */
  const canBeAsked = ({ protocol, service, parameters }: Named) =>
    !service && (protocol === 'tri' || parameters.has('application'));

  async function exportedAt({ protocol, address: at, parameters }: Named): Promise<Provider[]> {
    const urls = await ask(wire, [metadataServiceAt(protocol, at, parameters.get('application'))], 'getExportedURLs');
    return (Array.isArray(urls) ? urls : [])
      .flatMap((url) => parseProvider(String(url)) ?? [])
      .filter((one) => one.protocol === protocol && !serviceOf(one).startsWith(METADATA_SERVICE))
      .map((one) => ({ ...one, ...at }));
  }

  async function known(): Promise<Found<Provider[]>> {
    const incomplete: string[] = [];
    async function read(named: Named): Promise<Provider[]> {
      if (named.service) return [toProvider(named.protocol, named.address, named.service, named.parameters)];
      const providers = canBeAsked(named) ? await attempt(exportedAt(named)) : undefined;
      if (providers && !isProblem(providers)) return providers;
      const advice = t`The services at ${showAddress(named.address)} are not known. Add ?application=NAME to the address, or write it as ${`${named.protocol}://${showAddress(named.address)}/INTERFACE?version=1.0.0`}.`;
      incomplete.push(providers ? `${providers.message} ${advice}` : advice);
      return [];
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

    async providers(service, key) {
      const { found, incomplete } = await known();
      const exported = found.filter((one) => serviceOf(one) === service);
      if (exported.length > 0 || !key || !service.includes('.')) return { found: exported, incomplete };
      // A dubbo:// provider refuses a version or group that it lacks. Triple would run another, so it gets no such call.
      const assumed = address.providers
        .filter((named) => !named.service && !canBeAsked(named))
        .map(({ protocol, address: at, parameters }) => {
          const provider = toProvider(protocol, at, service, parameters);
          return { ...provider, version: key.version ?? provider.version, group: key.group ?? provider.group };
        });
      return { found: assumed, incomplete: assumed.length > 0 ? [] : incomplete };
    },

    async definition(service, provider) {
      const key = keyOf(service, provider);
      let text: unknown = await metadata?.definition(service, provider);
      if (!text && provider.application && /^(2\.7|3\.0)\./.test(provider.release ?? '')) {
        const services = [metadataServiceAt(provider.protocol, provider, provider.application)];
        text = await ask(wire, services, 'getServiceDefinition', key);
      }
      return typeof text === 'string' && text ? definitionOf(key, text) : undefined;
    },
  };
}
