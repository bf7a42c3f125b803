// Plays a rollback in memory, by the rule of Seata's AbstractUndoExecutor.
import { isDeepStrictEqual } from 'node:util';
import type { Difference, Outcome } from '../evidence.ts';
import { compareCell, isUnwritable, type Setting, type Zones } from './cell-rules.ts';
import { columnKey, type Cells, type LiveTable } from './live-table.ts';
import type { Field, Statement } from './record.ts';
import { kindOfJdbcType, spell } from './spelling.ts';
import { Moment } from './values.ts';

export interface Branch {
  branchId: string;
  serializer: string;
  statements: Statement[];
}

/** No column means the whole row. */
export type Differences = { column?: string; how: Difference }[];

/** One row in one statement. */
export interface Change {
  /** The same for every change of this row. */
  id: string;
  table: LiveTable;
  before: Field[] | undefined;
  after: Field[] | undefined;
  live: Cells | undefined;
  /** Against the after image, once the later statements are undone. */
  differences: Differences;
  outcome: Outcome;
  unwritable: string[];
}

export interface World {
  tables: Map<string, LiveTable>;
  zones: Zones;
}

const doubtful = new Set<Difference>(['zone', 'unreadable']);

export const spellIn = (table: LiveTable, field: Field, zones: Zones) =>
  spell(field, table.columns.get(columnKey(field))?.kind ?? kindOfJdbcType(field.jdbcType), zones.application);

/** `state` is undefined for a row that does not exist, and lacks the columns that nothing tells us. */
export function compareRow(
  image: Field[] | undefined,
  state: Cells | undefined,
  table: LiveTable,
  setting: Setting,
): Differences {
  if (!image) return state ? [{ how: 'row-exists' }] : [];
  if (!state) {
    const dependsOnZone =
      !setting.zones.isKnown && image.some((f) => f.isKey && f.jdbcType === 93 && f.value instanceof Moment);
    return [{ how: dependsOnZone ? 'zone' : 'row-gone' }];
  }
  return image.flatMap((field): Differences => {
    const key = columnKey(field);
    const [column, live] = [table.columns.get(key), state.get(key)];
    if (!column) return [{ column: field.name, how: 'column-gone' }];
    const how = live === undefined ? undefined : compareCell(field, live, column, setting);
    if (!how) return [];
    return [{ column: field.name, how: how === 'value' && table.selfUpdating.has(key) ? 'self-updating' : how }];
  });
}

function outcomeOf(toAfter: Differences, toBefore: Differences): Outcome {
  if (toAfter.length === 0) return 'undo';
  if (toBefore.length === 0) return 'restored';
  const mayMatch = (differences: Differences) => differences.every(({ how }) => doubtful.has(how));
  return mayMatch(toAfter) || mayMatch(toBefore) ? 'unknown' : 'dirty';
}

const keyFields = (row: Field[]) =>
  row.filter(({ isKey }) => isKey).sort((a, b) => (columnKey(a) < columnKey(b) ? -1 : 1));

const rowId = (table: LiveTable, key: (string | null | undefined)[]) =>
  JSON.stringify([table.written.toLowerCase().replace(/[`"]/g, ''), ...key]);

/** Gives a function that undoes one branch at a time, each on what the ones before it left. */
export function rollingBack({ tables, zones }: World): (branch: Branch) => Change[] {
  const indexes = new Map<LiveTable, Map<string, Cells>>();
  const undone = new Map<string, Cells | undefined>();

  function liveRow(table: LiveTable, key: Field[], id: string): Cells | undefined {
    if (!indexes.has(table)) {
      const idOf = (cells: Cells) =>
        rowId(
          table,
          key.map((field) => cells.get(columnKey(field))),
        );
      indexes.set(table, new Map(table.rows.map((cells) => [idOf(cells), cells])));
    }
    return indexes.get(table)!.get(id);
  }

  function undo(statement: Statement, serializer: string): Change[] {
    if (statement.before.length + statement.after.length === 0) return [];
    const table = tables.get(statement.table)!;
    const setting = { serializer, zones };
    const byId = (rows: Field[][]) =>
      new Map(
        rows.map((row) => [
          rowId(
            table,
            keyFields(row).map((field) => spellIn(table, field, zones)),
          ),
          row,
        ]),
      );
    const [befores, afters] = [byId(statement.before), byId(statement.after)];

    const rows = [...new Set([...afters.keys(), ...befores.keys()])].map((id) => {
      const [before, after] = [befores.get(id), afters.get(id)];
      const live = liveRow(table, keyFields((after ?? before)!), id);
      const state = undone.has(id) ? undone.get(id) : live;
      return { id, table, before, after, live, state, differences: compareRow(after, state, table, setting) };
    });
    // Seata judges all of a statement's rows together.
    const values = (row: Field[] | undefined) => row && new Map(row.map((field) => [columnKey(field), field.value]));
    const outcome = rows.every(({ before, after }) => isDeepStrictEqual(values(before), values(after)))
      ? 'unchanged'
      : outcomeOf(
          rows.flatMap(({ differences }) => differences),
          rows.flatMap(({ before, state }) => compareRow(before, state, table, setting)),
        );
    const isSkipped = outcome === 'unchanged' || outcome === 'restored';

    return rows.map(({ state, ...row }) => {
      if (isSkipped) return { ...row, outcome, differences: [], unwritable: [] };
      // Past a dirty statement, the older ones are judged as if it had been let through.
      const restored = row.before?.flatMap((field) => {
        const text = spellIn(table, field, zones);
        return text === undefined ? [] : [[columnKey(field), text] as const];
      });
      undone.set(row.id, restored && new Map([...(state ?? []), ...restored]));
      const unwritable = (row.before ?? []).filter((field) => {
        const column = table.columns.get(columnKey(field));
        return column && isUnwritable(field, column, serializer);
      });
      return { ...row, outcome, unwritable: unwritable.map((field) => field.name) };
    });
  }

  return ({ statements, serializer }) => statements.toReversed().flatMap((statement) => undo(statement, serializer));
}
