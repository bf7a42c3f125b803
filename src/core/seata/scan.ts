import { t } from '@vscode/l10n';
import { attempt, isProblem } from '../problem.ts';
import { ask, isFromDatabase, type Answer, type Parameters } from './cluster.ts';
import { overlappingPages } from './overlapping-pages.ts';
import type { Stored, Table } from './records.ts';

export interface Scan<Row> {
  parameters: Parameters;
  /** For the db store, which lists the newest first: this row is too old, and so are all after it. */
  isPastRange?: ((row: Row) => boolean) | undefined;
  /** For the db store: these newest rows are all that is needed, and the rest need only be counted. */
  isEnough?: ((rows: Row[]) => boolean) | undefined;
  /** Read about this many at most, and prefer the oldest. */
  sample?: number | undefined;
}

export interface Rows<Row> {
  rows: Row[];
  /** How many more match, where `isEnough` stopped the reading. */
  unread?: number;
  gaps: string[];
}

/** The db and redis stores fail past these two. */
export const MAX_PAGE_SIZE = 100;
const MAX_PAGES = 999;
/** The file store walks all its rows for each page and has no limit, so few large pages are far cheaper. */
const FILE_PAGE_SIZE = 10_000;
/** Rows of the same second have no fixed order in some databases. Other page boundaries catch those that slipped. */
const SECOND_PAGE_SIZE = 89;
const AT_ONCE = 4;
const BUDGET_MS = 20_000;

/** Reads every row of one store. Whatever stops it early is reported as a gap. */
export async function scanStore<Row extends Stored>(
  head: Answer<Row>,
  table: Table<Row>,
  { parameters, isPastRange, isEnough, sample = Infinity }: Scan<Row>,
  signal: AbortSignal,
): Promise<Rows<Row>> {
  if (head.data.length >= head.total) return { rows: head.data, gaps: [] };
  const inDatabase = isFromDatabase(head);
  if (inDatabase && isEnough?.(head.data)) return { rows: head.data, unread: head.total - head.data.length, gaps: [] };
  const found = new Map<string, Row>();
  const deadline = Date.now() + BUDGET_MS;
  let { total } = head;

  /** Gives 'whole', 'moved' where another pass may find more, or why it had to stop. */
  async function pass(pageSize: number): Promise<'whole' | 'enough' | 'moved' | { stopped: string }> {
    const pages = Math.ceil(total / pageSize);
    const last = Math.min(pages, MAX_PAGES);
    // The last of the file store's large pages may be nearly empty, so it does not count towards a sample.
    const first = Math.max(1, last - Math.ceil(sample / pageSize) + Number(inDatabase));
    const spans = overlappingPages((first - 1) * pageSize, Math.min(total, last * pageSize), pageSize, MAX_PAGES);
    const seen = new Map<string, Row>();
    let previous = new Set<string>();
    let slipped = false;
    for (let start = 0; start < spans.length; start += AT_ONCE) {
      if (Date.now() > deadline) return { stopped: t`Reading on would take over ${BUDGET_MS / 1000} s.` };
      const asked = spans
        .slice(start, start + AT_ONCE)
        .map((span) =>
          ask(head.route, table, { ...parameters, pageNum: span.pageNum, pageSize: span.pageSize }, signal),
        );
      const batch = await attempt(Promise.all(asked));
      if (isProblem(batch)) return { stopped: batch.message };
      for (const [at, page] of batch.entries()) {
        // When a row goes, those behind it move up, and one may cross into a page that was already read.
        const keys = new Set(page.data.map(table.key));
        slipped ||= page.total < total || (spans[start + at]!.overlaps && keys.isDisjointFrom(previous));
        [total, previous] = [page.total, keys];
        for (const row of page.data) {
          const key = table.key(row);
          seen.set(key, row);
          found.set(key, row);
        }
      }
      if (inDatabase && isEnough?.([...seen.values()])) return slipped ? 'moved' : 'enough';
      const oldest = batch.at(-1)!.data.at(-1);
      if (inDatabase && first === 1 && oldest && isPastRange?.(oldest)) return slipped ? 'moved' : 'whole';
    }
    if (first > 1 || last < pages) return { stopped: t`That is the most that one call reads.` };
    // One page is one moment, however busy the store is.
    return seen.size >= total && (!slipped || pages === 1) ? 'whole' : 'moved';
  }

  let result = await pass(inDatabase ? MAX_PAGE_SIZE : FILE_PAGE_SIZE);
  const largePageRefused = !inDatabase && found.size === 0;
  if (largePageRefused) result = await pass(MAX_PAGE_SIZE);
  if (result === 'moved') result = await pass(inDatabase || largePageRefused ? SECOND_PAGE_SIZE : FILE_PAGE_SIZE);

  for (const row of head.data) if (!found.has(table.key(row))) found.set(table.key(row), row);
  const rows = [...found.values()];
  if (result === 'whole') return { rows, gaps: [] };
  if (result === 'enough') return { rows, unread: Math.max(0, total - rows.length), gaps: [] };
  const why = result === 'moved' ? t`Rows changed while they were read.` : result.stopped;
  const filter = parameters.status === undefined ? '' : ` (status ${parameters.status})`;
  return { rows, gaps: [t`Read ${rows.length} of ${total} rows${filter} at ${head.route.endpoint.url}. ${why}`] };
}
