// One row over all the statements that changed it.
import { t } from '@vscode/l10n';
import { Problem } from '../../problem.ts';
import type { Setting } from './cell-rules.ts';
import { columnKey, type Cells, type LiveTable } from './live-table.ts';
import type { Field } from './record.ts';
import { compareRow, spellIn, type Change } from './replay.ts';
import { Moment } from './values.ts';

/** Each state is undefined where the row does not exist. */
export interface RowHistory {
  table: LiveTable;
  key: Cells;
  /** Before the first statement. */
  origin: Cells | undefined;
  /** After the last. */
  expected: Cells | undefined;
  live: Cells | undefined;
  /** The columns in which someone else has made the live row differ from `expected`. */
  changed: string[];
}

/** Of two values for a column, the later in the list stays. */
const merge = (images: (Field[] | undefined)[]) => [
  ...new Map(images.flatMap((image) => image ?? []).map((field) => [columnKey(field), field])).values(),
];

const dependsOnZone = (table: LiveTable, field: Field) =>
  field.value instanceof Moment && ['datetime', 'timestamp'].includes(table.columns.get(columnKey(field))?.kind ?? '');

/** A saved time that reads the same as the live one shows that the zone is right. */
export const confirmsZone = ({ table, after = [], live }: Change, { zones }: Setting) =>
  after.some((field) => dependsOnZone(table, field) && spellIn(table, field, zones) === live?.get(columnKey(field)));

/** `changes` has the last statement first. Throws where a saved value cannot be written out exactly. */
export function historyOf(changes: Change[], setting: Setting): RowHistory {
  const [last, first] = [changes[0]!, changes.at(-1)!];
  const { table, live } = last;

  function toCell(field: Field): [string, string | null] {
    const text = spellIn(table, field, setting.zones);
    if (text === undefined || table.columns.get(columnKey(field))?.kind === 'other') {
      throw new Problem(
        'unsupported',
        t`TxLens cannot read the saved value of ${field.name}.`,
        t`Settle its rows by hand.`,
      );
    }
    if (dependsOnZone(table, field) && !setting.zones.isKnown) {
      throw new Problem(
        'config',
        t`The saved time in ${field.name} depends on the application's zone.`,
        t`Set timezone.`,
      );
    }
    return [columnKey(field), text];
  }
  const cellsOf = (fields: Field[]): Cells =>
    new Map(fields.filter((field) => table.columns.has(columnKey(field))).map(toCell));

  const afterImage = last.after && merge(changes.map(({ after }) => after).reverse());
  const differences = compareRow(afterImage, live, table, setting);
  return {
    table,
    live,
    key: cellsOf((last.after ?? last.before)!.filter(({ isKey }) => isKey)),
    origin: first.before && cellsOf(merge(changes.map(({ before }) => before))),
    expected: afterImage && cellsOf(afterImage),
    changed: differences.flatMap(({ column, how }) => (column && how === 'value' ? columnKey({ name: column }) : [])),
  };
}
