// A census through the coordinators' API, which can count by status and nothing else.
import { t } from '@vscode/l10n';
import { attempt, isProblem } from '../problem.ts';
import { SMALL_STORE } from './abnormal.ts';
import { endingStatuses, hasOverstayed, isAlwaysStuck, isSuspect } from './attention.ts';
import { isFromDatabase, type Cluster } from './cluster.ts';
import { completeFrom, distinctStores } from './listing.ts';
import { lockListing } from './locks.ts';
import { lockTable, transactionTable, type LockRecord, type TransactionRecord } from './records.ts';
import { MAX_PAGE_SIZE, type Rows } from './scan.ts';
import { LOCKS_SHOWN, MAX_STUCK_OF_A_STATUS, type Census } from './source.ts';
import { globalStatuses } from './statuses.ts';
import { transactionListing } from './transactions.ts';

const MAX_LOCKS = 10_000;
/**
 * The db store sorts its lock table for each page. Where neither the locks nor the stuck transactions can be read
 * whole, more pages would mostly bring holders that cannot be told from orphans.
 */
const LOCKS_OF_A_HUGE_STORE = 2000;
/** More locks take so long to read that the transactions may have moved on. */
const LOCKS_OF_A_SMALL_STORE = 400;

interface Group {
  status: number;
  count: number;
  rows: TransactionRecord[];
  gaps: string[];
}

const totalOf = (stores: { total: number }[]) => stores.reduce((sum, { total }) => sum + total, 0);

async function readStatus(cluster: Cluster, signal: AbortSignal, status: number): Promise<Group> {
  const isEnding = endingStatuses.includes(status);
  // The db store runs a query for each row's branches, which only an ending status needs.
  const parameters = { status, withBranch: isEnding };
  const heads = await cluster.ask(transactionTable, { ...parameters, pageNum: 1, pageSize: MAX_PAGE_SIZE }, signal);
  const stores = distinctStores(heads.answers, transactionTable);
  const sample = stores.some(isFromDatabase) ? (isEnding ? MAX_PAGE_SIZE : MAX_STUCK_OF_A_STATUS) : undefined;
  const { rows, gaps } = await completeFrom(heads, { ...transactionListing({ status }), parameters, sample }, signal);
  const count = totalOf(stores);
  // The report says how many finished rows were checked.
  return { status, count: Math.max(count, rows.length), rows, gaps: isEnding && sample ? heads.gaps : gaps };
}

async function readGroups(cluster: Cluster, signal: AbortSignal): Promise<Group[]> {
  const first = await cluster.ask(transactionTable, { pageNum: 1, pageSize: SMALL_STORE, withBranch: true }, signal);
  if (first.answers.some(({ data, total }) => data.length < total)) {
    return Promise.all(globalStatuses.map((status) => readStatus(cluster, signal, status)));
  }
  const all = distinctStores(first.answers, transactionTable).flatMap(({ data }) => data);
  const groups = [...Map.groupBy(all, ({ status }) => status)].sort(([a], [b]) => a - b);
  return [
    ...groups.map(([status, rows]) => ({ status, count: rows.length, rows, gaps: [] })),
    { status: 0, count: 0, rows: [], gaps: first.gaps },
  ];
}

interface Locks extends Rows<LockRecord> {
  total: number;
}

async function readLocks(cluster: Cluster, signal: AbortSignal, groups: Promise<Group[]>): Promise<Locks> {
  const heads = await attempt(cluster.ask(lockTable, { pageNum: 1, pageSize: MAX_PAGE_SIZE }, signal));
  if (isProblem(heads)) return { rows: [], total: 0, gaps: [t`Locks were not read. ${heads.message}`] };
  const total = totalOf(distinctStores(heads.answers, lockTable));
  const isSampled = ({ status, count, rows }: Group) => isAlwaysStuck(status) && count > rows.length;
  const sample = total > MAX_LOCKS && (await groups).some(isSampled) ? LOCKS_OF_A_HUGE_STORE : MAX_LOCKS;
  const { rows, gaps } = await completeFrom(heads, { ...lockListing({}), sample }, signal);
  return { rows, gaps, total: gaps.length > 0 ? Math.max(total, rows.length) : rows.length };
}

function summarizeLocks({ rows, total }: Locks): Census['locks'] {
  const tables = [...Map.groupBy(rows, (row) => row.tableName ?? '')].map(([table, { length }]) => ({
    table,
    count: length,
  }));
  return {
    total,
    ...(rows.length < total && { sampled: rows.length }),
    oldest: rows.toSorted(lockTable.compare).slice(-LOCKS_SHOWN).reverse(),
    tables: tables.sort((a, b) => b.count - a.count).slice(0, LOCKS_SHOWN),
  };
}

export async function takeCensus(cluster: Cluster, signal: AbortSignal): Promise<Census> {
  const grouping = readGroups(cluster, signal);
  const [groups, locks] = await Promise.all([grouping, readLocks(cluster, signal, grouping)]);
  const now = Date.now();
  const rows = groups.flatMap((group) => group.rows);
  const isFinished = (row: TransactionRecord) => endingStatuses.includes(row.status) && !row.branchSessionVOs?.length;
  const finished = rows.filter(isFinished);
  const stuck = rows.filter((row) => !isFinished(row) && isSuspect(row.status, now - row.beginTime, row.timeout));

  /** Rows that were only counted are taken to be like the oldest that were read. */
  const unread = (counts: (status: number) => boolean) =>
    groups.reduce((sum, group) => sum + (counts(group.status) ? group.count - group.rows.length : 0), 0);
  const xids = new Set(rows.map(({ xid }) => xid));
  const gaps = [...new Set([...groups.flatMap((group) => group.gaps), ...locks.gaps])];
  const isSmall = gaps.length === 0 && rows.length <= SMALL_STORE && locks.total <= LOCKS_OF_A_SMALL_STORE;
  return {
    counts: groups.filter(({ count }) => count > 0).map(({ status, count }) => ({ status, count })),
    stuck,
    stuckTotal: stuck.length + unread(isAlwaysStuck),
    finished: {
      count: finished.length + unread((status) => endingStatuses.includes(status)),
      checked: finished.length,
      overstayed: finished.some((row) => hasOverstayed(now - row.beginTime, row.timeout)),
      oldestBegin: finished.reduce<number | undefined>(
        (least, row) => Math.min(least ?? now, row.beginTime),
        undefined,
      ),
    },
    locks: summarizeLocks(locks),
    unknownHolders: [...new Set(locks.rows.map(({ xid }) => xid).reverse())].filter((xid) => !xids.has(xid)),
    contents: isSmall ? { cluster: cluster.label, transactions: rows, locks: locks.rows } : undefined,
    gaps,
  };
}
