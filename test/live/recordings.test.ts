// Real failures and undo records of other Seata releases, loaded back into a real database.
import { globSync, readFileSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { afterEach, beforeAll, describe, expect, test, vi } from 'vitest';
import { sql, startMariaDb } from '../lab/mariadb.ts';
import { temporaryFolder } from '../lab/processes.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { createShopDatabases, shopDatabases } from '../lab/seata/shop.ts';
import { seataAt, standInCoordinator, type Row } from '../stand-ins/seata.ts';
import { core, fileOwner, scratchFolder, testOwner } from '../support/core.ts';
import { causesIn, rightCauses } from '../support/scenarios.ts';

const read = (path: string) => JSON.parse(readFileSync(join(import.meta.dirname, '../recorded', path), 'utf8'));
const owner = fileOwner();
let port: number;

beforeAll(async () => {
  port = await startMariaDb(temporaryFolder(owner), owner);
});
afterEach(() => void vi.useRealTimers());

const quoted = (value: unknown) =>
  value === null ? 'NULL' : `_utf8mb4 X'${Buffer.from(`${value as string}`).toString('hex')}'`;
const keysFor = (database: string) => databaseKeys(`database.${database}`, { dialect: 'mysql', port, database });

function insertUndo(database: string, rows: Row[]): string {
  const statements = rows.map((row) => {
    const bytes = Buffer.from(
      row.rollback_info_text ?? row.rollback_info_base64,
      row.rollback_info_text ? 'utf8' : 'base64',
    );
    const created = quoted(row.log_created ?? '2027-01-04');
    return `INSERT INTO ${database}.undo_log VALUES (${row.branch_id}, '${row.xid}', '${row.context}', X'${bytes.toString('hex')}', ${row.log_status ?? 0}, ${created}, ${created});`;
  });
  return statements.join('\n');
}

describe.for(globSync('test/recorded/scenarios/*.json').map((path) => basename(path, '.json')))('%s', (combination) => {
  const recordings: Record<string, Row> = read(`scenarios/${combination}.json`);
  const all = Object.values(recordings);
  const logs = {} as Record<string, string>;

  beforeAll(() => {
    createShopDatabases(port);
    sql(port, 'ALTER TABLE stock.price MODIFY amount DECIMAL(12,4)');
    for (const { undo, live } of all) {
      for (const [database, rows] of Object.entries<Row>(undo)) {
        sql(port, rows.error ? `DROP TABLE ${database}.undo_log` : insertUndo(database, rows as Row[]));
      }
      for (const [query, rows] of Object.entries<Row[]>(live)) {
        const table = query.split(' ')[3];
        const inserts = rows.map((row) => `INSERT INTO ${table} VALUES (${Object.values(row).map(quoted).join()});`);
        sql(port, `${query.replace('SELECT *', 'DELETE')}; ${inserts.join('')}`);
      }
    }
    for (const [key, part] of [
      ['seata.logs', 'coordinatorLog'],
      ['application.order-service.logs', 'applicationLog'],
    ]) {
      logs[key] = join(scratchFolder(), 'recorded.log');
      writeFileSync(logs[key], all.flatMap((recording) => recording[part] ?? []).join('\n'));
    }
  });

  test.for(Object.keys(recordings))('%s gets its cause among all the others', async (scenario) => {
    const { xids, transactions, coordinatorLog } = recordings[scenario];
    const kind = combination.includes('-db-') ? 'db' : 'file';
    const store = {
      kind,
      transactions: all.flatMap((one) => one.transactions),
      locks: all.flatMap((one) => one.locks),
    } as const;
    const settings = { ...seataAt(await standInCoordinator(testOwner(), store)), ...logs, timezone: 'UTC' };
    const { value } = core({ lab: Object.assign(settings, ...shopDatabases.map(keysFor)) });
    vi.useFakeTimers({ toFake: ['Date'], now: Date.parse(`${coordinatorLog.at(-1).slice(0, 23)}Z`) + 3000 });

    // Coordinator 1.8.0 takes branches in the right order, and a file store keeps no finished row.
    const isHarmless =
      scenario.startsWith('lingering') || (scenario === 'same-row-twice' && combination.startsWith('tc1.8'));
    const expected = isHarmless ? [transactions.length > 0 ? 'residue' : 'healthy'] : rightCauses[scenario];
    const diagnoses = await Promise.all(xids.map((xid: string) => value('diagnoseTransaction', { xid })));
    expect(diagnoses.map((diagnosis) => causesIn(diagnosis)[0])).toEqual(expected);
  });
});

/** With no coordinator, analyzeUndoLog still compares. */
const analyzer = (keys: Row = {}) => core({ lab: { ...keysFor('orders'), timezone: 'UTC', ...keys } });

describe("the client's own verdicts", () => {
  beforeAll(() => createShopDatabases(port));

  test.for<Row>(read('undo/verdicts.json'))(
    '$name',
    async ({ branch, outside, context, verdict, rollback_info_text: text }) => {
      const [table] = /t\d+/.exec(branch)!;
      const [, xid, id] = /"xid":"([^"]+)","branchId":(\d+)/.exec(text)!;
      sql(
        port,
        `USE orders; CREATE TABLE ${table} (id INT PRIMARY KEY, n INT, s VARCHAR(20)); INSERT INTO ${table} VALUES (1, 10, 'a'), (2, 20, 'b');
       ${branch}; ${outside ?? 'DO 0'}; ${insertUndo('orders', [{ xid, branch_id: id, context, rollback_info_text: text }])}`,
      );
      const { branches } = await analyzer().value('analyzeUndoLog', { xid });
      expect(verdict['2.0.0']).toBe(verdict['2.6.0']);
      expect(branches).toMatchObject([{ dirty: verdict['2.0.0'] === 'RollbackFailed' }]);
    },
  );
});

describe('undo records of every column type', () => {
  const formats: Record<string, Row> = read('undo/formats.json');

  function load(name: string): string {
    const { statements, undo_log: rows } = formats[name];
    createShopDatabases(port);
    sql(port, `USE orders; ${statements.join(';')}; ${insertUndo('orders', rows)}`);
    return rows[0].xid;
  }

  test.for(Object.keys(formats).filter((name) => !name.startsWith('protostuff')))('%s', async (name) => {
    const { application_time_zone: timezone, rollback_with_nothing_changed: result, statements } = formats[name];
    const { branches } = await analyzer({ timezone }).value('analyzeUndoLog', { xid: load(name) });
    const dirty = result === 'RollbackFailed';
    expect(branches).toMatchObject([{ dirty, differences: dirty ? ['serializer'] : [] }]);
    if (statements.length < 5) return;

    const inserted = branches[0].rows.find((row: Row) => row.key.id === '9007199254740995');
    const timestamp6 = name.startsWith('fastjson-') ? '2024-02-29 13:14:15' : inserted.live.c_timestamp6;
    expect(inserted.after).toEqual({ ...inserted.live, c_timestamp6: timestamp6 });
    expect(inserted.after).toMatchObject({
      c_ubigint: '18446744073709551615',
      c_decimal: '12345678901234567890.1200',
      c_float: '1.1',
      c_bit8: '0xa5',
      c_varchar: '绿茶 "tea" 🍵',
      c_date: '2024-02-29',
      c_year: '2024',
      c_datetime: '2024-02-29 13:14:00',
      c_datetime6: '2024-02-29 13:14:15.123456',
      c_null: null,
    });
    expect(branches[0].rows.map((row: Row) => row.key)).toContainEqual({ order_id: '7', line_code: 'A_1' });
  });

  test.for(['jackson-client2.6.0', 'fastjson-client2.6.0', 'fastjson2-client2.6.0'])(
    'a change to any one column shows in %s',
    async (name) => {
      const xid = load(name);
      const changes =
        `c_tinyint=4 c_bool=0 c_smallint=3 c_int=1 c_uint=4294967294 c_bigint=43 c_ubigint=18446744073709551614
      c_decimal=12345678901234567890.1201 c_whole=101 c_float=1.1001 c_double=0.1000000000000001 c_bit1=0 c_bit8=164 c_char='aB'
      c_varchar='绿茶' c_text='' c_enum='paid' c_json='{}' c_date='2024-03-01' c_time='13:14:16' c_year=2025
      c_datetime='2024-02-29T13:14:01' c_datetime6='2024-02-29T13:14:15.123457' c_timestamp='2024-02-29T21:14:15'
      c_timestamp6='2024-02-29T13:14:16' c_varbinary=x'00ff11' c_blob=NULL c_null=''`.split(/\s+/);
      sql(port, `UPDATE orders.all_types SET ${changes.join()} WHERE id = 9007199254740995`);
      const { branches } = await analyzer().value('analyzeUndoLog', { xid });
      const changed = branches[0].rows[0].differences
        .filter(({ how }: Row) => how === 'value')
        .map(({ column }: Row) => column);
      expect(changed.toSorted()).toEqual(changes.map((change) => change.split('=')[0]).toSorted());
    },
  );

  test('with no timezone, a whole offset is unknown and never dirty', async () => {
    const { value } = core({ lab: keysFor('orders') });
    vi.stubEnv('TZ', 'Europe/Berlin');
    const report = await value('analyzeUndoLog', { xid: load('jackson-shanghai-client2.6.0') }).finally(() =>
      vi.unstubAllEnvs(),
    );
    expect(report.branches).toMatchObject([{ verdict: 'unknown', dirty: null, differences: ['zone'] }]);
    expect(report.notChecked).toContainEqual(expect.objectContaining({ mend: 'Set timezone.' }));
  });

  test('another serializer is reported by name', async () => {
    const text = await analyzer().text('analyzeUndoLog', { xid: load('protostuff-client2.6.0') });
    expect(text).toMatch(/INCOMPLETE[^]*written by protostuff, which TxLens cannot read[^]*not compared/);
  });

  test('a damaged or missing part is named, and the other branches are still shown', async () => {
    const xid = load('split-client2.6.0');
    const others = ['gzip', 'lz4'].map((name, at) => ({
      ...formats[`${name}-client2.6.0`].undo_log[0],
      xid,
      branch_id: at + 1,
    }));
    sql(
      port,
      `USE orders; ${insertUndo('orders', others)} DELETE FROM undo_log WHERE context LIKE 'branchId=%' LIMIT 1;
       UPDATE undo_log SET rollback_info = LEFT(rollback_info, 200) WHERE branch_id = 1`,
    );
    const { branches } = await analyzer().value('analyzeUndoLog', { xid });
    expect(branches.map(({ problem, rowCount }: Row) => problem?.cause ?? rowCount)).toEqual([
      expect.stringContaining('damaged (GZIP'),
      6,
      expect.stringContaining('damaged (subId'),
    ]);
  });

  const failures = Object.entries<Row>(read('undo/columns-that-fail-untouched.json')).flatMap(([client, columns]) =>
    Object.entries<Row>(columns).flatMap(([column, failure]) =>
      failure.undo_log ? { client, column, ...failure } : [],
    ),
  );
  test.for<Row>(failures)(
    '$client fails on an untouched $column',
    async ({ statement, result, column, undo_log: rows }) => {
      createShopDatabases(port);
      sql(
        port,
        `USE orders; UPDATE all_types SET id = ${/\d+$/.exec(statement)![0]}; ${statement}; ${insertUndo('orders', rows)}`,
      );
      const { branches } = await analyzer().value('analyzeUndoLog', { xid: rows[0].xid });
      const expected =
        result === 'RollbackFailed'
          ? { dirty: true, differences: ['serializer'] }
          : { dirty: false, unwritable: [column] };
      expect(branches).toMatchObject([expected]);
    },
  );
});
