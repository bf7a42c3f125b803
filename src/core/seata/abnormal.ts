import { pageOf } from '../paging.ts';
import { attempt, isProblem } from '../problem.ts';
import { attentionKinds, attentionOf, statusesOf, type Attention } from './attention.ts';
import type { Cluster } from './cluster.ts';
import { readAll } from './listing.ts';
import { transactionTable, type TransactionRecord } from './records.ts';
import { MAX_PAGE_SIZE, type Rows } from './scan.ts';
import { within, type TimeRange } from './time-range.ts';
import { present, transactionListing, type TransactionPage, type View } from './transactions.ts';

/** A backlog of harmless rows at a running status can be huge. The oldest of them show that there is one. */
const RUNNING_SAMPLE = 2000;
/** A store with no more rows than this is read in one request, branches included. */
export const SMALL_STORE = 40;
/** Finding out that it is not small makes a large store sort all its rows, so the answer is kept this long. */
const CROWDED_MS = 60_000;
/** The db store sorts all the rows of a status for any page of them. Past this many, a lookup of each xid is cheaper. */
const CHEAP_TO_SORT = 5000;

export type AbnormalPage = TransactionPage & { counts: Record<Attention, number> };

type Candidates = Rows<TransactionRecord> & { kind?: Attention };

async function readCandidates(
  cluster: Cluster,
  signal: AbortSignal,
  range: TimeRange | undefined,
  { withBranch, pageNum, pageSize }: View,
  judge: (row: TransactionRecord) => Attention | undefined,
): Promise<Candidates[]> {
  if (Date.now() >= cluster.crowdedUntil) {
    const first = await cluster.ask(transactionTable, { pageNum: 1, pageSize: SMALL_STORE, withBranch }, signal);
    if (first.answers.every(({ data, total }) => data.length >= total)) {
      return [{ rows: first.answers.flatMap(({ data }) => data), gaps: first.gaps }];
    }
    cluster.crowdedUntil = Date.now() + CROWDED_MS;
  }

  // Each running transaction has a timeout of its own. For the other kinds, all rows older than one that counts count too.
  const isEnough = (rows: TransactionRecord[]) => rows.filter(judge).length >= pageNum * pageSize;
  const extent = (kind: Attention) => (range ? {} : kind === 'overdue' ? { sample: RUNNING_SAMPLE } : { isEnough });
  // The API takes one status at a time.
  const lists = attentionKinds.flatMap((kind) =>
    statusesOf[kind].map(async (status) => ({
      kind,
      ...(await readAll(cluster, signal, { ...transactionListing({ status, range }), ...extent(kind) })),
    })),
  );
  return Promise.all(lists);
}

/** Where the rows to show are the newest of their status, one request brings their branches. present() gets the rest. */
async function withNewestBranches(
  cluster: Cluster,
  signal: AbortSignal,
  lists: Candidates[],
  shown: TransactionRecord[],
) {
  const lacking = new Set(shown.filter((row) => !row.branchSessionVOs));
  const asked = lists.map(async ({ rows, unread = 0 }) => {
    const wanted = rows.filter((row) => lacking.has(row));
    const pageSize = rows.indexOf(wanted.at(-1)!) + 1;
    const isCheap = pageSize <= Math.min(2 * wanted.length, MAX_PAGE_SIZE) && rows.length + unread <= CHEAP_TO_SORT;
    if (wanted.length < 2 || !isCheap) return [];
    const parameters = { status: wanted[0]!.status, withBranch: true, pageNum: 1, pageSize };
    const again = await attempt(cluster.ask(transactionTable, parameters, signal));
    return isProblem(again) ? [] : again.answers.flatMap(({ data }) => data);
  });
  const found = new Map((await Promise.all(asked)).flat().map((row) => [row.xid, row.branchSessionVOs]));
  return shown.map((row) => ({ ...row, branchSessionVOs: row.branchSessionVOs ?? found.get(row.xid) }));
}

/** Transactions that need attention: the most urgent kind first, and within it the newest. */
export async function findAbnormal(
  cluster: Cluster,
  signal: AbortSignal,
  range: TimeRange | undefined,
  view: View,
): Promise<AbnormalPage> {
  const now = Date.now();
  const judge = (row: TransactionRecord) => attentionOf(row.status, now - row.beginTime, row.timeout);
  const lists = await readCandidates(cluster, signal, range, view, judge);

  const rows = lists.flatMap((list) => list.rows).filter((row) => within(range, row.beginTime));
  const byKind = Map.groupBy(new Map(rows.map((row) => [row.xid, row])).values(), judge);
  const counts = { failed: 0, retrying: 0, paused: 0, overdue: 0 };
  for (const kind of attentionKinds) counts[kind] += byKind.get(kind)?.length ?? 0;
  for (const { kind, unread = 0 } of lists) if (kind) counts[kind] += unread;

  const ordered = attentionKinds.flatMap((kind) => byKind.get(kind)?.toSorted(transactionTable.compare) ?? []);
  const shown = pageOf(ordered, view);
  const page = {
    total: attentionKinds.reduce((sum, kind) => sum + counts[kind], 0),
    pageNum: view.pageNum,
    pageSize: view.pageSize,
    incomplete: [...new Set(lists.flatMap(({ gaps }) => gaps))],
    rows: view.withBranch && !range ? await withNewestBranches(cluster, signal, lists, shown) : shown,
  };
  return { counts, ...(await present(cluster, signal, page, view)) };
}
