import { t } from '@vscode/l10n';
import { queryGlobalLock } from '../../core/operations/query-global-lock.ts';
import { queryGlobalSession } from '../../core/operations/query-global-session.ts';
import type { Lock } from '../../core/seata/locks.ts';
import type { ClusterChoice } from '../../core/seata/seata.ts';
import { perCluster } from './clusters.ts';
import { facts, joined, paged, type Node, type Run } from './node.ts';
import { shortResource, transactionNode } from './transactions.ts';

function lockNode(run: Run, nameSpaceDetail: ClusterChoice, lock: Lock): Node {
  const { tableName, pk, xid, branchId, resourceId, lockedAt } = lock;
  const holder = () => run(queryGlobalSession, { nameSpaceDetail, paramDto: { xid } });
  return {
    // As Seata's own log writes a lock.
    label: `${tableName}:${pk}`,
    // A masked key may be the same for two rows, and both must show.
    key: joined(xid, branchId, tableName, pk, pk?.includes('*') && crypto.randomUUID()),
    description: joined(shortResource(resourceId), xid),
    tooltip: facts([
      ['xid', xid],
      ['branchId', branchId],
      [t`Resource`, resourceId],
      [t`Locked at`, lockedAt],
    ]),
    icon: 'lock',
    copy: xid,
    children: () =>
      paged(
        holder,
        ({ transactions }) => transactions.map(transactionNode),
        t`The coordinator no longer has its transaction.`,
      ),
  };
}

export function lockNodes(run: Run): Promise<Node[]> {
  return perCluster(run, (nameSpaceDetail) =>
    paged(
      (pageNum) => run(queryGlobalLock, { nameSpaceDetail, paramDto: { pageNum, pageSize: 50 } }),
      ({ locks }) => locks.map((lock) => lockNode(run, nameSpaceDetail, lock)),
      t`No row is locked.`,
    ),
  );
}
