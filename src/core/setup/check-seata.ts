import { t } from '@vscode/l10n';
import type { SeataSettings } from '../config/environment.ts';
import type { Context } from '../pipeline/context.ts';
import { attempt, isProblem } from '../problem.ts';
import type { Cluster } from '../seata/cluster.ts';
import { transactionTable } from '../seata/records.ts';
import { Seata } from '../seata/seata.ts';
import { check, type Check } from './check.ts';

const setting = 'seata.url';

const versionsIn = ({ nodes }: Cluster) => [...new Set(nodes.map(({ version }) => version ?? '?'))].join(', ');

const behindNamingServer = (cluster: Cluster, signal: AbortSignal) =>
  check({ part: 'coordinator', setting, target: cluster.label }, async () => {
    const { gaps } = await cluster.ask(transactionTable, { pageNum: 1, pageSize: 1 }, signal);
    if (gaps.length === 0)
      return { status: 'works', found: t`Seata ${versionsIn(cluster)}. Nodes: ${cluster.nodes.length}.` };
    return { status: 'partly', found: gaps.join(' '), next: t`Start that node, or let this machine reach it.` };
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
  if (shape !== 'naming-server') return [works('coordinator', t`Seata ${versionsIn(clusters[0]!)}.`), login];
  const coordinators = await Promise.all(clusters.map((cluster) => behindNamingServer(cluster, signal)));
  return [works('naming-server', t`Clusters: ${clusters.length}.`), login, ...coordinators];
}
