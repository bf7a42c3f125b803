import type { Run } from './engine.ts';
import { firstPages } from './first-pages.ts';

/** Those of every cluster, up to a limit for each. `total` also counts the rest. */
export async function stuckTransactions(run: Run, env: string | undefined) {
  const { clusters, incomplete } = await run('getTCNameSpaces', { env });
  const lists = await Promise.all(
    clusters.map(async ({ namespace, cluster }) => {
      const place = { env, nameSpaceDetail: { namespace, cluster } };
      const { pages, isWhole } = await firstPages((paging) =>
        run('getAbnormalSessions', { ...place, abnormalSessionParam: { ...paging, withBranch: false } }),
      );
      const stuck = pages.flatMap(({ transactions }) => transactions.map((one) => ({ ...one, place })));
      return { stuck, total: pages[0]!.total, isWhole };
    }),
  );
  return {
    stuck: lists.flatMap(({ stuck }) => stuck),
    total: lists.reduce((sum, { total }) => sum + total, 0),
    isWhole: incomplete.length === 0 && lists.every(({ isWhole }) => isWhole),
  };
}
