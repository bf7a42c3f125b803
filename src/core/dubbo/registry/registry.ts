import { t } from '@vscode/l10n';
import { showRegistry, type RegistryAddress } from '../../config/values.ts';
import { Problem } from '../../problem.ts';
import { parseDefinition, type Definition } from '../java/definition.ts';
import { parseProvider, type Provider } from './provider.ts';
import { ZooKeeper } from './zookeeper.ts';

export interface Registration {
  providers: Provider[];
  /** Entries that are not provider URLs. */
  unreadable: number;
}

/** Where providers and their signatures are found. */
export interface Registry {
  label: string;
  interfaces(): Promise<string[]>;
  providers(service: string): Promise<Registration>;
  /** Applications that say they serve the interface, whether or not they also register it. */
  applications(service: string): Promise<string[]>;
  definition(service: string, provider: Provider): Promise<Definition | undefined>;
  /** How many instances have registered under the application's own name. Undefined if none ever did. */
  instanceCount(application: string): Promise<number | undefined>;
  /** Applications that have ever published the interface's signatures. This outlasts their providers. */
  publishers(service: string): Promise<string[]>;
}

const notServices = new Set(['config', 'mapping', 'metadata']);

/** Dubbo encodes a name with Java's URLEncoder, which matters for the $ of a nested interface. */
const toNode = (name: string) => encodeURIComponent(name);
const fromNode = (node: string) => new URLSearchParams(`name=${node}`).get('name') ?? node;

function readProviders(entries: string[] = []): Registration {
  const providers = entries.toSorted().flatMap((entry) => parseProvider(entry) ?? []);
  return { providers, unreadable: entries.length - providers.length };
}

export function openRegistry(address: RegistryAddress, timeout: number): Registry {
  if (address.kind === 'unsupported') {
    const next = t`Use an environment whose registry is a zookeeper:// address that needs no login.`;
    throw new Problem('unsupported', t`TxLens cannot find Dubbo services through ${address.what}.`, next);
  }
  const { root } = address;
  const zookeeper = new ZooKeeper(address.hosts, timeout);
  const label = showRegistry(address);
  const names = (path: string) => zookeeper.children(path, (nodes) => nodes?.map(fromNode));

  /** Below an interface come its version and group, where it has them, and then the side. */
  async function publishersUnder(path: string, depth: number): Promise<string[]> {
    const nodes = (await names(path)) ?? [];
    const below = nodes.map(async (node) => {
      if (node === 'provider') return (await names(`${path}/provider`)) ?? [];
      return node === 'consumer' || depth === 0 ? [] : publishersUnder(`${path}/${toNode(node)}`, depth - 1);
    });
    return (await Promise.all(below)).flat();
  }

  return {
    label,

    instanceCount: async (application) => (await names(`/services/${toNode(application)}`))?.length,
    publishers: (service) => publishersUnder(`${root}/metadata/${toNode(service)}`, 2),

    async interfaces() {
      const [registered, mapped = []] = await Promise.all([names(root), names(`${root}/mapping`)]);
      if (!registered) {
        const next = t`Check that providers use this ZooKeeper. If their registry has a group, add ?group=NAME to the address.`;
        throw new Problem('not-found', t`${label} has no node ${root}.`, next);
      }
      return [...new Set([...registered, ...mapped])].filter((name) => !notServices.has(name)).sort();
    },

    providers: (service) => zookeeper.children(`${root}/${toNode(service)}/providers`, readProviders),

    applications: (service) =>
      zookeeper.text(`${root}/mapping/${service}`, (text) => text?.split(',').filter(Boolean) ?? []),

    definition(service, { version, group, application = '' }) {
      const path = [root, 'metadata', toNode(service), version, group, 'provider', application]
        .filter(Boolean)
        .join('/');
      // Before the report is written, a node holds only its creator's IP address.
      return zookeeper.text(path, (text) => (text?.startsWith('{') ? parseDefinition(text, path) : undefined));
    },
  };
}
