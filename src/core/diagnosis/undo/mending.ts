// Writes the SQL that gets a stuck rollback through. It is for a person to read and run: TxLens runs none of it.
import { t } from '@vscode/l10n';
import type { Dialect } from '../../config/jdbc.ts';
import { joined, numeral, spellOut, sql, type Sql } from '../../database/sql.ts';
import { isProblem, Problem } from '../../problem.ts';
import { oneLine } from '../../text/data.ts';
import type { Difference } from '../evidence.ts';
import type { Analysis } from './analysis.ts';
import type { Cells } from './live-table.ts';
import type { Change } from './replay.ts';
import { confirmsZone, historyOf, type RowHistory } from './row-history.ts';
import { statementsFor } from './row-sql.ts';
import { plainDecimal } from './spelling.ts';

const MAX_ROWS = 5000;

export interface Mending {
  /** To run before the retry, once the rollback has finished, and last. */
  steps: { letThrough: string[]; applyAgain: string[]; check: string[] };
  /** The rows that the statements were written from, so that the caller can tell whether a value is masked. */
  rows: Cells[];
}

/** With one of these, putting the after image back would not get the rollback through. */
const incurable = new Set<Difference>(['scale', 'type', 'serializer', 'column-gone', 'row-gone']);

/** Adding a difference to such a column would make up a value that nobody wrote. */
const isCode = (column: string) =>
  /id$|status|state|type|flag|code|kind|level|deleted|enabled|time|date|_at$|_by$|^is_/.test(column);

/** Exact, and at the larger of the two scales. */
function subtract(a: string, b: string): string {
  const scale = Math.max(...[a, b].map((digits) => digits.split('.')[1]?.length ?? 0));
  const [x, y] = [a, b].map((digits) => BigInt(plainDecimal(`${digits}E${scale}`)));
  return plainDecimal(`${x! - y!}E${-scale}`);
}

const pick = (cells: Cells, columns: string[]) =>
  columns.map((column): [string, string | null] => [column, cells.get(column) ?? null]);

/** Brings the live row to `target`. */
function bringTo(target: Cells | undefined, { table, key, live }: RowHistory, dialect: Dialect): Sql[] {
  const write = statementsFor(table, key, dialect);
  if (!live || !target) return live ? [write.delete(live)] : target ? [write.insert(target)] : [];
  const differing = [...target.keys()].filter((column) => !key.has(column) && target.get(column) !== live.get(column));
  // A self-updating column keeps its value only if it is set too.
  const written = new Set([...differing, ...[...table.selfUpdating].filter((column) => target.has(column))]);
  return differing.length > 0 ? [write.update(pick(target, [...written]).map(write.set), pick(live, differing))] : [];
}

/** What to run on the rolled-back row so that the outside change is not lost, and the row that this leaves. */
function applyAgain(row: RowHistory, dialect: Dialect): { lines: (Sql | string)[]; final: Cells | undefined } {
  const { table, key, origin, expected, live, changed } = row;
  const write = statementsFor(table, key, dialect);
  if (!live) return { lines: [], final: expected ? undefined : origin };
  if (!origin) {
    const note = t`The rollback removes a row that someone has changed. To keep it: ${spellOut(write.insert(live), dialect)}`;
    return { lines: changed.length > 0 ? [note] : [], final: undefined };
  }
  const moved = [...origin.keys()].filter(
    (column) => !table.selfUpdating.has(column) && live.get(column) !== origin.get(column),
  );
  // A row that is back at its before image was put there, and has nothing to keep.
  const columns = expected && moved.length > 0 ? changed : moved;
  const final = new Map([...origin, ...pick(live, columns)]);
  const notes: string[] = [];
  const sets = columns.map((column) => {
    const [start, left, now] = [origin.get(column), expected?.get(column), live.get(column) ?? null];
    const { kind, name } = table.columns.get(column)!;
    const isAmount = (kind === 'integer' || kind === 'decimal') && !isCode(column);
    if (!isAmount || ![start, left, now].every((text) => /^-?\d+(\.\d+)?$/.test(text ?? '')))
      return write.set([column, now]);
    final.set(column, subtract(start!, subtract(left!, now!)));
    notes.push(
      t`This adds what the outside change added to ${name}. If that was an overwrite, set it to ${now!} instead.`,
    );
    return write.add(column, subtract(now!, left!));
  });
  return { lines: sets.length > 0 ? [...notes, write.update(sets, pick(origin, columns))] : [], final };
}

/** The branches that cannot roll back, and those that share a row with one. The newest comes first. */
function involvedIn({ branches }: Analysis) {
  const open = branches
    .flatMap(({ changes, ...branch }) => (isProblem(changes) ? [] : { ...branch, changes }))
    .reverse();
  const blocks = ({ outcome, unwritable }: Change) => outcome === 'dirty' || unwritable.length > 0;
  const involved = new Set(open.filter(({ changes, needsItsTurn }) => needsItsTurn || changes.some(blocks)));
  // A set's iterator also visits what is added on the way.
  for (const { changes } of involved) {
    const rows = new Set(changes.map(({ id }) => id));
    for (const other of open) if (other.changes.some(({ id }) => rows.has(id))) involved.add(other);
  }
  return open.filter((branch) => involved.has(branch));
}

/** Undefined where nothing blocks the rollback. Throws where the SQL could not be exact. */
export function mend(analysis: Analysis, xid: string): Mending | undefined {
  const branches = involvedIn(analysis);
  if (branches.length === 0) return undefined;
  const { dialect } = analysis.database.address;
  const changes = branches.flatMap((branch) => branch.changes).filter(({ outcome }) => outcome !== 'unchanged');
  const byRow = Map.groupBy(changes, ({ id }) => id);
  if (byRow.size > MAX_ROWS) {
    throw new Problem('limit', t`The rollback touches over ${MAX_ROWS} rows.`, t`Settle its rows by hand.`);
  }
  const setting = { serializer: branches[0]!.record.serializer, zones: analysis.zones };
  setting.zones = {
    ...setting.zones,
    isKnown: setting.zones.isKnown || changes.some((change) => confirmsZone(change, setting)),
  };
  const rows = [...byRow.values()].map((ofRow) => historyOf(ofRow, setting));

  const differences = changes.flatMap((change) => change.differences);
  // Some coordinators take branches in the wrong order, so a row that two of them share is not left to a retry.
  const isShared =
    branches.reduce((sum, branch) => sum + new Set(branch.changes.map(({ id }) => id)).size, 0) >
    new Set(branches.flatMap((branch) => branch.changes.map(({ id }) => id))).size;
  const byHand =
    isShared ||
    differences.some(({ how }) => incurable.has(how)) ||
    changes.some(({ unwritable }) => unwritable.length > 0);
  // A row that someone has deleted stays deleted.
  const targetOf = ({ origin, expected, live }: RowHistory) =>
    !byHand ? expected : !live && expected ? undefined : origin;
  const hasValues = (row: RowHistory, cells: Cells | undefined) =>
    statementsFor(row.table, row.key, dialect).is(
      cells && [...cells].filter(([column]) => !row.table.selfUpdating.has(column)),
    );

  const letThrough: (Sql | string)[] = rows.flatMap((row) => bringTo(targetOf(row), row, dialect));
  if (byHand) {
    const gone = new Set(differences.flatMap(({ how, column }) => (how === 'column-gone' ? column! : [])));
    letThrough.unshift(
      t`Seata cannot undo these rows. This undoes them, then marks their undo records as done.`,
      ...[...gone].map((column) => t`The column ${column} no longer exists, and is not restored.`),
    );
    const ids = joined(branches.map(({ record }) => numeral(record.branchId)));
    const restored = joined(
      rows.map((row) => hasValues(row, targetOf(row))),
      ' AND ',
    );
    letThrough.push(
      sql`UPDATE ${analysis.table!} SET log_status = 1 WHERE xid = ${xid} AND branch_id IN (${ids}) AND ${restored};`,
    );
  }
  const again = rows.map((row) => ({ row, ...applyAgain(row, dialect) }));
  const show = (lines: (Sql | string)[]) =>
    lines.map((line) => (typeof line === 'string' ? `-- ${oneLine(line)}` : spellOut(line, dialect)));
  return {
    steps: {
      letThrough: show(letThrough),
      applyAgain: show(again.flatMap(({ lines }) => lines)),
      check: show(again.map(({ row, final }) => sql`SELECT ${hasValues(row, final)} AS ok;`)),
    },
    rows: rows.flatMap(({ origin, expected, live }) => [
      ...[origin, expected].filter((cells) => cells !== undefined),
      // Of a row that was updated, only the image's columns are ever written.
      ...(live ? [origin && expected ? new Map(pick(live, [...expected.keys()])) : live] : []),
    ]),
  };
}
