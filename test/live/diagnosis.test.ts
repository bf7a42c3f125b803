// Every scenario on a real coordinator: alone, then all at once.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { freePort } from '../lab/processes.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { httpServer } from '../stand-ins/listen.ts';
import type { Row } from '../stand-ins/seata.ts';
import { core, scratchFolder, testOwner } from '../support/core.ts';
import { causesIn, rightCauses, without } from '../support/scenarios.ts';
import { ownSeataLab } from '../support/seata-lab.ts';

const { lab, keys, run, reset, play } = ownSeataLab();
let tools: ReturnType<typeof core>;
beforeAll(() => void (tools = core({ lab: keys })));

const causeOf = async (input: Row, from = tools) => causesIn(await from.value('diagnoseTransaction', input))[0];

describe('alone', () => {
  test.for(Object.keys(rightCauses))('%s gets its cause', async (scenario) => {
    reset();
    const xids = await play(scenario);
    expect(await Promise.all(xids.map((xid) => causeOf({ xid })))).toEqual(rightCauses[scenario]);
  });

  test("a branch's application that is a Dubbo provider is said to be registered", async () => {
    reset();
    const [xid] = await play('rm-gone', 'shop-legacy');
    const { text } = core({ lab: { ...keys, registry: inject('lab').environment.registry } });
    expect(await text('diagnoseTransaction', { xid })).toContain('shop-legacy is registered in Dubbo');
  });

  test('a rollback that ends between the read of the undo log and the lookup is not taken for a skipped one', async () => {
    reset();
    const xid = await lab.shop.do('begin createOrder 60000', 'at stock UPDATE stock SET quantity = 1 WHERE id = 1');
    let ended = Promise.resolve();
    const slowCoordinator = await httpServer(testOwner(), async (url, { method, headers }, body) => {
      await ended;
      const reply = await fetch(keys['seata.url'] + url.pathname + url.search, {
        method,
        headers: { 'content-type': 'application/json', authorization: headers.authorization ?? '' },
        ...(body && { body }),
      });
      return [reply.status, await reply.text()];
    });
    const from = core({ lab: { ...keys, 'seata.url': slowCoordinator.url } });
    // This opens the connections, so that the next read of the undo log is done at once.
    expect(await from.text('diagnoseTransaction', { xid })).toContain('It is running');
    ended = sleep(500).then(async () => {
      await lab.shop.do('rollback');
      run('DELETE FROM seata.global_table');
    });
    expect(await causeOf({ xid }, from)).toBe('healthy');
  });
});

describe('all at once', () => {
  const xids: Record<string, string[]> = {};
  const stuck = () => xids['dirty-write'][0];
  let storeKeys: Row;

  beforeAll(async () => {
    reset();
    for (const scenario of Object.keys(rightCauses)) xids[scenario] = await play(scenario);
    storeKeys = databaseKeys('seata.store', lab.store);
  });

  async function causesFrom(environment: Row) {
    const from = core({ lab: environment });
    const entries = Object.entries(xids).map(async ([scenario, ids]) => [
      scenario,
      await Promise.all(ids.map((xid) => causeOf({ xid }, from))),
    ]);
    return Object.fromEntries(await Promise.all(entries));
  }

  test('each gets its cause from the coordinator, from the store alone, and from the store when the coordinator is down', async () => {
    const down = { ...keys, ...storeKeys, 'seata.url': `http://127.0.0.1:${await freePort()}` };
    const environments = [keys, { ...lab.evidenceSources, ...storeKeys }, down];
    expect(await Promise.all(environments.map(causesFrom))).toEqual([rightCauses, rightCauses, rightCauses]);
    expect(await core({ lab: down }).text('queryGlobalLock')).toMatch(
      /^\d+ locks .* Read from the store's tables\. Cannot reach/,
    );
    expect(await core({ lab: down }).value('healthCheck')).toMatchObject({ verdict: 'attention', nodesDown: [{}] });
  });

  test('healthCheck groups them by cause, from the coordinator and from the store alike', async () => {
    for (const environment of [keys, { ...keys, ...storeKeys }]) {
      const { clusters, hottestRows } = await core({ lab: environment }).value('healthCheck');
      expect(Object.fromEntries(clusters[0].stuck.map(({ cause, count }: Row) => [cause, count]))).toEqual({
        'dirty-write': 2,
        'false-dirty': 2,
        'rollback-order': 1,
        'undo-unreadable': 1,
        'orphan-lock': 1,
        'resource-offline': 2,
        'phase-two-failing': 2,
      });
      expect(clusters[0].finished).toMatchObject({ cause: 'residue', count: 5 });
      expect(hottestRows.map(({ row }: Row) => row).toSorted()).toEqual(['stock:5', 'stock:6']);
    }
  });

  test('with less to read, a cause is right or unknown, and the reply names the setting that would decide', async () => {
    const lesser = [without(keys, /logs$/), without(keys, /^database/), lab.environment];
    const [noLogs, noDatabases, neither] = await Promise.all(lesser.map(causesFrom));
    const wrong = (found: Row) =>
      Object.entries<string[]>(found)
        .filter(([scenario, [cause]]) => cause !== 'unknown' && cause !== rightCauses[scenario][0])
        .map(([scenario, [cause]]) => `${scenario}: ${cause}`);
    // Only a log shows that anyone waits, and only the rows show which kind of dirty it is.
    expect(wrong(noLogs)).toEqual(['lock-wait: healthy']);
    expect(wrong(noDatabases)).toEqual([
      'dirty-on-update: dirty-write',
      'dirty-scale: dirty-write',
      'same-row-twice: dirty-write',
    ]);
    expect(wrong(neither)).toEqual(['lock-wait: healthy', 'undo-log-lost: residue']);
    const scale = await core({ lab: lesser[1] }).value('diagnoseTransaction', { xid: xids['dirty-scale'][0] });
    expect(scale.findings[0].certain).toBe(false);
    expect(await core({ lab: lab.environment }).text('diagnoseTransaction', { xid: stuck() })).toMatch(
      /^Cause unknown[^]*Set database\.NAME\.url[^]*Set seata\.logs/,
    );
  });

  test('a database or log that cannot be read is named, and never makes for "healthy" or "no undo log"', async () => {
    const broken = [
      { 'database.stock.password': 'wrong' },
      { 'seata.logs': '/nowhere/*.log' },
      { 'seata.logs_command': 'echo denied >&2; exit 255' },
    ];
    for (const change of broken) {
      const { text } = core({ lab: { ...keys, ...change } });
      const replies = [xids.commit, xids['lingering-rollback'], xids['all-types']].map(([xid]) =>
        text('diagnoseTransaction', { xid }),
      );
      for (const reply of await Promise.all(replies))
        expect(reply).toMatch(/^Cause unknown[^]*INCOMPLETE[^]*(denied|no file matches)/);
    }
    const { value } = core({ lab: { ...keys, ...broken[0] } });
    expect(await value('analyzeUndoLog', { xid: stuck() })).toMatchObject({
      withoutRecord: [],
      notChecked: [{ failed: true }],
    });
    expect(causesIn(await value('diagnoseTransaction', { xid: stuck() }))).toEqual(['dirty-write']);
  });

  test('a lock is no orphan while the lookup fails, or the tables may not hold the transactions', async () => {
    run('CREATE TABLE seata.empty_table LIKE seata.global_table');
    for (const table of ['empty_table', 'no_table']) {
      const from = core({ lab: { ...storeKeys, 'seata.store.global_table': table } });
      expect(await causeOf({ xid: xids['orphan-lock'][0] }, from)).toBe('unknown');
    }
  });

  test('whatever the user has leads to the transaction', async () => {
    const branchOf = (xid: string) => run(`SELECT MIN(branch_id) FROM seata.branch_table WHERE xid = '${xid}'`);
    const [holder] = xids['lock-wait'];
    const trace = /request failed\n\S+LockWaitTimeoutException(?:.*\n){1,12}?.*lockKeys:stock:5\n/.exec(
      readFileSync(lab.shop.log, 'utf8'),
    )![0];
    const clues: [Row, string, string][] = [
      [{ xid: stuck().split(':')[2] }, stuck(), 'dirty-write'],
      [{ xid: branchOf(stuck()) }, stuck(), 'dirty-write'],
      [{ xid: branchOf(xids['tcc-cancel-fails'][0]) }, xids['tcc-cancel-fails'][0], 'phase-two-failing'],
      [{ xid: xids['late-branch'][0].split(':')[2] }, xids['late-branch'][0], 'timed-out'],
      [{ xid: xids.commit[0].split(':')[2] }, xids.commit[0], 'healthy'],
      [{ xid: `xid = ${stuck().replaceAll(':', '：')},` }, stuck(), 'dirty-write'],
      [{ table: 'stock', pk: 1 }, stuck(), 'dirty-write'],
      [{ table: '`STOCK`', pk: 5 }, holder, 'lock-wait'],
      [{ table: 'order_line', pk: '7,A_1' }, xids['all-types'][0], 'lock-wait'],
      [{ text: `Global lock on [stock:5] is holding by ${branchOf(holder)}` }, holder, 'lock-wait'],
      [{ text: trace }, holder, 'lock-wait'],
      [
        { text: `rm client is not connected. dbkey:${keys['database.shipping.url']},clientId:x` },
        xids['rm-gone'][0],
        'resource-offline',
      ],
    ];
    for (const environment of [keys, { ...lab.evidenceSources, ...storeKeys }]) {
      const { value } = core({ lab: environment });
      const found = await Promise.all(clues.map(([input]) => value('diagnoseTransaction', input)));
      expect(
        found.map(({ findings }, at) => [
          clues[at][0],
          findings.findLast((one: Row) => one.cause === findings[0].cause && one.xid === clues[at][1])?.xid,
          findings[0].cause,
        ]),
      ).toEqual(clues);
    }
    expect(await causeOf({ table: 'stock', pk: 39 })).toBe('healthy');
    expect(await tools.problem('diagnoseTransaction', { xid: '123456789012345' })).toMatchObject({ kind: 'not-found' });
  });

  test('saved evidence gives the same findings with no server', async () => {
    for (const ids of Object.values(xids)) {
      const { savedAs, findings } = await tools.value('diagnoseTransaction', { xid: ids.at(-1), save: 'masked' });
      expect((await core({}).value('diagnoseTransaction', { file: savedAs })).findings).toEqual(findings);
    }
  });

  test("a user's masked field is hidden in rows, and its SQL goes to a file, with the same cause", async () => {
    const { value } = core({ lab: { ...keys, mask_fields: 'Quantity' } });
    const { findings } = await value('diagnoseTransaction', { xid: stuck() });
    const hidden = { quantity: '******' };
    expect(findings[0]).toMatchObject({
      cause: 'dirty-write',
      rows: [{ before: hidden, after: hidden, live: hidden }],
    });
    expect((await value('analyzeUndoLog', { xid: stuck() })).sql).toEqual([
      { database: 'stock', savedAs: expect.any(String) },
    ]);
  });

  test('a commit is never offered a rollback', async () => {
    const { findings } = await tools.value('diagnoseTransaction', { xid: xids['tcc-confirm-fails'][0] });
    expect(JSON.stringify(findings[0].remedies)).not.toMatch(/roll|delete/i);
    expect(findings[0].evidence[0]).toContain('coupon 3 not found');
    expect((await tools.value('analyzeUndoLog', { xid: xids['tcc-confirm-fails'][0] })).sql).toEqual([]);
  });

  test('it works on an account that can only SELECT, while another session has the rows locked', async () => {
    run("CREATE USER reader@'127.0.0.1' IDENTIFIED BY 'reader'; GRANT SELECT ON *.* TO reader@'127.0.0.1'");
    const reader = { 'database.stock.username': 'reader', 'database.stock.password': 'reader' };
    run("XA START 'held'; UPDATE stock.stock SET name = 'held' WHERE id = 1; XA END 'held'; XA PREPARE 'held'");
    const diagnosis = await core({ lab: { ...keys, ...reader } }).value('diagnoseTransaction', { xid: stuck() });
    run("XA ROLLBACK 'held'");
    expect(diagnosis).toMatchObject({ findings: [{ cause: 'dirty-write', certain: true }], notChecked: [] });
  });

  test('names in an undo record or a lock stay names', async () => {
    const name = 'stock` WHERE 1 = 0; DROP TABLE price; -- ';
    run(
      `UPDATE stock.undo_log SET rollback_info = REPLACE(rollback_info, '"tableName":"stock"', '"tableName":"${name}"') WHERE xid = '${stuck()}'`,
    );
    expect(await tools.text('analyzeUndoLog', { xid: stuck() })).toMatch(
      /INCOMPLETE[^]*(no such table|Incorrect table name)/,
    );
    expect(await causeOf({ table: "stock' OR ''='", pk: "1' OR ''='" }, core({ lab: storeKeys }))).toBe('healthy');
    expect(run('SELECT COUNT(*) FROM stock.price')).toBe('1');
  });

  test('the queries give the same rows from the store as from the coordinator', async () => {
    const [api, store] = [core({ lab: lab.environment }), core({ lab: storeKeys })];
    const questions: [string, Row][] = [
      ['queryGlobalSession', { withBranch: true, status: 12, pageSize: 100 }],
      ['queryGlobalSession', { xid: stuck().split(':')[2] }],
      ['queryGlobalSession', { transactionName: 'CREATEORDER' }],
      ['queryGlobalSession', { transactionName: 'useCoupon', timeStart: '2020-01-01', pageSize: 1, pageNum: 2 }],
      ['queryGlobalLock', { pageSize: 100 }],
      [
        'queryGlobalLock',
        { tableName: 'STOCK', pk: '1', resourceId: keys['database.stock.url'], timeEnd: '2100-01-01' },
      ],
      ['checkGlobalLock', { xid: stuck(), branchId: '1' }],
      ['getAbnormalSessions', { pageSize: 5 }],
    ];
    const timeless = (value: unknown) =>
      JSON.stringify(value, (key, inner) => (key === 'ageSeconds' ? undefined : inner));
    for (const [tool, input] of questions) {
      const [expected, found] = await Promise.all([api.value(tool, input), store.value(tool, input)]);
      expect(JSON.parse(timeless(found))).toEqual(JSON.parse(timeless(expected)));
    }
  });

  test('healthCheck finds the one real case among 100,000 finished rows, and calls those harmless', async () => {
    const big = databaseKeys('seata.store', { ...lab.store, database: 'crowded' });
    run(`CREATE DATABASE crowded; USE crowded; CREATE TABLE global_table LIKE seata.global_table;
      CREATE TABLE branch_table AS SELECT * FROM seata.branch_table WHERE xid = '${xids['dirty-scale'][0]}';
      CREATE TABLE lock_table AS SELECT * FROM seata.lock_table WHERE xid = '${xids['dirty-scale'][0]}';
      INSERT INTO global_table SELECT CONCAT('127.0.0.2:1:', seq), seq, 2 + 2 * (seq % 2), 'app', 'group', 'order', 60000,
        (UNIX_TIMESTAMP() - seq * 6) * 1000, NULL, NOW(), NOW() FROM seq_1_to_100000;
      INSERT INTO global_table SELECT xid, transaction_id, 4, application_id, '', '', timeout, begin_time - 1e9, NULL, NOW(), NOW()
        FROM seata.global_table WHERE xid = '${xids['dirty-scale'][0]}'`);
    const text = await core({ lab: { ...lab.evidenceSources, ...big } }).text('healthCheck');
    expect(text).toMatch(
      /^Needs attention: 1 stuck[^]*false-dirty: 1[^]*backlog: 100000 finished rows, the oldest 6d\. Harmless/,
    );
  });

  test('a file that is no evidence is refused without being quoted', async () => {
    const file = join(scratchFolder(), 'other.json');
    const { savedAs } = await tools.value('diagnoseTransaction', { xid: xids.commit[0], save: true });
    const saved = readFileSync(savedAs, 'utf8');
    const contents = [
      'secret=1',
      '{"secret": 1}',
      saved.replace('"version": 1', '"version": 2'),
      saved.replace('"lookup": "', '"lookup": "secret'),
    ];
    const causes: string[] = [];
    for (const content of contents) {
      writeFileSync(file, content);
      causes.push((await tools.problem('diagnoseTransaction', { file })).cause.replace(file, 'It'));
    }
    expect(causes).toEqual([
      'It is not valid JSON.',
      'It is not an evidence file.',
      'It has format 2, from a newer TxLens.',
      'It is damaged at cases.0.lookup.',
    ]);
  });
});
