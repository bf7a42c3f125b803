import * as z from 'zod';
import { incompleteLines } from '../paging.ts';
import { counted, paragraphs, table } from '../text/table.ts';
import { optionalText, query } from './operation.ts';

export const getTCNameSpaces = query({
  name: 'getTCNameSpaces',
  summary: 'List Seata clusters and nodes.',
  effect: 'read',
  uses: 'seata',
  input: z.object({ env: optionalText }),

  async run(_input, context) {
    const { clusters, gaps } = await (await context.seata()).topology(context.signal);
    const described = clusters.map(async (cluster) => {
      const nodes = cluster.nodes.map(({ endpoint, version, role, problem }) => ({
        url: endpoint.url,
        version,
        role,
        problem: problem?.message,
      }));
      if (cluster.store)
        nodes.push({ ...(await cluster.store.probe(context.signal)), version: undefined, role: 'store' });
      const { namespace, name, groups, namingServer } = cluster;
      const hasRepairApi = namingServer !== undefined || nodes.some(({ version }) => version === '2.4+');
      return { namespace, cluster: name, vGroups: groups, namingServer: namingServer?.url, hasRepairApi, nodes };
    });
    return { incomplete: gaps, clusters: await Promise.all(described) };
  },

  render({ clusters, incomplete }) {
    const rows = clusters.flatMap(({ nodes, ...cluster }) =>
      (nodes.length > 0 ? nodes : [undefined]).map((node) => ({ ...cluster, node })),
    );
    const nodes = clusters.flatMap((cluster) => cluster.nodes);
    const down = nodes.filter((node) => node.problem).length;
    return paragraphs(
      `${counted(clusters.length, 'cluster')} with ${counted(nodes.length, 'node')}${down > 0 ? `, ${down} down` : ''}.`,
      incompleteLines(incomplete),
      table(rows, {
        namespace: (row) => row.namespace,
        cluster: (row) => row.cluster,
        vGroups: (row) => row.vGroups.join(' '),
        node: (row) => row.node?.url ?? 'none running',
        version: (row) => row.node?.version,
        role: (row) => row.node?.role,
        namingServer: (row) => row.namingServer,
        down: (row) => row.node?.problem,
      }),
    );
  },
});
