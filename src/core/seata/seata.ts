import { t } from '@vscode/l10n';
import type { SeataSettings } from '../config/environment.ts';
import { attempt, isProblem, joinProblems, Problem } from '../problem.ts';
import { listed } from '../text/suggest.ts';
import { Cluster, type TcNode } from './cluster.ts';
import { Endpoint } from './endpoint.ts';
import { readClusters } from './naming-server.ts';
import { sourceOf } from './sources.ts';
import type { Source } from './source.ts';
import { Store, type OpenStore } from './store/store.ts';

export interface ClusterChoice {
  namespace?: string | undefined;
  cluster?: string | undefined;
  vGroup?: string | undefined;
}

export interface Topology {
  clusters: Cluster[];
  /** Addresses that did not answer and are in no cluster, and a store that fits none. */
  gaps: string[];
}

const FRESH_MS = 5000;

const versions = { console: '1.5-2.3', coordinator: '2.4+' };

/** The Seata servers of one environment. */
export class Seata {
  readonly #timeout: number;
  readonly #network: SeataSettings['network'];
  readonly #endpoints: Endpoint[];
  readonly #stores: Store[];
  /** Kept between looks at the topology, as a cluster remembers what it has learnt of its store. */
  readonly #clusters = new Map<string, Cluster>();
  #recent: { topology: Topology; until: number } | undefined;

  constructor({ urls, stores, network, ...login }: SeataSettings, timeout: number, openStore: OpenStore) {
    this.#stores = stores.map((settings) => new Store(settings, openStore));
    this.#timeout = timeout;
    this.#network = network;
    this.#endpoints = urls.map((url) => new Endpoint(url, timeout, network, login));
  }

  /** Asks every configured address anew what it is and what it knows. */
  topology(signal: AbortSignal): Promise<Topology> {
    for (const endpoint of this.#endpoints) endpoint.forgetShape();
    return this.#survey(signal);
  }

  async #survey(signal: AbortSignal): Promise<Topology> {
    const looks = await Promise.all(this.#endpoints.map((endpoint) => attempt(this.#look(endpoint, signal))));
    const failures = looks.filter(isProblem);
    if (failures.length === looks.length && this.#stores.length === 0) throw joinProblems(failures);

    const clusters = new Set<Cluster>();
    const direct: TcNode[] = [];
    for (const [index, look] of looks.entries()) {
      if (isProblem(look)) direct.push({ endpoint: this.#endpoints[index]!, problem: look });
      else if (Array.isArray(look)) for (const cluster of look) clusters.add(cluster);
      else direct.push(look);
    }
    const hasDirect = direct.some((node) => !node.problem);
    if (hasDirect) {
      // Coordinators that are named one by one take Seata's default names, unless a NamingServer has them.
      const taken = clusters.values().some((cluster) => cluster.label === 'public/default');
      const cluster = this.#known('direct', 'public', taken ? 'direct' : 'default');
      cluster.nodes = direct;
      clusters.add(cluster);
    }
    const misplaced = this.#attachStores(clusters, hasDirect ? [] : direct);
    if (clusters.size === 0) {
      const next = t`Start a coordinator with registry.type=seata, or set seata.url to the coordinators themselves.`;
      throw new Problem('not-found', t`The NamingServer knows no coordinator.`, next);
    }
    const inCluster = new Set([...clusters].flatMap(({ nodes }) => nodes));
    const lost = direct.flatMap((node) => (inCluster.has(node) ? [] : (node.problem?.message ?? [])));
    const topology = { clusters: [...clusters], gaps: [...lost, ...misplaced] };
    this.#recent = failures.length === 0 ? { topology, until: Date.now() + FRESH_MS } : undefined;
    return topology;
  }

  /** A store whose coordinators do not answer, or were never named, is a cluster by itself. */
  #attachStores(clusters: Set<Cluster>, silent: TcNode[]): string[] {
    const known = [...clusters];
    return this.#stores.flatMap((store) => {
      const { cluster: name, key } = store.settings;
      const owners = known.filter((cluster) => name === undefined || cluster.name === name);
      if (owners.length > 1) {
        return t`${key} is not used, as it fits several clusters. Give each its own seata.cluster.NAME.store keys.`;
      }
      const owner = owners[0] ?? new Cluster('public', name ?? 'default');
      if (known.length === 0) owner.nodes = silent;
      owner.store = store;
      clusters.add(owner);
      return [];
    });
  }

  #known(way: 'direct' | 'naming-server', namespace: string, name: string): Cluster {
    const key = JSON.stringify([way, namespace, name]);
    if (!this.#clusters.has(key)) this.#clusters.set(key, new Cluster(namespace, name));
    return this.#clusters.get(key)!;
  }

  #current(signal: AbortSignal): Topology | Promise<Topology> {
    return this.#recent && Date.now() < this.#recent.until ? this.#recent.topology : this.#survey(signal);
  }

  /** The queries of the one cluster that the choice leaves. */
  async cluster(choice: ClusterChoice | undefined, signal: AbortSignal): Promise<Source> {
    const { clusters } = await this.#current(signal);
    const [only, ...others] = matching(clusters, choice ?? {});
    if (others.length > 0) throw new Problem('usage', t`There are several Seata clusters.`, howToChoose(clusters));
    return sourceOf(only!, signal);
  }

  /** The queries of every cluster that the choice leaves, and what may hide more clusters. */
  async clusters(choice: ClusterChoice | undefined, signal: AbortSignal) {
    const { clusters, gaps } = await this.#current(signal);
    return { sources: matching(clusters, choice ?? {}).map((cluster) => sourceOf(cluster, signal)), gaps };
  }

  async #look(endpoint: Endpoint, signal: AbortSignal): Promise<Cluster[] | TcNode> {
    const shape = await endpoint.shape();
    if (shape !== 'naming-server') return { endpoint, version: versions[shape] };
    return (await readClusters(endpoint, signal)).map(({ namespace, name, groups, nodes }) => {
      const cluster = this.#known('naming-server', namespace, name);
      cluster.groups = groups;
      cluster.nodes = nodes.map(({ url, ...node }) => ({
        ...node,
        endpoint: new Endpoint(url, this.#timeout, this.#network),
      }));
      cluster.namingServer = endpoint;
      return cluster;
    });
  }
}

function howToChoose(clusters: Cluster[]): string {
  const choices = clusters.map(({ label, groups }) => (groups.length > 0 ? `${label} (${groups.join(' ')})` : label));
  return t`Pass cluster with one of these: ${listed(choices)}.`;
}

/** Never empty. */
function matching(clusters: Cluster[], { namespace, cluster: name, vGroup }: ClusterChoice): Cluster[] {
  const found = clusters.filter(
    (cluster) =>
      (!namespace || cluster.namespace === namespace) &&
      (!name || cluster.name === name) &&
      // Only a NamingServer knows which groups a cluster serves.
      (!vGroup || !cluster.namingServer || cluster.groups.includes(vGroup)),
  );
  if (found.length > 0) return found;
  const cause = t`No Seata cluster matches ${JSON.stringify({ namespace, cluster: name, vGroup })}.`;
  throw new Problem('not-found', cause, howToChoose(clusters));
}
