import { pageOf } from '../paging.ts';
import { attentionKinds, attentionOf, statusesOf, type Attention } from './attention.ts';
import type { Cluster } from './cluster.ts';
import { readAll } from './listing.ts';
import { transactionTable, type TransactionRecord } from './records.ts';
import type { Rows } from './scan.ts';
import { within, type TimeRange } from './time-range.ts';
import { present, transactionListing, type TransactionPage, type View } from './transactions.ts';

/** A backlog of harmless rows at a running status can be huge. The oldest of them show that there is one. */
const RUNNING_SAMPLE = 2000;
/** A store with no more rows than this is read in one request, branches included. */
const SMALL_STORE = 40;
/** Finding out that it is not small makes a large store sort all its rows, so the answer is kept this long. */
const CROWDED_MS = 60_000;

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
  const page = {
    total: attentionKinds.reduce((sum, kind) => sum + counts[kind], 0),
    pageNum: view.pageNum,
    pageSize: view.pageSize,
    incomplete: [...new Set(lists.flatMap(({ gaps }) => gaps))],
    rows: pageOf(ordered, view),
  };
  return { counts, ...(await present(cluster, signal, page, view)) };
}
