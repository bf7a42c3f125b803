import { beforeAll, expect, inject, test } from 'vitest';
import { sql } from '../lab/mariadb.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { tcpServer } from '../stand-ins/listen.ts';
import { core, testOwner } from '../support/core.ts';

const { databasePort: port, store } = inject('lab');
const keys = databaseKeys('database.crm', { ...store, database: 'crm' });
const tools = (more = {}) => core({ lab: { ...keys, 'database.crm.sql': true, ...more } });

beforeAll(() => {
  sql(
    port,
    `CREATE DATABASE crm; USE crm; CREATE TABLE member (id BIGINT PRIMARY KEY, mobile BIGINT, password TEXT, note TEXT, paid DECIMAL(8,2));
     INSERT INTO member SELECT 1694000000000087810 + seq, 13812345678, 'hunter2', IF(seq = 0, NULL, 'NULL'), 19.90 FROM seq_0_to_99999;
     CREATE SEQUENCE numbers; CREATE VIEW sneaky AS SELECT NEXTVAL(numbers) AS n; CREATE VIEW slow AS SELECT SLEEP(20) AS n FROM member;`,
  );
});

test('it is off until the user turns it on', async () => {
  expect(await core({ lab: keys }).problem('runSql', { sql: 'SELECT 1' })).toMatchObject({
    kind: 'refused',
    next: expect.stringContaining('env.lab.database.crm.sql=true'),
  });
});

test('values are exact and masked, and a cut result says so', async () => {
  expect(await tools().text('runSql', { sql: 'SELECT * FROM member ORDER BY id LIMIT 99999;', maxRows: 2 }))
    .toMatchInlineSnapshot(`
    "INCOMPLETE: the first 2 rows from crm. Narrow the query, or raise maxRows.
    <data>
    id|mobile|password|note|paid
    1694000000000087810|138****5678|******|NULL|19.90
    1694000000000087811|138****5678|******|"NULL"|19.90
    </data>"
  `);
});

test('two columns of one name both stay, and an empty result is one', async () => {
  const { value } = tools();
  expect(
    (await value('runSql', { sql: 'SELECT a.password, b.password FROM member a JOIN member b USING (id) LIMIT 1' }))
      .rows,
  ).toEqual([{ password: '******', '2:password': '******' }]);
  expect(await value('runSql', { sql: 'SELECT id FROM member WHERE id = 1' })).toMatchObject({
    columns: ['id'],
    rows: [],
    more: false,
  });
  expect((await value('runSql', { sql: 'show tables' })).rows).toHaveLength(4);
});

test('the transaction stops a write that a view hides, and the server stops a slow query', async () => {
  const { problem } = tools({ timeout: 1000 });
  expect((await problem('runSql', { sql: 'SELECT * FROM sneaky' })).detail).toContain('READ ONLY transaction');
  expect((await problem('runSql', { sql: 'SELECT * FROM slow' })).cause).toContain('stopped the query after 1000 ms');
  expect((await problem('runSql', { sql: 'SELECT nothing FROM member' })).detail).toContain("Unknown column 'nothing'");
});

test('a frozen database, a wrong login and a demand for TLS each give their cause', async () => {
  const frozen = await tcpServer(testOwner(), () => {});
  const failures = [
    { 'database.crm.url': `jdbc:mysql://127.0.0.1:${frozen.port}/crm`, timeout: 200 },
    { 'database.crm.password': 'wrong' },
    { 'database.crm.url': `${keys['database.crm.url']}?sslMode=VERIFY_IDENTITY` },
    { 'database.crm.url': 'jdbc:oracle:thin:@127.0.0.1:1521:crm' },
  ];
  const problems = await Promise.all(failures.map((change) => tools(change).problem('runSql', { sql: 'SELECT 1' })));
  expect(problems.map(({ cause }) => cause)).toEqual(
    [/within 200 ms/, /denied access/, /TLS|CERT/, /no driver for oracle/].map((form) => expect.stringMatching(form)),
  );
});

test('a connection that the server has dropped is replaced', async () => {
  const { value } = core({ lab: databaseKeys('seata.store', store) });
  const before = new Set(sql(port, 'SELECT id FROM information_schema.processlist').split('\n'));
  const { total } = await value('queryGlobalSession', { status: 12 });
  const ours = sql(port, "SELECT id FROM information_schema.processlist WHERE db = 'seata'")
    .split('\n')
    .filter((id) => !before.has(id));
  expect(ours).not.toEqual([]);
  sql(port, ours.map((id) => `KILL ${id};`).join(''));
  expect(await value('queryGlobalSession', { status: 12 })).toMatchObject({ total });
});

test('a cancellation stops the query on the server', async () => {
  const query = "SELECT COUNT(*) FROM member a JOIN member b ON a.id < b.id + 1 WHERE a.note <> '取消'";
  const running = () =>
    sql(
      port,
      "SELECT COUNT(*) FROM information_schema.processlist WHERE info LIKE 'SELECT COUNT(*) FROM member a%'",
    ).trim();
  const cancel = new AbortController();
  const call = tools({ timeout: 600_000 }).outcome('runSql', { sql: `${query};` }, { signal: cancel.signal });
  await expect.poll(running).toBe('1');
  cancel.abort();
  expect(await call).toMatchObject({ problem: { kind: 'cancelled' } });
  await expect.poll(running).toBe('0');
});
