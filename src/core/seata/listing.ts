// Stores disagree about filters: one matches substrings, one ignores a filter, one reverses it. So the server only
// narrows, with parameters that can never hide a wanted row, and `keep` decides.
import { pageOf, type Paged, type Paging } from '../paging.ts';
import { isFromDatabase, type Answer, type Answers, type Cluster, type Parameters } from './cluster.ts';
import type { Stored, Table } from './records.ts';
import { MAX_PAGE_SIZE, scanStore, type Rows, type Scan } from './scan.ts';

export interface Listing<Row extends Stored> extends Scan<Row> {
  table: Table<Row>;
  keep: (row: Row) => boolean;
}

/** Nodes that give a row in common read the same store, so one of them is enough. */
export function distinctStores<Row extends Stored>(answers: Answer<Row>[], table: Table<Row>): Answer<Row>[] {
  if (answers.length === 1) return answers;
  const seen = new Set<string>();
  return answers.filter(({ data, total }) => {
    const keys = data.map(table.key);
    const isNew = total > 0 && !keys.some((key) => seen.has(key));
    for (const key of keys) seen.add(key);
    return isNew;
  });
}

export async function completeFrom<Row extends Stored>(
  { answers, gaps }: Answers<Row>,
  listing: Listing<Row>,
  signal: AbortSignal,
): Promise<Rows<Row>> {
  const { table, keep } = listing;
  const scans = await Promise.all(
    distinctStores(answers, table).map((head) => scanStore(head, table, listing, signal)),
  );
  const rows = new Map(scans.flatMap((scan) => scan.rows.filter(keep)).map((row) => [table.key(row), row]));
  const unread = scans.reduce((sum, scan) => sum + (scan.unread ?? 0), 0);
  return {
    rows: [...rows.values()].sort(table.compare),
    unread,
    gaps: [...gaps, ...scans.flatMap((scan) => scan.gaps)],
  };
}

/** Every matching row of every node, the newest first. */
export async function readAll<Row extends Stored>(
  cluster: Cluster,
  signal: AbortSignal,
  listing: Listing<Row>,
): Promise<Rows<Row>> {
  const parameters = { ...listing.parameters, pageNum: 1, pageSize: MAX_PAGE_SIZE };
  return completeFrom(await cluster.ask(listing.table, parameters, signal), listing, signal);
}

export function toPage<Row>({ rows, gaps }: Rows<Row>, paging: Paging): Paged & { rows: Row[] } {
  return { total: rows.length, ...paging, incomplete: gaps, rows: pageOf(rows, paging) };
}

/**
 * One page, for a listing whose parameters say all that `keep` does. The db store applies those exactly and in our
 * order, so its own page is the answer. `extra` holds parameters that are too costly to send for any other rows.
 */
export async function readPage<Row extends Stored>(
  cluster: Cluster,
  signal: AbortSignal,
  listing: Listing<Row>,
  paging: Paging,
  extra: Parameters = {},
): Promise<Paged & { rows: Row[] }> {
  const { table, keep } = listing;
  const heads = await cluster.ask(table, { ...listing.parameters, ...extra, ...paging }, signal);
  const [only, ...others] = distinctStores(heads.answers, table);
  if (only && others.length === 0 && isFromDatabase(only) && only.data.every(keep)) {
    return { total: only.total, ...paging, incomplete: heads.gaps, rows: only.data.toSorted(table.compare) };
  }
  const all = paging.pageNum === 1 ? completeFrom(heads, listing, signal) : readAll(cluster, signal, listing);
  return toPage(await all, paging);
}
