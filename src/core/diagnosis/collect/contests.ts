// Who holds a row now.
import { attempt, isProblem, succeeded } from '../../problem.ts';
import type { Lock, LockFilter } from '../../seata/locks.ts';
import type { Contest, Gap } from '../evidence.ts';
import type { Wanted } from '../target.ts';
import { toXid } from './ids.ts';
import { failure, partial, type Scope } from './scope.ts';

const PAGE_SIZE = 100;

/** Seata joins a composite key with _, in an order of its own. */
const partsOf = (pk = '') =>
  pk
    .split(/[_,\uFF0C]\s*/)
    .sort()
    .join();

/** The oldest page of locks that match, the oldest first. */
export async function oldestLocks(
  { context, sources, gaps }: Scope,
  filter: LockFilter,
): Promise<{ locks: Lock[]; gaps: Gap[]; isAll: boolean }> {
  const view = { pageNum: 1, pageSize: PAGE_SIZE, zone: context.zone };
  const pages = await Promise.all(
    sources.map(async (source) => {
      const first = await attempt(source.locks(filter, view));
      if (isProblem(first) || first.total <= PAGE_SIZE) return first;
      return attempt(source.locks(filter, { ...view, pageNum: Math.ceil(first.total / PAGE_SIZE) }));
    }),
  );
  return {
    locks: pages.filter(succeeded).flatMap((page) => page.locks.toReversed()),
    gaps: [
      ...gaps,
      ...pages.flatMap((page) => (isProblem(page) ? failure(page.toJSON()) : page.incomplete.map(partial))),
    ],
    isAll: pages.every((page) => succeeded(page) && page.total <= PAGE_SIZE),
  };
}

export async function findHolders(
  scope: Scope,
  { holder, ...wanted }: Wanted,
): Promise<{ contest: Contest; gaps: Gap[] }> {
  const { table: tableName, pk, waiter } = wanted;
  let { locks, gaps } = await oldestLocks(scope, { tableName, pk });
  let isWhole = gaps.length === 0;
  // A key from a log is already in Seata's order.
  if (locks.length === 0 && !waiter && pk && /[_,\uFF0C]/.test(pk)) {
    const ofTable = await oldestLocks(scope, { tableName });
    locks = ofTable.locks.filter((lock) => partsOf(lock.pk) === partsOf(pk));
    gaps = ofTable.gaps;
    isWhole = gaps.length === 0 && ofTable.isAll;
  }
  const others = locks.filter(({ xid }) => xid !== waiter?.xid);
  const holders = [...Map.groupBy(others, ({ xid }) => xid)].map(([xid, [lock]]) => ({
    xid,
    tableName: lock!.tableName,
    pk: lock!.pk,
  }));
  if (holders.length === 0 && !isWhole && holder) {
    const xid = await attempt(toXid(scope, holder));
    if (succeeded(xid)) holders.push({ xid, tableName, pk });
  }
  return { contest: { ...wanted, holders, isWhole }, gaps };
}
