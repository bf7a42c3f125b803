import { createConnection } from 'mysql2/promise';
import type { VariedRows } from '../test/lab/seata/varied-rows.ts';
import { without } from '../test/support/scenarios.ts';

const columnOf = (field: string) => field.replace(/[A-Z]/g, (letter) => `_${letter.toLowerCase()}`);

/**
 * Adds rows to a MySQL store of Seata's, all or none, and removes those very rows when disposed of.
 * A row that is already there fails the insert, so no other row is ever changed.
 */
export async function addRows(url: string, { transactions, locks }: VariedRows): Promise<AsyncDisposable> {
  const tables: [table: string, key: string, rows: Record<string, unknown>[]][] = [
    ['global_table', 'xid', transactions.map((row) => without(row, /^branchSessionVOs$/))],
    ['branch_table', 'branchId', transactions.flatMap((row) => row.branchSessionVOs)],
    ['lock_table', 'rowKey', locks],
  ];
  async function inOneTransaction(statements: [string, unknown[]][]) {
    const connection = await createConnection(url);
    try {
      await connection.beginTransaction();
      for (const [statement, values] of statements) await connection.query(statement, values);
      await connection.commit();
    } finally {
      await connection.end();
    }
  }
  const valuesOf = (row: object) =>
    Object.entries(row).map(([field, value]) => (field.startsWith('gmt') ? new Date(value) : value));

  await inOneTransaction(
    tables.map(([table, , rows]) => [
      'INSERT INTO ?? (??) VALUES ?',
      [table, Object.keys(rows[0]).map(columnOf), rows.map(valuesOf)],
    ]),
  );
  // As a BigInt, since MySQL would compare a quoted id as a double.
  const keyOf = (key: string, value: unknown) => (key === 'branchId' ? BigInt(value as string) : value);
  return {
    [Symbol.asyncDispose]: () =>
      inOneTransaction(
        tables.map(([table, key, rows]) => [
          'DELETE FROM ?? WHERE ?? IN (?)',
          [table, columnOf(key), rows.map((row) => keyOf(key, row[key]))],
        ]),
      ),
  };
}
