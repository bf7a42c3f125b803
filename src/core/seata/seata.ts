import { t } from '@vscode/l10n';
import type { SeataSettings } from '../config/environment.ts';
import { attempt, isProblem, Problem } from '../problem.ts';
import { listed } from '../text/suggest.ts';
import { findAbnormal } from './abnormal.ts';
import { Cluster, type TcNode } from './cluster.ts';
import { Endpoint } from './endpoint.ts';
import { findLocks } from './locks.ts';
import { readClusters } from './naming-server.ts';
import { findTransactions } from './transactions.ts';

export interface ClusterChoice {
  namespace?: string | undefined;
  cluster?: string | undefined;
  vGroup?: string | undefined;
}

export interface Topology {
  clusters: Cluster[];
  /** Addresses that did not answer and are in no cluster. */
  gaps: string[];
}

const FRESH_MS = 5000;

const versions = { console: '1.5-2.3', coordinator: '2.4+' };

/** The Seata servers of one environment. */
export class Seata {
  readonly #timeout: number;
  readonly #endpoints: Endpoint[];
  /** Kept between looks at the topology, as a cluster remembers what it has learnt of its store. */
  readonly #clusters = new Map<string, Cluster>();
  #recent: { topology: Topology; until: number } | undefined;

  constructor({ urls, ...login }: SeataSettings, timeout: number) {
    this.#timeout = timeout;
    this.#endpoints = urls.map((url) => new Endpoint(url, timeout, login));
  }

  /** Asks every configured address anew what it is and what it knows. */
  topology(signal: AbortSignal): Promise<Topology> {
    for (const endpoint of this.#endpoints) endpoint.forgetShape();
    return this.#survey(signal);
  }

  async #survey(signal: AbortSignal): Promise<Topology> {
    const looks = await Promise.all(this.#endpoints.map((endpoint) => attempt(this.#look(endpoint, signal))));
    const failures = looks.filter(isProblem);
    if (failures.length === looks.length) throw failures[0]!;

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
      const cluster = new Cluster('public', taken ? 'direct' : 'default');
      cluster.nodes = direct;
      clusters.add(cluster);
    }
    if (clusters.size === 0) {
      const next = t`Start a coordinator with registry.type=seata, or set seata.url to the coordinators themselves.`;
      throw new Problem('not-found', t`The NamingServer knows no coordinator.`, next);
    }
    const topology = { clusters: [...clusters], gaps: hasDirect ? [] : failures.map(({ message }) => message) };
    this.#recent = failures.length === 0 ? { topology, until: Date.now() + FRESH_MS } : undefined;
    return topology;
  }

  /** The queries of the one cluster that the choice leaves. */
  async cluster(choice: ClusterChoice | undefined, signal: AbortSignal) {
    const recent = this.#recent && Date.now() < this.#recent.until ? this.#recent.topology : undefined;
    const cluster = choose((recent ?? (await this.#survey(signal))).clusters, choice ?? {});
    return {
      label: cluster.label,
      transactions: findTransactions.bind(undefined, cluster, signal),
      abnormal: findAbnormal.bind(undefined, cluster, signal),
      locks: findLocks.bind(undefined, cluster, signal),
    };
  }

  async #look(endpoint: Endpoint, signal: AbortSignal): Promise<Cluster[] | TcNode> {
    const shape = await endpoint.shape();
    if (shape !== 'naming-server') return { endpoint, version: versions[shape] };
    return (await readClusters(endpoint, signal)).map(({ namespace, name, groups, nodes }) => {
      const key = JSON.stringify([namespace, name]);
      const cluster = this.#clusters.get(key) ?? new Cluster(namespace, name);
      this.#clusters.set(key, cluster);
      cluster.groups = groups;
      cluster.nodes = nodes.map(({ url, ...node }) => ({ ...node, endpoint: new Endpoint(url, this.#timeout) }));
      cluster.namingServer = endpoint;
      return cluster;
    });
  }
}

function choose(clusters: Cluster[], { namespace, cluster: name, vGroup }: ClusterChoice): Cluster {
  const [only, ...others] = clusters.filter(
    (cluster) =>
      (!namespace || cluster.namespace === namespace) &&
      (!name || cluster.name === name) &&
      // Only a NamingServer knows which groups a cluster serves.
      (!vGroup || !cluster.namingServer || cluster.groups.includes(vGroup)),
  );
  if (only && others.length === 0) return only;
  const choices = clusters.map(({ label, groups }) => (groups.length > 0 ? `${label} (${groups.join(' ')})` : label));
  const next = t`Pass nameSpaceDetail with one of these namespace/cluster pairs: ${listed(choices)}.`;
  if (only) throw new Problem('usage', t`There are several Seata clusters.`, next);
  throw new Problem(
    'not-found',
    t`No Seata cluster matches ${JSON.stringify({ namespace, cluster: name, vGroup })}.`,
    next,
  );
}
