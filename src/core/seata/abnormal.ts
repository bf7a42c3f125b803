import { attentionKinds, attentionOf, statusesOf, type Attention } from './attention.ts';
import type { Cluster } from './cluster.ts';
import { readAll, toPage } from './listing.ts';
import { transactionTable, type TransactionRecord } from './records.ts';
import type { Rows } from './scan.ts';
import { within, type TimeRange } from './time-range.ts';
import { present, transactionListing, type TransactionPage, type View } from './transactions.ts';

/** A backlog of harmless rows at a running status can be huge. The oldest of them show that there is one. */
const RUNNING_SAMPLE = 2000;
/** A store with no more rows than this is read in one request, branches included. */
const SMALL_STORE = 40;

async function candidates(
  cluster: Cluster,
  signal: AbortSignal,
  range: TimeRange | undefined,
  withBranch: boolean,
): Promise<Rows<TransactionRecord>> {
  const first = await cluster.ask(transactionTable, { pageNum: 1, pageSize: SMALL_STORE, withBranch }, signal);
  if (first.answers.every(({ data, total }) => data.length >= total)) {
    return { rows: first.answers.flatMap(({ data }) => data), gaps: first.gaps };
  }
  // The API takes one status at a time.
  const lists = await Promise.all(
    attentionKinds.flatMap((kind) =>
      statusesOf[kind].map((status) => {
        const sample = kind === 'overdue' && !range ? RUNNING_SAMPLE : undefined;
        return readAll(cluster, signal, { ...transactionListing({ status, range }), sample });
      }),
    ),
  );
  return { rows: lists.flatMap(({ rows }) => rows), gaps: [...new Set(lists.flatMap(({ gaps }) => gaps))] };
}

/** Transactions that need attention: the most urgent kind first, and within it the newest. */
export async function findAbnormal(
  cluster: Cluster,
  signal: AbortSignal,
  range: TimeRange | undefined,
  view: View,
): Promise<TransactionPage & { counts: Record<Attention, number> }> {
  const { rows, gaps } = await candidates(cluster, signal, range, view.withBranch);
  const now = Date.now();
  const unique = new Map(rows.filter((row) => within(range, row.beginTime)).map((row) => [row.xid, row]));
  const byKind = Map.groupBy(unique.values(), (row) => attentionOf(row.status, now - row.beginTime, row.timeout));
  const of = (kind: Attention) => byKind.get(kind) ?? [];

  const ordered = attentionKinds.flatMap((kind) => of(kind).toSorted(transactionTable.compare));
  const page = toPage({ rows: ordered, gaps }, { pageNum: view.pageNum, pageSize: view.pageSize });
  const counts = Object.fromEntries(attentionKinds.map((kind) => [kind, of(kind).length])) as Record<Attention, number>;
  return { counts, ...(await present(cluster, signal, page, view)) };
}
