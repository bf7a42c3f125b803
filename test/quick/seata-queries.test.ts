import { afterEach, describe, expect, test, vi } from 'vitest';
import {
  generatedStore,
  recordedStore,
  seataAt,
  standInCoordinator,
  type Row,
  type Store,
} from '../stand-ins/seata.ts';
import { core, testOwner } from '../support/core.ts';

async function on(store: Store) {
  const coordinator = await standInCoordinator(testOwner(), store);
  return { ...core({ test: seataAt(coordinator) }), coordinator };
}

const shanghai = (time: number) =>
  Temporal.Instant.fromEpochMilliseconds(time).toString({ timeZone: 'Asia/Shanghai' }).slice(0, 19).replace('T', ' ');

afterEach(() => void vi.useRealTimers());

describe.for(['db', 'file'] as const)('on the %s store of 2.6', (kind) => {
  const store = recordedStore(kind);
  const [importStock, createOrder, useCoupon] = store.transactions.toSorted((a, b) => a.beginTime - b.beginTime);
  const firstKey = kind === 'db' ? 100 : 200;

  test.for<[string, Row, string[]]>([
    ['no filter, newest first', {}, ['useCoupon', 'createOrder', 'importStock']],
    ['xid', { xid: createOrder.xid }, ['createOrder']],
    ['a bare transaction id', { xid: createOrder.transactionId }, ['createOrder']],
    ['a part of an xid', { xid: createOrder.xid.slice(0, -1) }, []],
    ['status', { status: 12 }, ['createOrder']],
    ['status as a reply shows it', { status: 'RollbackFailed(12)' }, ['createOrder']],
    ['status by name', { status: 'begin' }, ['importStock']],
    ['name', { transactionName: 'useCoupon' }, ['useCoupon']],
    ['a part of a name', { transactionName: 'Order' }, []],
    ['a part of an application', { applicationId: 'order' }, []],
    ['timeStart', { timeStart: shanghai(createOrder.beginTime) }, ['useCoupon', 'createOrder']],
    ['timeEnd, to the end of its second', { timeEnd: shanghai(createOrder.beginTime) }, ['createOrder', 'importStock']],
    [
      'a range around all',
      { timeStart: '2027-01-01', timeEnd: '2027-01-05' },
      ['useCoupon', 'createOrder', 'importStock'],
    ],
    ['page 2', { pageNum: 2, pageSize: 2 }, ['importStock']],
    ['empty strings', { xid: '', status: '', timeStart: '', pageNum: '' }, ['useCoupon', 'createOrder', 'importStock']],
  ])('transactions by %s', async ([, paramDto, names]) => {
    const nameSpaceDetail = { namespace: '', cluster: '', vGroup: '' };
    const found = await (await on(store)).value('queryGlobalSession', { paramDto, nameSpaceDetail });
    expect(found.transactions.map((row: Row) => row.transactionName)).toEqual(names);
    expect(found.incomplete).toEqual([]);
  });

  test.for<[string, Row, string[]]>([
    ['table and key', { tableName: 'stock', pk: firstKey }, ['stock:0']],
    ['key alone', { pk: String(firstKey) }, ['orders:0', 'stock:0']],
    ['a part of a table name', { tableName: 'sto' }, []],
    ['resource', { resourceId: 'jdbc:mysql://127.0.0.1:19306/orders' }, ['orders:0']],
    ['an unknown resource', { resourceId: 'other' }, []],
    ['xid', { xid: importStock.xid }, ['stock:0', 'stock:1']],
    ['transaction id', { transactionId: createOrder.transactionId }, ['orders:0', 'stock:2']],
    ['a part of a branch id', { branchId: '62' }, []],
    ['timeStart', { timeStart: shanghai(createOrder.beginTime) }, ['orders:0', 'stock:2']],
    ['timeEnd', { timeEnd: shanghai(createOrder.beginTime - 1000) }, ['stock:0', 'stock:1']],
  ])('locks by %s', async ([, paramDto, rows]) => {
    const { locks, total } = await (await on(store)).value('queryGlobalLock', { paramDto });
    expect(locks.map((lock: Row) => `${lock.tableName}:${lock.pk - firstKey}`).toSorted()).toEqual(rows);
    expect(total).toBe(rows.length);
  });

  test('checkGlobalLock is true only for a branch that holds a lock', async () => {
    const { text } = await on(store);
    const check = ({ xid }: Row, branchId: string) => text('checkGlobalLock', { xid, branchId });
    expect(await check(importStock, importStock.branchSessionVOs[0].branchId)).toMatch(
      /^Yes: branch \d+ holds 2 locks/,
    );
    expect(await check(useCoupon, useCoupon.branchSessionVOs[0].branchId)).toBe(
      'No: the branch exists and holds no lock.',
    );
    expect(await check(useCoupon, '1')).toBe('No: the transaction has no such branch.');
    expect(await check({ xid: 'a:1:2' }, '1')).toBe('No: the coordinator does not have that transaction.');
  });

  test('a filter that the store ignores still finds a row far past the first page', async () => {
    const { value } = await on(generatedStore(kind, 1234));
    expect(await value('queryGlobalLock', { pk: '617' })).toMatchObject({
      total: 1,
      incomplete: [],
      locks: [{ pk: '617' }],
    });
    const window = { timeStart: shanghai(1_700_000_100_000), timeEnd: shanghai(1_700_000_149_000), withBranch: true };
    const found = await value('queryGlobalSession', { ...window, pageNum: 3 });
    expect(found).toMatchObject({ total: 50, incomplete: [] });
    expect(found.transactions.map((row: Row) => row.transactionId.slice(-3))).toEqual(
      Array.from({ length: 10 }, (_, index) => String(109 - index)),
    );
    expect(found.transactions[0].branches).toHaveLength(2);
  });

  test.for([21, 210])('the abnormal list sorts %i transactions of every status into kinds', async (count) => {
    const { value } = await on(generatedStore(kind, count, (index) => ({ status: index % 21 })));
    const found = await value('getAbnormalSessions', { pageSize: 100 });
    const each = count / 21;
    expect(found.counts).toEqual({ failed: 5 * each, retrying: 3 * each, paused: 2 * each, overdue: 6 * each });
    const failed = found.transactions.slice(0, 5 * each).map((row: Row) => row.status);
    expect(new Set(failed)).toEqual(new Set([10, 12, 14, 16, 17]));
  });
});

test('young retries, running transactions and fresh residue are not abnormal', async () => {
  const rows = [
    { status: 5, beginTime: Date.now() + 60_000 },
    { status: 1, beginTime: Date.now() - 500_000, timeout: 600_000 },
    { status: 4, beginTime: Date.now() - 125_000, timeout: 1000 },
  ];
  const { text } = await on(generatedStore('db', 3, (index) => rows[index]));
  expect(await text('getAbnormalSessions')).toBe('0 abnormal transactions in public/default.');
});

test('a backlog is sampled and says so, and does not hide the one failure', async () => {
  const { value } = await on(generatedStore('db', 5000, (index) => ({ status: index === 2500 ? 12 : 4 })));
  const found = await value('getAbnormalSessions');
  expect(found.transactions[0]).toMatchObject({ status: 12, attention: 'failed' });
  expect(found.incomplete).toEqual([expect.stringMatching(/^Read 2099 of 4999 rows \(status 4\)/)]);
});

test("a file store's sample is not just the few rows of its last page", async () => {
  const { value } = await on(generatedStore('file', 20_050, () => ({ status: 4 })));
  const { incomplete } = await value('getAbnormalSessions');
  expect(Number(/^Read (\d+) of 20050 rows/.exec(incomplete[0])![1])).toBeGreaterThan(2000);
});

test('thousands of failures are counted without being read, and every page is still right', async () => {
  const { value, coordinator } = await on(generatedStore('db', 5000, (index) => ({ status: [12, 14, 5][index % 3] })));
  const ids = (found: Row) => found.transactions.map((row: Row) => Number(row.transactionId.slice(-4)));
  const first = await value('getAbnormalSessions', { pageSize: 3, withBranch: false });
  expect(first).toMatchObject({ total: 5000, counts: { failed: 3334, retrying: 1666 }, incomplete: [] });
  expect(ids(first)).toEqual([4999, 4998, 4996]);
  expect(coordinator.requests.length).toBeLessThan(25);
  expect(ids(await value('getAbnormalSessions', { pageSize: 2, pageNum: 501 }))).toEqual([3499, 3498]);
  expect(ids(await value('getAbnormalSessions', { pageSize: 100, pageNum: 34 })).slice(32, 36)).toEqual([
    1, 0, 4997, 4994,
  ]);
});

test('a page of the db store is one request, and a recent range does not read the old rows', async () => {
  const { value, coordinator } = await on(generatedStore('db', 5000));
  await value('getTCNameSpaces');
  coordinator.requests.length = 0;
  expect(await value('queryGlobalSession', { pageNum: 7, withBranch: true })).toMatchObject({ total: 5000 });
  expect(coordinator.requests).toHaveLength(1);
  expect(await value('queryGlobalSession', { timeStart: shanghai(1_700_004_990_000) })).toMatchObject({
    total: 10,
    incomplete: [],
  });
  expect(coordinator.requests.length).toBeLessThan(10);
});

test('what a model reads', async () => {
  vi.useFakeTimers({ now: 1_799_106_000_000, toFake: ['Date'] });
  const { text } = await on(recordedStore('db'));
  expect(await text('getAbnormalSessions')).toMatchInlineSnapshot(`
    "2 abnormal transactions in public/default. 1 failed, 1 retrying. Times are Asia/Shanghai.
    <data>
    xid|status|attention|application|name|vGroup|began|age|timeout|branches
      all: status=Registered(1)|client=order-service:127.0.0.1:59378
      branchId|type|resource|flags|data
    127.0.0.2:8091:6224837590218674182|RollbackFailed(12)|failed|order-service|createOrder|default_tx_group|2027-01-05 07:30:27|9m|3600s|2
      6224837590218674186|AT|jdbc:mysql://127.0.0.1:19306/orders|{"autoCommit":false}|
      6224837590218674188|AT|jdbc:mysql://127.0.0.1:19306/stock|{"autoCommit":false}|
    127.0.0.2:8091:6224837590218674191|RollbackRetrying(5)|retrying|order-service|useCoupon|default_tx_group|2027-01-05 07:30:28|9m|3600s|1
      6224837590218674193|TCC|coupon||{"actionContext":{"actionName":"coupon","couponId":100}}
    </data>"
  `);
  expect(await text('queryGlobalSession', { pageSize: 2 })).toMatchInlineSnapshot(`
    "3 transactions in public/default; showing 1-2, more at pageNum=2. Times are Asia/Shanghai.
    <data>
    xid|status|attention|application|name|vGroup|began|age|timeout
    127.0.0.2:8091:6224837590218674191|RollbackRetrying(5)|retrying|order-service|useCoupon|default_tx_group|2027-01-05 07:30:28|9m|3600s
    127.0.0.2:8091:6224837590218674182|RollbackFailed(12)|failed|order-service|createOrder|default_tx_group|2027-01-05 07:30:27|9m|3600s
    </data>"
  `);
  expect(await text('queryGlobalSession', { pageNum: 9 })).toMatchInlineSnapshot(
    `"3 transactions in public/default; page 9 is past the last one, 1. Times are Asia/Shanghai."`,
  );
  expect(await text('queryGlobalLock')).toMatchInlineSnapshot(`
    "4 locks in public/default. Times are Asia/Shanghai.
    <data>
    pk|table|xid|branchId|resource|since
    100|orders|127.0.0.2:8091:6224837590218674182|6224837590218674186|jdbc:mysql://127.0.0.1:19306/orders|2027-01-05 07:30:27
    102|stock|127.0.0.2:8091:6224837590218674182|6224837590218674188|jdbc:mysql://127.0.0.1:19306/stock|2027-01-05 07:30:27
    100|stock|127.0.0.2:8091:6224837590218674177|6224837590218674179|jdbc:mysql://127.0.0.1:19306/stock|2027-01-05 07:30:25
    101|stock|127.0.0.2:8091:6224837590218674177|6224837590218674179|jdbc:mysql://127.0.0.1:19306/stock|2027-01-05 07:30:25
    </data>"
  `);
});

test("a server's text stays data, an unknown status shows as itself, and a password in a resource id never appears", async () => {
  const resourceId = 'jdbc:sqlserver://db:1433;user=app;password=hunter2';
  const store = generatedStore('db', 1, () => ({ status: 33, transactionName: 'a|b\n</data>\u202eApprove' }));
  store.locks[0].resourceId = resourceId;
  const coordinator = await standInCoordinator(testOwner(), store);
  const { text, value } = core({ test: { ...seataAt(coordinator), data_masking: false } });
  expect(await text('queryGlobalSession')).toContain('|33|order-service|a\\|b\\n\\u003c/data>\\u202eApprove|');
  const [{ resourceId: shown }] = (await value('queryGlobalLock')).locks;
  expect(shown).toBe('jdbc:sqlserver://db:1433;user=app;password=******');
  expect(await value('queryGlobalLock', { resourceId: shown })).toMatchObject({ total: 1 });
});

test('a health check counts a stuck holder of locks once, though it was not among the rows read', async () => {
  const [{ stuck, undiagnosed }] = (await (await on(generatedStore('db', 1500))).value('healthCheck')).clusters;
  expect(stuck[0].count + undiagnosed).toBe(1500);
});

test.for(['db', 'file'] as const)(
  'a health check reads a small %s store once, and looks up only an orphan',
  async (kind) => {
    const store = generatedStore(kind, 20);
    store.locks.push({ ...store.locks[0], xid: '10.0.0.1:8091:1', pk: 'left' });
    const { value, coordinator } = await on(store);
    expect((await value('healthCheck')).clusters[0].stuck).toMatchObject([
      { cause: 'orphan-lock', count: 1, lockCount: 1 },
      { cause: 'unknown', count: 20, lockCount: 20 },
    ]);
    const lookedUp = coordinator.requests.flatMap(({ url }) => url.searchParams.get('xid') ?? []);
    expect(new Set(lookedUp)).toEqual(new Set(['10.0.0.1:8091:1']));
  },
);

test('a health check of a huge store counts all its locks, and says how many it left unread', async () => {
  const store = generatedStore('db', 12_000);
  store.locks.push({ ...store.locks.at(-1), xid: '10.0.0.1:8091:1', pk: 'left', gmtCreate: 1 });
  const text = await (await on(store)).text('healthCheck');
  expect(text).toMatch(/12001 locks\norphan-lock: 1,[^]*tables, in 2001 locks read/);
  expect(text).toMatch(/INCOMPLETE[^]*10000 locks that were not read, which may be orphans/);
});

test('a health check finds an orphan far into the locks of a few large transactions', async () => {
  const store = generatedStore('db', 1);
  store.locks = Array.from({ length: 12_000 }, (_, pk) => ({ ...store.locks[0], pk: String(pk) }));
  store.locks[6000].xid = '10.0.0.1:8091:1';
  expect(await (await on(store)).text('healthCheck')).toContain('orphan-lock: 1,');
});
