import { t } from '@vscode/l10n';
import type { Lock, LockFilter } from '../../core/seata/locks.ts';
import { shortResource } from '../../core/seata/resource.ts';
import type { Run } from '../engine.ts';
import { perCluster, type Place } from './clusters.ts';
import { facts, joined, paged, type Node } from './node.ts';
import { Search, type Choice } from './search.ts';
import { diagnoses, looksLikeId, transactionNode } from './transactions.ts';

const PAGE_SIZE = 50;

type Filter = Omit<LockFilter, 'range'>;

export function lockNode(run: Run, place: Place, lock: Lock): Node {
  const { nameSpaceDetail } = place;
  const { tableName, pk, xid, branchId, resourceId, lockedAt } = lock;
  const holder = () => run('queryGlobalSession', { nameSpaceDetail, paramDto: { xid } });
  return {
    // As Seata's own log writes a lock.
    label: `${tableName}:${pk}`,
    // A masked key may be the same for two rows, and both must show.
    key: joined(xid, branchId, tableName, pk, pk?.includes('*') && crypto.randomUUID()),
    description: xid,
    tooltip: facts([
      [t`Held by`, xid],
      ['branchId', branchId],
      [t`Resource`, resourceId],
      [t`Locked at`, lockedAt],
    ]),
    icon: 'lock',
    copy: xid,
    ...diagnoses({ xid, nameSpaceDetail }),
    // A masked key names no row, so the page then offers all of the branch's locks in that table.
    repair: {
      commands: ['deleteGlobalLock'],
      target: { xid, branchId, tableName, pk: pk?.includes('***') ? undefined : pk, nameSpaceDetail },
    },
    children: () =>
      paged(
        holder,
        ({ transactions }) => transactions.map((one) => transactionNode(run, place, one)),
        t`The coordinator no longer has its transaction.`,
      ),
  };
}

function tableNodes(run: Run, place: Place, locks: Lock[], isAll: boolean): Node[] {
  const tables = Map.groupBy(locks, ({ resourceId, tableName }) => joined(tableName, resourceId));
  return [...tables]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([key, ofTable]) => ({
      label: ofTable[0]!.tableName ?? '?',
      key,
      description: joined(`${ofTable.length}${isAll ? '' : '+'}`, shortResource(ofTable[0]!.resourceId)),
      tooltip: key,
      icon: 'table',
      copy: ofTable[0]!.tableName,
      expanded: true,
      children: () => ofTable.map((lock) => lockNode(run, place, lock)),
    }));
}

const ofTable = (tableName: string): Choice<Filter> => ({ field: t`Table`, value: tableName, filter: { tableName } });

export const lockSearch = () =>
  new Search<Filter>({
    command: 'txlens.searchLocks',
    placeholder: t`A table, a row as table:key, or an xid`,
    readings(value) {
      if (looksLikeId(value)) {
        const asBranch = { field: 'branchId', value, filter: { branchId: value } };
        return [{ field: 'xid', value, filter: { xid: value } }, ...(value.includes(':') ? [] : [asBranch])];
      }
      const [, tableName, pk] = /^([^:]+): ?(.+)$/.exec(value) ?? [];
      return [tableName ? { field: t`Row`, value, filter: { tableName, pk } } : ofTable(value)];
    },
  });

export function lockNodes(run: Run, search: Search<Filter>): Promise<Node[]> {
  const { filter } = search;
  return perCluster(run, (place) => {
    const { nameSpaceDetail } = place;
    // A table's locks are spread over the pages, so each page redraws the tables.
    const loaded = new Map<string, Lock>();
    return paged(
      (pageNum) => run('queryGlobalLock', { nameSpaceDetail, paramDto: { ...filter, pageNum, pageSize: PAGE_SIZE } }),
      ({ locks, total, pageNum, incomplete }) => {
        for (const lock of locks) loaded.set(lockNode(run, place, lock).key!, lock);
        search.offer(locks.flatMap(({ tableName }) => (tableName ? ofTable(tableName) : [])));
        return tableNodes(run, place, [...loaded.values()], pageNum * PAGE_SIZE >= total && incomplete.length === 0);
      },
      filter ? t`No lock matches.` : t`No row is locked.`,
    );
  });
}
