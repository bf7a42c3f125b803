import { t } from '@vscode/l10n';
import type { SeataSettings } from '../config/environment.ts';
import type { Context } from '../pipeline/context.ts';
import { attempt, isProblem } from '../problem.ts';
import { isFromDatabase, type Cluster } from '../seata/cluster.ts';
import { lockTable, transactionTable } from '../seata/records.ts';
import { Seata } from '../seata/seata.ts';
import { sentences } from '../text/sentences.ts';
import { check, type Check, type ServerFacts } from './check.ts';

const setting = 'seata.url';

const versionsIn = ({ nodes }: Cluster) => [...new Set(nodes.map(({ version }) => version ?? '?'))].join(', ');

const ONE_ROW = { pageNum: 1, pageSize: 1 };

const storeInWords = (store: ServerFacts['store']) =>
  ({
    db: t`It keeps its transactions in a database.`,
    redis: t`It keeps its locks in Redis.`,
    other: t`It keeps its transactions outside a database: in the file, raft or redis store.`,
    unknown: t`It has no transaction now, so its store cannot be told.`,
  })[store];

const checkCluster = (cluster: Cluster, target: string, hasRepairApi: boolean, signal: AbortSignal) =>
  check({ part: 'coordinator', setting, target }, async () => {
    const [{ answers, gaps }, locks] = await Promise.all([
      cluster.ask(transactionTable, ONE_ROW, signal),
      attempt(cluster.ask(lockTable, ONE_ROW, signal)),
    ]);
    const sample = answers.find(({ data }) => data.length > 0);
    const isRedis = isProblem(locks) && locks.kind === 'unsupported';
    if (isProblem(locks) && !isRedis) throw locks;
    const store = isRedis ? 'redis' : !sample ? 'unknown' : isFromDatabase(sample) ? 'db' : 'other';
    const server: ServerFacts = { hasRepairApi, store };
    const version = cluster.namingServer
      ? t`Seata ${versionsIn(cluster)}. Nodes: ${cluster.nodes.length}.`
      : t`Seata ${versionsIn(cluster)}.`;
    const found = sentences(version, storeInWords(store), ...gaps);
    if (gaps.length === 0) return { status: 'works', found, server };
    return { status: 'partly', found, next: t`Start that node, or let this machine reach it.`, server };
  });

/** With a client of its own, so that the address and the login are tried anew. */
export async function checkSeata(url: string, settings: SeataSettings, context: Context): Promise<Check[]> {
  const { env, signal } = context;
  const seata = new Seata({ ...settings, urls: [url], stores: [] }, env.timeout, (store) => context.database(store));
  const topology = await attempt(seata.topology(signal));
  if (isProblem(topology)) {
    const part = topology.kind === 'login' ? 'login' : 'seata';
    return [{ part, setting, target: url, status: 'fails', problem: topology.toJSON() }];
  }
  const { clusters } = topology;
  const works = (part: Check['part'], found: string): Check => ({ part, setting, target: url, status: 'works', found });
  const endpoint = clusters[0]!.namingServer ?? clusters[0]!.nodes[0]!.endpoint;
  const shape = await endpoint.shape();
  const hasLogin = shape !== 'coordinator' && settings.username;
  const login = works('login', hasLogin ? t`Logged in as ${settings.username!}.` : t`It needs none.`);
  if (shape !== 'naming-server') return [await checkCluster(clusters[0]!, url, shape === 'coordinator', signal), login];
  const coordinators = await Promise.all(clusters.map((cluster) => checkCluster(cluster, cluster.label, true, signal)));
  return [works('naming-server', t`Clusters: ${clusters.length}.`), login, ...coordinators];
}
