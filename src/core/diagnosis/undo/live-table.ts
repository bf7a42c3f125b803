// The rows that a transaction's undo records name, as they are now.
import { showCell } from '../../database/cells.ts';
import type { Database } from '../../database/database.ts';
import type { Column } from '../../database/driver.ts';
import { joined, name, numeral, pathOf, sql, type Sql } from '../../database/sql.ts';
import type { Field } from './record.ts';
import { kindOfJdbcType, spell } from './spelling.ts';
import { JavaNumber } from './values.ts';

const KEYS_AT_ONCE = 500;

/** By the column's name in lower case. */
export type Cells = Map<string, string | null>;

export interface LiveTable {
  written: string;
  name: Sql;
  columns: Map<string, Column>;
  rows: Cells[];
  /** Read only where a time differs. */
  selfUpdating: Set<string>;
}

const unquoted = (field: Pick<Field, 'name'>) => field.name.replace(/^([`"])(.*)\1$/s, '$2');
export const columnKey = (field: Pick<Field, 'name'>) => unquoted(field).toLowerCase();

function keyValue(field: Field, zone: string) {
  const { value } = field;
  if (Buffer.isBuffer(value)) return value;
  const text = spell(field, typeof value === 'boolean' ? 'integer' : kindOfJdbcType(field.jdbcType), zone) ?? null;
  return value instanceof JavaNumber ? numeral(text!) : text;
}

const keyName = (field: Field) => name(unquoted(field));

function among(keys: Field[][], zone: string): Sql {
  const [first] = keys[0]!;
  if (keys.every((key) => key.length === 1)) {
    return sql`${keyName(first!)} IN (${joined(keys.map(([field]) => keyValue(field!, zone)))})`;
  }
  const equal = (field: Field) => sql`${keyName(field)} = ${keyValue(field, zone)}`;
  return joined(
    keys.map((key) => sql`(${joined(key.map(equal), ' AND ')})`),
    ' OR ',
  );
}

export async function readLiveTable(
  database: Database,
  written: string,
  images: Field[][],
  { zone, signal }: { zone: string; signal: AbortSignal },
): Promise<LiveTable> {
  const allKeys = images.map((row) => row.filter(({ isKey }) => isKey));
  const id = (key: Field[]) => JSON.stringify(key.map((field) => spell(field, 'text', zone)));
  const keys = [...new Map(allKeys.map((key) => [id(key), key])).values()];
  const table: LiveTable = {
    written,
    name: database.table(written),
    columns: new Map(),
    rows: [],
    selfUpdating: new Set(),
  };
  for (let start = 0; start < keys.length; start += KEYS_AT_ONCE) {
    // Every column, as Seata reads them: one that was dropped is then a difference, not an error.
    const wanted = among(keys.slice(start, start + KEYS_AT_ONCE), zone);
    const { columns, rows } = await database.read(sql`SELECT * FROM ${table.name} WHERE ${wanted}`, signal);
    const names = columns.map((column) => column.name.toLowerCase());
    table.columns = new Map(columns.map((column, at) => [names[at]!, column]));
    for (const cells of rows)
      table.rows.push(new Map(cells.map((cell, at) => [names[at]!, showCell(cell, columns[at]!)])));
  }
  return table;
}

/** MySQL's ON UPDATE CURRENT_TIMESTAMP columns, which Seata adds to every image of an UPDATE. */
export async function readSelfUpdating(database: Database, { written }: LiveTable, signal: AbortSignal) {
  if (database.address.dialect !== 'mysql') return new Set<string>();
  const [table, schema = database.address.database] = pathOf(written, 'mysql').reverse();
  const { rows } = await database.read(
    sql`SELECT column_name FROM information_schema.columns
      WHERE table_schema = ${schema} AND table_name = ${table!} AND extra LIKE '%on update%'`,
    signal,
  );
  return new Set(rows.map(([column]) => String(column).toLowerCase()));
}
