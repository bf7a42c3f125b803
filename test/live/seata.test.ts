// These also run against any coordinator that TXLENS_LAB_SEATA_URL names, so they expect other rows beside theirs.
import { expect, inject, test } from 'vitest';
import type { Row } from '../stand-ins/seata.ts';
import { core } from '../support/core.ts';

const { environment, xids, application, databasePort } = inject('lab');
const { value, text } = core({ lab: { ...environment, timezone: 'Asia/Shanghai' } });
const nameSpaceDetail = { cluster: process.env.TXLENS_LAB_SEATA_CLUSTER };
const resource = (database: string) => `jdbc:mysql://127.0.0.1:${databasePort}/${database}`;

const inMinutes = (minutes: number) =>
  Temporal.Now.plainDateTimeISO('Asia/Shanghai').add({ minutes }).toLocaleString('sv-SE');

async function transactions(filter: object): Promise<string[]> {
  const found = await value('queryGlobalSession', {
    nameSpaceDetail,
    paramDto: { applicationId: application, ...filter },
  });
  expect(found.incomplete).toEqual([]);
  return found.transactions.map(({ xid }: Row) => xid);
}

async function locks(filter: object): Promise<string[]> {
  const found = await value('queryGlobalLock', { nameSpaceDetail, paramDto: { pageSize: 100, ...filter } });
  expect(found.incomplete).toEqual([]);
  const ours = found.locks.filter(({ xid }: Row) => Object.values(xids).includes(xid));
  return ours.map(({ tableName, pk }: Row) => `${tableName}:${pk}`).toSorted();
}

test('the address leads to running nodes', async () => {
  const { clusters } = await value('getTCNameSpaces');
  expect(clusters[0].nodes[0]).toMatchObject({ version: expect.stringMatching(/^\d/), problem: undefined });
});

test('the abnormal list has the failed rollback and, in time, the retrying one, but not the running one', async () => {
  async function attention() {
    const found = await value('getAbnormalSessions', { nameSpaceDetail, pageSize: 100 });
    const ours = found.transactions.filter(({ applicationId }: Row) => applicationId === application);
    return ours.map((row: Row) => [row.xid, row.attention, row.statusName]);
  }
  await expect.poll(attention).toEqual([
    [xids.dirty, 'failed', 'RollbackFailed'],
    [xids.retrying, 'retrying', 'RollbackRetrying'],
  ]);
});

test('a transaction comes with its branches', async () => {
  const [dirty] = (await value('queryGlobalSession', { nameSpaceDetail, xid: xids.dirty })).transactions;
  expect(dirty).toMatchObject({
    status: 12,
    transactionName: 'createOrder',
    timeoutMs: 60_000,
    beginTime: expect.stringMatching(/\+08:00$/),
  });
  expect(dirty.branches).toContainEqual(expect.objectContaining({ branchType: 'AT', resourceId: resource('stock') }));
  expect(await text('queryGlobalSession', { nameSpaceDetail, xid: xids.retrying })).toContain('"couponId":2');
});

test('each filter of transactions', async () => {
  const all = [xids.running, xids.retrying, xids.dirty];
  expect(await transactions({})).toEqual(all);
  expect(await transactions({ status: 12 })).toEqual([xids.dirty]);
  expect(await transactions({ xid: xids.running.split(':')[2] })).toEqual([xids.running]);
  expect(await transactions({ transactionName: 'useCoupon' })).toEqual([xids.retrying]);
  expect(await transactions({ transactionName: 'Coupon' })).toEqual([]);
  // Sent to 2.0.0, a timeEnd of today would hide all of today.
  expect(await transactions({ timeStart: inMinutes(-90), timeEnd: inMinutes(0) })).toEqual(all);
  expect(await transactions({ timeStart: inMinutes(1) })).toEqual([]);
  expect(await transactions({ timeEnd: inMinutes(-90) })).toEqual([]);
  const pages = await Promise.all([1, 2, 3, 4].map((pageNum) => transactions({ pageNum, pageSize: 1 })));
  expect(pages.flat().toSorted()).toEqual(all.toSorted());
});

test('each filter of locks', async () => {
  const imported = ['stock:10', 'stock:11', 'stock:12'];
  expect(await locks({ xid: xids.running })).toEqual(imported);
  expect(await locks({ transactionId: xids.running.split(':')[2] })).toEqual(imported);
  expect(await locks({ tableName: 'stock', pk: 1 })).toEqual(['stock:1']);
  expect(await locks({ tableName: 'stoc' })).toEqual([]);
  expect(await locks({ resourceId: resource('stock') })).toEqual(['stock:1', ...imported]);
  expect(await locks({ xid: xids.running, timeStart: inMinutes(-90), timeEnd: inMinutes(0) })).toEqual(imported);
  expect(await locks({ timeStart: inMinutes(1) })).toEqual([]);
});

test('checkGlobalLock tells an AT branch with locks from a TCC branch without', async () => {
  async function check(xid: string) {
    const [{ branches }] = (await value('queryGlobalSession', { nameSpaceDetail, xid })).transactions;
    return value('checkGlobalLock', { nameSpaceDetail, xid, branchId: branches[0].branchId });
  }
  expect(await check(xids.running)).toMatchObject({ locked: true, total: 3 });
  expect(await check(xids.retrying)).toMatchObject({ locked: false, reason: 'no-lock' });
});
