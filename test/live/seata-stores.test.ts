// Coordinators of this file's own, for what the shared one cannot show.
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { sql } from '../lab/mariadb.ts';
import { createStore, startCoordinator } from '../lab/seata/coordinator.ts';
import { startShop } from '../lab/seata/shop.ts';
import { seataAt, type Row } from '../stand-ins/seata.ts';
import { core, fileOwner } from '../support/core.ts';

const { folder, databasePort } = inject('lab');
type Started = Awaited<ReturnType<typeof startCoordinator>>;

describe('two nodes with file stores', () => {
  const owner = fileOwner();
  const nodes: Started[] = [];

  beforeAll(async () => {
    for (const [index, count] of [130, 2].entries()) {
      nodes.push(await startCoordinator(folder, owner));
      const shop = await startShop(folder, owner, { rpc: nodes[index].address.rpc, databasePort });
      await shop.do(
        ...Array<string>(count).fill(`begin node${index} 3600000`),
        `at stock UPDATE stock SET quantity = 1 WHERE id = ${30 + index}`,
      );
    }
  });

  test('are both read, newest first, and the loss of one is reported', async () => {
    const { value, text } = core({ lab: seataAt(...nodes.map(({ address }) => address)) });
    const found = await value('queryGlobalSession', { pageSize: 3, withBranch: true });
    expect(found).toMatchObject({ total: 132, incomplete: [] });
    expect(found.transactions.map((row: Row) => [row.transactionName, row.branches.length])).toEqual([
      ['node1', 1],
      ['node1', 0],
      ['node0', 1],
    ]);
    expect(await value('queryGlobalLock', { timeStart: '2020-01-01' })).toMatchObject({
      locks: [{ pk: expect.any(String) }, {}],
      total: 2,
    });
    expect(await value('queryGlobalLock', { pk: 30 })).toMatchObject({ total: 1 });

    await nodes[1].server[Symbol.asyncDispose]();
    expect(await text('queryGlobalLock')).toMatch(/^At least 1 lock .*\nINCOMPLETE: A node was not read/);
  });
});

describe('a db store with 2,500 rows, whose logins last four seconds', () => {
  const owner = fileOwner();
  let settings: Record<string, unknown>;

  beforeAll(async () => {
    const store = createStore(databasePort, 'bulk');
    sql(
      databasePort,
      `USE bulk;
       INSERT INTO global_table SELECT CONCAT('127.0.0.2:1:', seq), seq, IF(seq = 7, 14, 12), 'app', 'group', 'order', 60000,
         1700000000000 + seq * 100, NULL, FROM_UNIXTIME(1700000000 + seq DIV 10), NOW() FROM seq_1_to_2500;
       INSERT INTO lock_table SELECT transaction_id, xid, transaction_id, transaction_id, 'db', 'stock', transaction_id, 0,
         gmt_create, NOW() FROM global_table`,
    );
    const properties = { 'seata.security.tokenValidityInMilliseconds': 4000 };
    settings = seataAt((await startCoordinator(folder, owner, { store, properties })).address);
  });

  test('is read whole where a filter needs it', async () => {
    const { value } = core({ lab: settings });
    expect(await value('getAbnormalSessions')).toMatchObject({ total: 2500, incomplete: [], counts: { failed: 2500 } });
    expect(await value('queryGlobalLock', { pk: 1234 })).toMatchObject({
      total: 1,
      incomplete: [],
      locks: [{ xid: '127.0.0.2:1:1234' }],
    });
    const second = '2023-11-15 06:13:30';
    expect(await value('queryGlobalSession', { timeStart: second, timeEnd: second })).toMatchObject({
      total: 10,
      incomplete: [],
    });
  });

  test('is logged in to again once the token has expired', async () => {
    const { value } = core({ lab: settings });
    expect((await value('getTCNameSpaces')).clusters[0].nodes).toMatchObject([{ version: '1.5-2.3' }]);
    await sleep(4100);
    expect(await value('queryGlobalSession', { status: 14 })).toMatchObject({ total: 1 });
  });

  test('rejects a wrong password', async () => {
    const { problem } = core({ lab: { ...settings, 'seata.password': 'wrong' } });
    expect(await problem('getAbnormalSessions')).toMatchObject({
      kind: 'login',
      cause: expect.stringContaining('rejected the user name or password'),
    });
  });
});
