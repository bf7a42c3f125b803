// Statements about one row. Each names the values that it expects, so it does nothing once the row has moved on.
import type { Dialect } from '../../config/jdbc.ts';
import type { ColumnKind } from '../../database/driver.ts';
import { joined, name, numeral, sql, type Sql } from '../../database/sql.ts';
import type { Cells, LiveTable } from './live-table.ts';

type Entry = [column: string, text: string | null];

const numeric = new Set<ColumnKind>(['integer', 'decimal', 'float', 'double', 'year']);

export function statementsFor(table: LiveTable, key: Cells, dialect: Dialect) {
  const kindOf = (column: string) => table.columns.get(column)!.kind;
  const id = (column: string) => name(table.columns.get(column)!.name);

  function literal([column, text]: Entry): Sql {
    const kind = kindOf(column);
    if (text === null) return sql`NULL`;
    if (kind === 'bits' && /^0x[\da-f]+$/.test(text)) return numeral(String(BigInt(text)));
    if (kind === 'bytes' && text.startsWith('0x')) return sql`${Buffer.from(text.slice(2), 'hex')}`;
    return numeric.has(kind) ? numeral(text) : sql`${text}`;
  }

  function equal(entry: Entry): Sql {
    const [column, text] = entry;
    if (text === null) return sql`${id(column)} IS NULL`;
    if (kindOf(column) === 'float') return sql`ABS(${id(column)} - (${literal(entry)})) <= ABS(${id(column)}) / 100000`;
    if (kindOf(column) !== 'text' || key.has(column)) return sql`${id(column)} = ${literal(entry)}`;
    // MySQL would ignore letter case, and PostgreSQL cannot compare json.
    return dialect === 'mysql'
      ? sql`CONVERT(${id(column)} USING utf8mb4) COLLATE utf8mb4_bin = ${text}`
      : sql`CONCAT(${id(column)}) = ${text}`;
  }

  const comparable = (cells: Iterable<Entry>) => [...cells].filter(([column]) => kindOf(column) !== 'other');
  const where = (guard: Iterable<Entry>) => joined(comparable(new Map([...guard, ...key])).map(equal), ' AND ');
  return {
    set: (entry: Entry) => sql`${id(entry[0])} = ${literal(entry)}`,
    add: (column: string, amount: string) =>
      sql`${id(column)} = ${id(column)} ${amount.startsWith('-') ? sql`-` : sql`+`} ${numeral(amount.replace('-', ''))}`,
    update: (sets: Sql[], guard: Iterable<Entry>) =>
      sql`UPDATE ${table.name} SET ${joined(sets)} WHERE ${where(guard)};`,
    delete: (guard: Cells) => sql`DELETE FROM ${table.name} WHERE ${where(guard)};`,
    insert: (cells: Cells) =>
      sql`INSERT INTO ${table.name} (${joined([...cells.keys()].map(id))}) VALUES (${joined([...cells].map(literal))});`,
    /** A condition: that the row has these values or, with none, does not exist. */
    is: (cells: Iterable<Entry> | undefined) =>
      sql`${cells ? sql`` : sql`NOT `}EXISTS (SELECT 1 FROM ${table.name} WHERE ${where(cells ?? [])})`,
  };
}
