// PostgreSQL as the coordinator's store and as a business database, with an application in another zone than ours.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { psql, startPostgresql } from '../lab/postgresql.ts';
import { temporaryFolder } from '../lab/processes.ts';
import { createStore, databaseKeys, startCoordinator } from '../lab/seata/coordinator.ts';
import { startShop } from '../lab/seata/shop.ts';
import { seataAt, type Row } from '../stand-ins/seata.ts';
import { core, fileOwner } from '../support/core.ts';
import { causesIn } from '../support/scenarios.ts';

const owner = fileOwner();
let port: number;
let shop: Awaited<ReturnType<typeof startShop>>;
let api: Row;
let keys: Row;
const run = (statements: string, database = 'stock') => psql(port, database, statements);

beforeAll(async () => {
  const folder = temporaryFolder(owner);
  port = await startPostgresql(owner);
  const store = createStore(port, 'seata', 'postgresql');
  run('CREATE DATABASE stock', 'postgres');
  run(readFileSync('test/lab/seata/sql/shop-postgresql.sql', 'utf8'));
  const inShanghai = { 'user.timezone': 'Asia/Shanghai' };
  const { address } = await startCoordinator(folder, owner, { store, properties: inShanghai });
  const properties = {
    ...inShanghai,
    'lab.jdbc': `jdbc:postgresql://127.0.0.1:${port}/%s`,
    'client.undo.logTable': 'seata_undo',
  };
  shop = await startShop(folder, owner, { rpc: address.rpc, databasePort: inject('lab').databasePort, properties });
  api = seataAt(address);
  keys = {
    ...databaseKeys('seata.store', store),
    ...databaseKeys('database.stock', { ...store, database: 'stock' }),
    'database.stock.undo_table': 'seata_undo',
    'database.stock.sql': true,
    'seata.logs': join(folder, 'logs'),
    'application.order-service.logs': shop.log,
    timezone: 'Asia/Shanghai',
  };
});

const repairer = () => core({ lab: { ...api, ...keys, 'seata.store.repair': true } }, async () => true);

async function mend(xid: string): Promise<void> {
  const [{ steps, savedAs }] = (await core({ lab: keys }).value('analyzeUndoLog', { xid })).sql;
  const parts: string[] = savedAs
    ? readFileSync(savedAs, 'utf8')
        .split(/^-- Step .*$/m)
        .slice(1)
    : Object.values<string[]>(steps).map((lines) => lines.join('\n'));
  run(parts[0]);
  expect(await repairer().text('changeGlobalStatus', { xid })).toMatch(/^done/);
  run(parts[1]);
  expect(new Set(run(parts[2]).split('\n'))).toEqual(new Set(['t']));
}

test('a dirty write is diagnosed from the store, with the undo table named or not, and its SQL mends it', async () => {
  const xid = await shop.do(
    'begin createOrder 60000',
    'at stock UPDATE stock SET quantity = quantity - 2 WHERE id = 1 ; UPDATE "OrderLine" SET quantity = 5',
    'sql stock UPDATE stock SET quantity = quantity + 50 WHERE id = 1',
    'rollback',
  );
  for (const table of ['seata_undo', '']) {
    const diagnosis = await core({ lab: { ...keys, 'database.stock.undo_table': table } }).value(
      'diagnoseTransaction',
      { xid },
    );
    expect(diagnosis).toMatchObject({
      notChecked: [],
      findings: [{ cause: 'dirty-write', rows: [{ live: { quantity: '148' } }] }],
    });
  }
  const { value } = core({ lab: keys });
  expect((await value('healthCheck')).clusters[0].stuck).toMatchObject([
    { cause: 'dirty-write', count: 1, lockCount: 3 },
  ]);
  for (const [tool, input] of [
    ['queryGlobalLock', { timeStart: '2020-01-01' }],
    ['getAbnormalSessions', {}],
  ] as const) {
    const timeless = (text: string) => text.replace(/\|\d+s\|/, '');
    expect(timeless(await core({ lab: keys }).text(tool, input))).toBe(
      timeless(await core({ lab: api }).text(tool, input)),
    );
  }
  await mend(xid);
  expect(run('SELECT quantity FROM stock WHERE id = 1; SELECT SUM(quantity) FROM "OrderLine"')).toBe('150\n3');
});

test('every column type compares as the client compares it, and is written back exactly', async () => {
  const everything = 'SELECT * FROM all_types';
  const original = run(everything);
  const columns = run(
    "SELECT column_name FROM information_schema.columns WHERE table_name = 'all_types' AND column_name <> 'id'",
  ).split('\n');
  const touch = `at stock UPDATE all_types SET ${columns.map((name) => `${name} = ${name === 'c_int' ? 8 : name}`).join()}`;
  const { value } = core({ lab: keys });

  const clean = await shop.do('begin types 60000', touch);
  const [branch] = (await value('analyzeUndoLog', { xid: clean })).branches;
  expect(branch).toMatchObject({
    dirty: false,
    rows: [{ after: { c_tiny: '0.0000000000', c_instant: '2024-02-29 13:14:15.123456+08:00' } }],
  });
  await shop.do('rollback');
  expect(run(everything)).toBe(original);

  const outside = `UPDATE all_types SET c_bool = FALSE, c_smallint = 1, c_numeric = 0.5, c_tiny = 1e-9, c_real = 1.2, c_double = 1e300,
    c_char = 'b', c_text = '<''>', c_uuid = gen_random_uuid(), c_jsonb = '[]', c_date = '2024-03-01', c_time = '01:02:03',
    c_timestamp = c_timestamp + '8 hours', c_instant = c_instant + '1 microsecond', c_bytea = '', c_null = ''`;
  const xid = await shop.do('begin types 60000', touch);
  run(outside);
  const changed = run('UPDATE all_types SET c_int = 7 RETURNING *; UPDATE all_types SET c_int = 8');
  await shop.do('rollback');
  const [{ rows }] = (await value('analyzeUndoLog', { xid })).branches;
  expect(rows[0].differences.map(({ column }: Row) => column).toSorted()).toEqual(
    columns.filter((name) => name !== 'c_int').toSorted(),
  );
  await mend(xid);
  expect(run(everything)).toBe(changed);
});

test('a lock wait and an orphan are found, and the orphan is freed', async () => {
  const [holder, waiter] = await shop.playAll('lock-wait');
  const { value } = core({ lab: keys });
  expect((await value('diagnoseTransaction', { xid: waiter })).findings).toMatchObject([
    { cause: 'lock-wait', xid: holder },
  ]);
  run(`DELETE FROM global_table WHERE xid = '${holder}'`, 'seata');
  expect(causesIn(await value('diagnoseTransaction', { table: 'stock', pk: 5 }))).toEqual(['orphan-lock', 'lock-wait']);
  expect(await repairer().text('deleteGlobalLock', { xid: holder })).toMatch(/^done/);
});

test('runSql reads within its limits, and the transaction stops a write that a view hides', async () => {
  const { value, problem } = core({ lab: { ...keys, timeout: 1000 } });
  expect(await value('runSql', { sql: 'SELECT id, name FROM stock ORDER BY id', maxRows: 1 })).toMatchObject({
    rows: [{ id: '1', name: '绿茶 1' }],
    more: true,
  });
  run("CREATE VIEW sneaky AS SELECT nextval('undo_log_id_seq'); CREATE VIEW slow AS SELECT pg_sleep(20)::text");
  expect((await problem('runSql', { sql: 'SELECT * FROM sneaky' })).detail).toContain('read-only transaction');
  expect((await problem('runSql', { sql: 'SELECT * FROM slow' })).cause).toContain('stopped the query after 1000 ms');
  expect(
    await core({ lab: { ...keys, 'database.stock.password': 'wrong' } }).problem('runSql', { sql: 'SELECT 1' }),
  ).toMatchObject({ kind: 'login' });
});

test('a cancellation stops a runSql query on the server', async () => {
  run('CREATE VIEW endless AS SELECT pg_sleep(500)::text');
  const running = () => run("SELECT COUNT(*) FROM pg_stat_activity WHERE query = 'SELECT * FROM endless'").trim();
  const cancel = new AbortController();
  const { outcome } = core({ lab: { ...keys, timeout: 600_000 } });
  const call = outcome('runSql', { sql: 'SELECT * FROM endless' }, { signal: cancel.signal });
  await expect.poll(running).toBe('1');
  cancel.abort();
  expect(await call).toMatchObject({ problem: { kind: 'cancelled' } });
  await expect.poll(running).toBe('0');
});
