import { expect, inject, test, vi } from 'vitest';
import { Database } from '../../src/core/database/database.ts';
import { sql, type Sql } from '../../src/core/database/sql.ts';
import { sql as run } from '../lab/mariadb.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { core } from '../support/core.ts';

const { databasePort: port, store } = inject('lab');

function reader() {
  const { host } = core({ lab: databaseKeys('database.d', store) });
  const database = new Database(host.configuration.current().environment('lab').databases[0], 60_000);
  return async (query: Sql, signal = new AbortController().signal) =>
    String((await database.read(query, signal)).rows[0][0]);
}

test('equal queries share one answer, even if the first is cancelled, and others get their own', async () => {
  const read = reader();
  const query = (at: number) => sql`SELECT CONCAT(${String(at % 2)}, UUID())`;
  const cancel = new AbortController();
  const cancelled = read(query(0), cancel.signal).catch(() => 'cancelled');
  const answers = Promise.all(Array.from({ length: 200 }, (_, at) => read(query(at))));
  cancel.abort();
  expect(await cancelled).toBe('cancelled');
  expect([...new Set(await answers)].map((answer) => answer[0])).toEqual(['0', '1']);
});

test('a query that is already at the server does not answer for a later one', async () => {
  const read = reader();
  run(port, 'CREATE OR REPLACE DATABASE fresh; CREATE TABLE fresh.t AS SELECT 1 AS n');
  const query = sql`SELECT n, SLEEP(2) FROM fresh.t`;
  const earlier = read(query);
  const sleeping = "SELECT id FROM information_schema.processlist WHERE state = 'User sleep' AND info LIKE '%fresh.t'";
  await vi.waitUntil(() => run(port, sleeping), 30_000);
  run(port, 'UPDATE fresh.t SET n = 2');
  expect(await Promise.all([earlier, read(query)])).toEqual(['1', '2']);
});
