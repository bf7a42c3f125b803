// Repairs through the store, on a real coordinator that has no repair API.
import { readFileSync } from 'node:fs';
import { beforeEach, expect, test } from 'vitest';
import type { ApprovalRequest } from '../../src/core/pipeline/approval.ts';
import { createStore, databaseKeys } from '../lab/seata/coordinator.ts';
import type { Row } from '../stand-ins/seata.ts';
import { core } from '../support/core.ts';
import { without } from '../support/scenarios.ts';
import { ownSeataLab } from '../support/seata-lab.ts';

const { lab, keys, run, statusOf, reset, play } = ownSeataLab();
beforeEach(reset);

function tools(more: Row = {}, whileOpen: () => unknown = () => {}, base: Row = keys) {
  const pages: ApprovalRequest[] = [];
  const settings = { ...base, ...databaseKeys('seata.store', lab.store), 'seata.store.repair': true, ...more };
  return { ...core({ lab: settings }, async (request) => (pages.push(request), await whileOpen(), true)), pages };
}
const balances = 'SELECT quantity, balance FROM stock.stock JOIN account.account USING (id) WHERE id = 1';
const locks = () => run('SELECT COUNT(*) FROM seata.lock_table');
const putBack = () => run('UPDATE stock.stock SET quantity = 98 WHERE id = 1');

test('a retry is refused while the row is dirty, fails again if forced, and finishes once the row is back', async () => {
  const [xid] = await play('dirty-write');
  const { text, pages } = tools();
  expect(await text('changeGlobalStatus', { xid })).toMatch(/^The retry would fail again \(dirty-write\)/);
  expect(await text('changeGlobalStatus', { xid, force: true })).toMatch(
    /^failed: It failed again\. Cause dirty-write/,
  );
  putBack();
  expect(await text('changeGlobalStatus', { xid })).toMatch(/^done: The rollback finished/);
  expect([run(balances), locks(), pages.length]).toEqual(['100\t1000.00', '0', 2]);
  expect(pages[1].sql).toContain(
    `UPDATE \`global_table\` SET status = 5, gmt_modified = NOW() WHERE xid = '${xid}' AND status = 12;`,
  );
});

test('status 14 is retried, with the store alone and an account that is only for repairs', async () => {
  const [xid] = await play('dirty-timeout');
  run(`INSERT INTO stock.stock VALUES (3, 'tea', 98);
    CREATE USER looker@'127.0.0.1' IDENTIFIED BY 'looker'; GRANT SELECT ON seata.* TO looker@'127.0.0.1'`);
  const reader = { 'seata.store.username': 'looker', 'seata.store.password': 'looker' };
  expect(await tools(reader).text('changeGlobalStatus', { xid })).toMatch(
    /^failed[^]*denied access[^]*The store is unchanged/,
  );
  const repairer = { ...reader, 'seata.store.repair_username': 'lab', 'seata.store.repair_password': 'lab' };
  expect(await tools(repairer, undefined, lab.evidenceSources).text('changeGlobalStatus', { xid })).toMatch(/^done/);
  expect(run('SELECT quantity FROM stock.stock WHERE id = 3')).toBe('100');
});

test('a delete through the store is a force delete, leaves the business data alone, and backs the undo records up', async () => {
  const [xid] = await play('dirty-write');
  const { text, value, pages } = tools();
  expect(await text('deleteGlobalSession', { xid })).toContain('call again with force: true');
  const { results, backup } = await value('deleteGlobalSession', { xid, force: true });
  expect(results).toMatchObject([{ outcome: 'done' }]);
  expect(pages).toMatchObject([
    {
      warning: expect.stringMatching(/^Force delete/),
      effects: { 0: expect.stringMatching(/^These 2 rows keep/) },
      checklist: { length: 2 },
    },
  ]);
  expect([run(balances), locks(), statusOf(xid)]).toEqual(['148\t960.20', '0', '']);
  const saved = JSON.parse(readFileSync(backup, 'utf8')).cases[0].undo.find(
    ({ database }: Row) => database === 'stock',
  );
  expect(Buffer.from(saved.record.base64, 'base64').toString('hex').toUpperCase()).toBe(
    run('SELECT HEX(rollback_info) FROM stock.undo_log'),
  );
});

test('once the dirty branch is deleted, a retry rolls the others back', async () => {
  const [xid] = await play('dirty-write');
  const { text } = tools();
  const branchId = run('SELECT branch_id FROM stock.undo_log');
  expect(await text('deleteBranchSession', { xid, branchId, force: true })).toMatch(/^done: The branch is removed\.\n/);
  expect(await text('changeGlobalStatus', { xid })).toMatch(/^done/);
  expect([run(balances), locks()]).toEqual(['148\t1000.00', '0']);
  await expect.poll(() => text('diagnoseTransaction', { xid })).toMatch(/^Cause undo-skipped/);
});

test("an orphan's lock is freed and can be taken again, and a living transaction's is not", async () => {
  const [[orphan], [holder]] = [await play('orphan-lock'), await play('lock-wait')];
  const { text } = tools();
  expect(await text('deleteGlobalLock', { xid: holder })).toContain('only once the coordinator has given up');
  expect(await text('deleteGlobalSession', { xid: holder, force: true })).toContain(
    'only once the coordinator has given up',
  );
  expect(await text('deleteGlobalLock', { xid: orphan, tableName: 'stock', pk: 6 })).toMatch(/^done/);
  await lab.shop.do('begin again 60000', 'at stock UPDATE stock SET quantity = 1 WHERE id = 6');
  expect(run('SELECT GROUP_CONCAT(pk ORDER BY pk) FROM seata.lock_table')).toBe('5,6');
});

test('without seata.store.repair, the refusal has SQL that does the repair by hand', async () => {
  const [xid] = await play('dirty-write');
  putBack();
  expect((await tools({ 'seata.store.repair': '' }).problem('changeGlobalStatus', { xid })).next).toContain(
    'seata.store.repair=true',
  );
  const { detail } = await core({ lab: lab.environment }).problem('changeGlobalStatus', { xid });
  expect(statusOf(xid)).toBe('12');
  run(`USE seata; ${detail}`);
  await expect.poll(() => run(balances)).toBe('100\t1000.00');
});

test('an old coordinator cannot pause, and says so', async () => {
  const [xid] = await play('tcc-cancel-fails');
  expect(await tools().text('stopGlobalSession', { xid })).toMatch(/came with Seata 2\.4[^]*cannot pause/);
});

test('a row that turns dirty while the page is open stops the repair', async () => {
  const [xid] = await play('dirty-write');
  putBack();
  const { text } = tools({}, () => run('UPDATE stock.stock SET quantity = 7 WHERE id = 1'));
  expect(await text('deleteGlobalSession', { xid, force: true })).toMatch(/^The transaction has changed/);
  expect(statusOf(xid)).toBe('12');
});

test("tables that are not this coordinator's are not changed", async () => {
  const [xid] = await play('dirty-write');
  const other = databaseKeys('seata.store', createStore(lab.databasePort, 'other'));
  run('INSERT INTO other.lock_table SELECT * FROM seata.lock_table');
  const { text } = tools(other, undefined, without(keys, /^database|logs$/));
  expect(await text('deleteGlobalSession', { xid, force: true })).toMatch(
    /^failed[^]*not as the coordinator showed it/,
  );
  expect(run('SELECT COUNT(*) FROM other.lock_table')).toBe('2');
});

test('thirty failed transactions are retried with one approval', async () => {
  const xids: string[] = [];
  for (let id = 1; id <= 30; id++) {
    const [branch, outside] = ['at', 'sql'].map(
      (how) => `${how} stock UPDATE stock SET quantity = quantity - 2 WHERE id = ${id}`,
    );
    xids.push(await lab.shop.do('begin bulk 60000', branch, outside, 'rollback'));
  }
  run('UPDATE stock.stock SET quantity = 98 WHERE id < 30');
  const { text, pages } = tools();
  expect(await text('changeGlobalStatus', { xids })).toMatch(/^30 transactions: 1 not-sent, 29 done/);
  expect([run('SELECT COUNT(*) FROM stock.stock WHERE quantity <> 100'), locks(), pages.length]).toEqual(['1', '1', 1]);
});
