import { t } from '@vscode/l10n';
import type { Lock } from '../../core/seata/locks.ts';
import type { Run } from '../engine.ts';
import { perCluster, type Place } from './clusters.ts';
import { facts, joined, paged, type Node } from './node.ts';
import { shortResource, transactionNode } from './transactions.ts';

export function lockNode(run: Run, place: Place, lock: Lock): Node {
  const { nameSpaceDetail } = place;
  const { tableName, pk, xid, branchId, resourceId, lockedAt } = lock;
  const holder = () => run('queryGlobalSession', { nameSpaceDetail, paramDto: { xid } });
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
    // A masked key names no row, so the page then offers all of the branch's locks in that table.
    repair: {
      commands: ['deleteGlobalLock'],
      target: { xid, branchId, tableName, pk: pk?.includes('***') ? undefined : pk, nameSpaceDetail },
    },
    children: () =>
      paged(
        holder,
        ({ transactions }) => transactions.map((one) => transactionNode(place, one)),
        t`The coordinator no longer has its transaction.`,
      ),
  };
}

export function lockNodes(run: Run): Promise<Node[]> {
  return perCluster(run, (place) =>
    paged(
      (pageNum) =>
        run('queryGlobalLock', { nameSpaceDetail: place.nameSpaceDetail, paramDto: { pageNum, pageSize: 50 } }),
      ({ locks }) => locks.map((lock) => lockNode(run, place, lock)),
      t`No row is locked.`,
    ),
  );
}
