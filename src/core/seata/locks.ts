import { t } from '@vscode/l10n';
import type { Paged, Paging } from '../paging.ts';
import { isProblem, type Problem } from '../problem.ts';
import { HIDDEN, withoutCredentials } from '../text/redact.ts';
import { sentences } from '../text/sentences.ts';
import { isoTime } from '../text/time.ts';
import type { Cluster } from './cluster.ts';
import { readAll, readPage, toPage, type Listing } from './listing.ts';
import { changedAfter, lockTable, type LockRecord } from './records.ts';
import { MAX_PAGE_SIZE, type Rows } from './scan.ts';
import { longBefore, within, type TimeRange } from './time-range.ts';
import { isBareId, transactionListing } from './transactions.ts';

const MAX_HOLDERS = 500;

export interface LockFilter {
  xid?: string | undefined;
  transactionId?: string | undefined;
  branchId?: string | undefined;
  tableName?: string | undefined;
  pk?: string | undefined;
  resourceId?: string | undefined;
  range?: TimeRange | undefined;
}

export type Lock = ReturnType<typeof toLock>;

export function toLock(record: LockRecord, zone: string) {
  return {
    tableName: record.tableName ?? undefined,
    pk: record.pk ?? undefined,
    xid: record.xid,
    transactionId: record.transactionId,
    branchId: record.branchId,
    resourceId: record.resourceId ?? undefined,
    lockedAt: record.gmtCreate ? isoTime(record.gmtCreate, zone) : undefined,
    changedAfterSeconds: changedAfter(record.gmtCreate, record),
  };
}

export function lockListing({
  xid,
  transactionId,
  branchId,
  tableName,
  pk,
  resourceId,
  range,
}: LockFilter): Listing<LockRecord> {
  // A model only ever sees a resource id without its password.
  const resource = resourceId && withoutCredentials(resourceId);
  return {
    table: lockTable,
    parameters: {
      ...(isBareId(xid) ? { transactionId: xid } : { xid, transactionId }),
      branchId,
      tableName,
      // The db and file stores ignore these two, and the redis store needs them.
      pk,
      resourceId: resourceId?.includes(HIDDEN) ? undefined : resourceId,
    },
    keep: (row) =>
      (xid === undefined || row.xid === xid || row.transactionId === xid) &&
      (transactionId === undefined || row.transactionId === transactionId) &&
      (branchId === undefined || row.branchId === branchId) &&
      (tableName === undefined || row.tableName?.toLowerCase() === tableName.toLowerCase()) &&
      (pk === undefined || row.pk === pk) &&
      (resource === undefined || withoutCredentials(row.resourceId ?? '') === resource) &&
      (!row.gmtCreate || within(range, row.gmtCreate)),
    isPastRange: (row) => longBefore(range, row.gmtCreate ?? Infinity),
  };
}

/** The file store keeps no time for a lock, so the start of its transaction stands in. */
async function byHolderTime(cluster: Cluster, signal: AbortSignal, locks: Rows<LockRecord>, range: TimeRange) {
  if (locks.rows.every((row) => row.gmtCreate)) return locks;
  const holders = await readAll(cluster, signal, transactionListing({ range }));
  const inRange = new Set(holders.rows.map((holder) => holder.xid));
  const rows = locks.rows.filter((row) => row.gmtCreate || inRange.has(row.xid));
  return { rows, gaps: [...new Set([...locks.gaps, ...holders.gaps])] };
}

/** The redis store lists locks only by xid. Asking for each transaction's misses a lock whose transaction is gone. */
async function throughTransactions(
  cluster: Cluster,
  signal: AbortSignal,
  listing: Listing<LockRecord>,
  refusal: Problem,
): Promise<Rows<LockRecord>> {
  const holders = await readAll(cluster, signal, transactionListing({}));
  // The oldest, as those are the ones that others wait for.
  const asked = holders.rows.slice(-MAX_HOLDERS);
  const lists = await Promise.all(
    asked.map(({ xid }) => readAll(cluster, signal, { ...listing, parameters: { xid } })),
  );
  const gap = t`Only the locks of ${asked.length} of the ${holders.rows.length} known transactions were read.`;
  return {
    rows: lists.flatMap(({ rows }) => rows).sort(lockTable.compare),
    gaps: [
      ...new Set([sentences(refusal.message, gap, refusal.next), ...[holders, ...lists].flatMap(({ gaps }) => gaps)]),
    ],
  };
}

export type LockPage = Paged & { locks: Lock[] };

export async function findLocks(
  cluster: Cluster,
  signal: AbortSignal,
  filter: LockFilter,
  { zone, ...paging }: Paging & { zone: string },
): Promise<LockPage> {
  const listing = lockListing(filter);
  const { range, pk, resourceId } = filter;

  async function pageFrom(all: Rows<LockRecord>) {
    return toPage(range ? await byHolderTime(cluster, signal, all, range) : all, paging);
  }
  const serverDecides = !range && !pk && !resourceId && paging.pageSize <= MAX_PAGE_SIZE;
  const reading = serverDecides
    ? readPage(cluster, signal, listing, paging)
    : readAll(cluster, signal, listing).then(pageFrom);
  const { rows, ...page } = await reading.catch(async (error: unknown) => {
    if (!isProblem(error) || error.kind !== 'unsupported') throw error;
    return pageFrom(await throughTransactions(cluster, signal, listing, error));
  });
  cluster.listedXids.add(rows);
  return { ...page, locks: rows.map((row) => toLock(row, zone)) };
}
