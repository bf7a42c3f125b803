import { expect, test } from 'vitest';
import { httpServer } from '../stand-ins/listen.ts';
import {
  generatedStore,
  recorded,
  recordedStore,
  seataAt,
  standInCoordinator,
  standInNamingServer,
} from '../stand-ins/seata.ts';
import { core, testOwner } from '../support/core.ts';

async function twoFileNodes() {
  const owner = testOwner();
  const nodes = [
    await standInCoordinator(owner, recordedStore('file')),
    await standInCoordinator(owner, generatedStore('file', 2)),
  ];
  return { owner, nodes, naming: await standInNamingServer(owner, { default: { nodes } }) };
}

test('the recorded replies of a NamingServer give its clusters, groups and nodes', async () => {
  const replies = recorded('naming-and-login').filter(
    ({ via, response }) => via === 'namingserver' && response.status === 200,
  );
  const server = await httpServer(testOwner(), ({ pathname, search }) => [
    200,
    replies.find(({ request }) => request.path === pathname + search)!.response.body,
  ]);
  expect((await core({ test: seataAt(server) }).value('getTCNameSpaces')).clusters).toMatchObject([
    {
      namespace: 'public',
      cluster: 'default',
      vGroups: ['default_tx_group'],
      nodes: [{ url: 'http://127.0.0.2:8091', version: '2.6.0-SNAPSHOT' }, { url: 'http://127.0.0.2:8093' }],
    },
  ]);
});

test('a coordinator of 2.4 or later needs no login, and is asked only for queries', async () => {
  const coordinator = await standInCoordinator(testOwner(), recordedStore('db'));
  const { value } = core({ test: { 'seata.url': `127.0.0.1:${coordinator.port}/index.html#/transaction/list` } });
  expect((await value('getTCNameSpaces')).clusters[0].nodes).toMatchObject([{ version: '2.4+' }]);
  await value('getAbnormalSessions');
  const paths = new Set(coordinator.requests.map(({ url }) => url.pathname));
  expect(paths).toEqual(new Set(['/naming/v1/health', '/api/v1/console/globalSession/query']));
});

test('behind a NamingServer, every node with a store of its own is read, and none is given the token', async () => {
  const { nodes, naming } = await twoFileNodes();
  const { value } = core({ test: seataAt(naming) });
  for (let round = 0; round < 3; round++) {
    expect(await value('queryGlobalSession')).toMatchObject({ total: 5, incomplete: [] });
    expect(await value('queryGlobalLock')).toMatchObject({ total: 6, incomplete: [] });
  }
  expect(new Set(nodes.flatMap(({ requests }) => requests.map(({ authorization }) => authorization)))).toEqual(
    new Set([undefined]),
  );
});

test('nodes that share a database are read through the NamingServer alone', async () => {
  const owner = testOwner();
  const store = recordedStore('db');
  const nodes = [await standInCoordinator(owner, store), await standInCoordinator(owner, store)];
  const naming = await standInNamingServer(owner, { default: { nodes } });
  expect(await core({ test: seataAt(naming) }).value('queryGlobalSession')).toMatchObject({ total: 3, incomplete: [] });
  expect(nodes.flatMap(({ requests }) => requests)).toEqual([]);
  expect(await core({ test: seataAt(...nodes) }).value('queryGlobalSession')).toMatchObject({
    total: 3,
    incomplete: [],
  });
});

test('a dead node of a cluster that shares a database costs no rows', async () => {
  const owner = testOwner();
  const store = recordedStore('db');
  const [dead, alive] = [await standInCoordinator(owner, store), await standInCoordinator(owner, store)];
  dead.stop();
  const naming = await standInNamingServer(owner, { default: { nodes: [{ ...dead, dead: true }, alive] } });
  const { value } = core({ test: seataAt(naming) });
  for (let round = 0; round < 3; round++)
    expect(await value('queryGlobalLock')).toMatchObject({ total: 4, incomplete: [] });
});

test('a node that the NamingServer lists twice is one node', async () => {
  const owner = testOwner();
  const node = await standInCoordinator(owner, recordedStore('file'));
  const naming = await standInNamingServer(owner, { default: { nodes: [node, node] } });
  expect(await core({ test: seataAt(naming) }).text('getTCNameSpaces')).toMatch(/^1 cluster with 1 node\./);
});

test('a node that is down makes the answer incomplete, and is read again once it is back', async () => {
  const { owner, nodes } = await twoFileNodes();
  const { text, value, problem } = core({ test: seataAt(...nodes) });
  await value('queryGlobalSession');
  nodes[1].stop();
  expect(await text('queryGlobalSession')).toMatch(
    /^At least 3 transactions.*\nINCOMPLETE: A node was not read.*Cannot reach/,
  );
  expect(await text('getTCNameSpaces')).toMatch(/^1 cluster with 2 nodes, 1 down/);
  const onLostNode = { xid: nodes[1].store.locks[0].xid, branchId: nodes[1].store.locks[0].branchId };
  expect((await problem('checkGlobalLock', onLostNode)).cause).toMatch(/^Cannot tell/);

  await standInCoordinator(owner, nodes[1].store, nodes[1].port);
  expect(await value('queryGlobalSession')).toMatchObject({ total: 5, incomplete: [] });
});

test('with only the NamingServer in reach, one node of several is shown as incomplete', async () => {
  const { nodes, naming } = await twoFileNodes();
  for (const node of nodes) node.stop();
  const found = await core({ test: seataAt(naming) }).value('queryGlobalSession');
  expect(found.total).toBeGreaterThan(0);
  expect(found.incomplete).toHaveLength(2);
});

test('with several clusters, a call names one by cluster or by vGroup', async () => {
  const owner = testOwner();
  const naming = await standInNamingServer(owner, {
    orders: { vGroups: ['order_group'], nodes: [await standInCoordinator(owner, recordedStore('db'))] },
    points: { nodes: [await standInCoordinator(owner, generatedStore('db', 1))] },
    idle: { nodes: [] },
  });
  const { value, problem } = core({ test: seataAt(naming) });
  const ask = (nameSpaceDetail: object) => value('queryGlobalSession', { nameSpaceDetail });
  expect(await ask({ namespace: 'public', cluster: '', vGroup: 'order_group' })).toMatchObject({
    cluster: 'public/orders',
    total: 3,
  });
  expect(await ask({ cluster: 'points' })).toMatchObject({ cluster: 'public/points', total: 1 });
  for (const cluster of ['points', 'public/points']) {
    expect(await value('queryGlobalLock', { cluster })).toMatchObject({ cluster: 'public/points', total: 1 });
    expect(await problem('diagnoseTransaction', { xid: '7', cluster: `${cluster}x` })).toMatchObject({
      kind: 'not-found',
    });
  }
  expect(await problem('queryGlobalLock', { cluster: 'points', nameSpaceDetail: { cluster: 'orders' } })).toMatchObject(
    {
      cause: 'The cluster is not named clearly.',
    },
  );
  expect((await problem('queryGlobalSession')).next).toContain(
    'public/orders (order_group), public/points, public/idle',
  );
  expect(await problem('queryGlobalSession', { nameSpaceDetail: { namespace: 'dev' } })).toMatchObject({
    kind: 'not-found',
  });
  expect((await problem('queryGlobalSession', { nameSpaceDetail: { cluster: 'idle' } })).cause).toMatch(
    /knows no running coordinator/,
  );
});

test('a NamingServer that knows no coordinator says so, not "no transactions"', async () => {
  const naming = await standInNamingServer(testOwner(), {});
  expect((await core({ test: seataAt(naming) }).problem('getAbnormalSessions')).cause).toBe(
    'The NamingServer knows no coordinator.',
  );
});

test('calls that meet an expired token share one new login', async () => {
  const owner = testOwner();
  const naming = await standInNamingServer(owner, {
    default: { nodes: [await standInCoordinator(owner, recordedStore('db'))] },
  });
  const { value } = core({ test: seataAt(naming) });
  await value('queryGlobalSession');
  naming.login.token = 'Bearer second';
  const results = await Promise.all(Array.from({ length: 10 }, () => value('queryGlobalSession')));
  expect(results.map(({ total }) => total)).toEqual(Array(10).fill(3));
  expect(naming.login.count).toBe(2);
});
