// Where Dubbo keeps things in ZooKeeper.
import { unescape } from 'node:querystring';
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { showRegistry, type ZooKeeperAddress } from '../../config/registry-address.ts';
import { plainHost } from '../../config/values.ts';
import { Problem } from '../../problem.ts';
import { parseOrNothing } from '../../text/json.ts';
import { parseProvider } from './provider.ts';
import type { Entries, Instance, Metadata, Naming } from './stores.ts';
import { ZooKeeperCache } from './zookeeper-cache.ts';

const notServices = new Set(['config', 'mapping', 'metadata']);

/** Dubbo encodes interfaces and URLs with Java's URLEncoder. */
const toNode = encodeURIComponent;
const fromNode = (node: string) => unescape(node.replaceAll('+', ' '));

function entriesOf<T>(parsed: (T | undefined)[]): Entries<T> {
  const entries = parsed.filter((entry) => entry !== undefined);
  return { entries, unreadable: parsed.length - entries.length };
}

const readProviders = (nodes: string[] = []) =>
  entriesOf(nodes.toSorted().map((node) => parseProvider(fromNode(node))));

const instanceNode = z.object({
  address: z.string(),
  port: z.int().min(1).max(65_535),
  enabled: z.boolean().optional(),
  payload: z.object({ metadata: z.record(z.string(), z.coerce.string()).optional() }).nullish(),
});

/** Null is one that has gone since it was listed. */
function readInstance(text: string | undefined): Instance | null | undefined {
  if (text === undefined) return null;
  const { data } = instanceNode.safeParse(parseOrNothing(text));
  const metadata = new Map(Object.entries(data?.payload?.metadata ?? {}));
  return data && { host: plainHost(data.address), port: data.port, metadata, disabled: data.enabled === false };
}

/** Until it is written, a node holds nothing or its creator's IP address. */
const written = (text: string | undefined) => (text && !/^[\d.]+$/.test(text) ? text : undefined);

export function openZooKeeper(address: ZooKeeperAddress, timeout: number): Naming & Metadata {
  const [root, applicationsRoot] = [address.chroot + address.root, address.chroot + address.applicationsRoot];
  const zookeeper = new ZooKeeperCache(address, timeout);
  const label = showRegistry(address);
  const names = (path: string) => zookeeper.children(path, (nodes) => nodes?.map(fromNode));
  const text = (...parts: (string | undefined)[]) => zookeeper.text(parts.filter(Boolean).join('/'), written);

  /** Under a registry group, interfaces and applications share one node. An application's children are addresses. */
  async function under(path: string, { applications }: { applications: boolean }): Promise<string[]> {
    const nodes = ((await names(path)) ?? []).filter((name) => !(path === root && notServices.has(name)));
    if (root !== applicationsRoot) return nodes;
    const children = await Promise.all(nodes.map((name) => names(`${path}/${toNode(name)}`)));
    return nodes.filter((_, at) => (children[at] ?? []).every((child) => child.includes(':')) === applications);
  }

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
    changes: () => zookeeper.changes(),

    async interfaces() {
      if ((await names(root)) || (await names(applicationsRoot))) return under(root, { applications: false });
      const next = t`Check that providers use this ZooKeeper. If their registry has a group, add ?group=NAME to the address. A path in the address is a chroot.`;
      throw new Problem('not-found', t`${label} has no node ${root}.`, next);
    },
    providers: (service) => zookeeper.children(`${root}/${toNode(service)}/providers`, readProviders),
    overrides: async (service) => (await names(`${root}/${toNode(service)}/configurators`)) ?? [],

    applications: () => under(applicationsRoot, { applications: true }),
    async instances(application) {
      const path = `${applicationsRoot}/${application}`;
      const ids = await names(path);
      const read = await Promise.all(ids?.map((id) => zookeeper.text(`${path}/${id}`, readInstance)) ?? []);
      return ids && entriesOf(read.filter((instance) => instance !== null));
    },

    definition: (service, { version, group, application }) =>
      text(root, 'metadata', toNode(service), version, group, 'provider', application),
    services: (application, revision) => text(root, 'metadata', application, revision),
    async mapping(service) {
      const path = `${root}/mapping/${service}`;
      // Dubbo 2.7 writes each application as a child.
      const [list, children] = await Promise.all([text(path), names(path)]);
      return [...(list?.split(',') ?? []), ...(children ?? [])].filter(Boolean);
    },
    mapped: async () => (await names(`${root}/mapping`)) ?? [],
    publishers: (service) => publishersUnder(`${root}/metadata/${toNode(service)}`, 2),
    // The registry's group moves everything but the rules.
    rule: (key) => text(`${address.chroot}/dubbo/config/dubbo`, key),
  };
}
