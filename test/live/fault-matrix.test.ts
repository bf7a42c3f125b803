// Each server under each fault, on a new and on a used connection. Every case has a proxy and an environment of its own.
import pLimit from 'p-limit';
import { beforeAll, describe, expect, inject, test, vi } from 'vitest';
import { psql, startPostgresql } from '../lab/postgresql.ts';
import { createStore, databaseKeys } from '../lab/seata/coordinator.ts';
import { faultProxy, type Fault, type FaultProxy } from '../stand-ins/fault-proxy.ts';
import { recordedStore, seataAt, standInCoordinator, standInNamingServer, type Row } from '../stand-ins/seata.ts';
import { fileOwner, type Environments } from '../support/core.ts';
import { expectError, expectMarked, expectRight, longLivedTxLens, providerPorts } from '../support/faults.ts';

const { environment, coordinator, store, databasePort, xids } = inject('lab');
const TIMEOUT = 3000;
const service = 'lab.OrderService:2.0.0';
// Most of a case is waiting for a deadline.
vi.setConfig({ maxConcurrency: 14 });

const late = /within \d+ ms|\(timeout\)/;
const brokenOff = /closed the connection|broke off its reply|ZooKeeper.*ECONNRESET|ECONNRESET\). Nothing was sent/;
const causes = {
  killed: /ECONNREFUSED/,
  frozen: late,
  trickling: late,
  stalled: late,
  cut: brokenOff,
  reset: brokenOff,
} satisfies Partial<Record<Fault, RegExp>>;

const targets = { coordinator: coordinator.url, mariadb: databasePort, zookeeper: environment.registry } as Row;
let fileNodes: { url: string }[];
let dbNodes: { url: string }[];

interface Subject {
  target: string;
  keys: (proxy: FaultProxy) => Row;
  call: [tool: string, input?: Row];
  /** The call that opens the connection, where the same one would be answered from a cache. */
  warmUp?: Subject['call'];
  right: RegExp | string;
  underFault?: typeof expectError;
}

const mariadb = (key: string, { port }: { port: number }, database: string) =>
  databaseKeys(key, { port, database, dialect: 'mysql' });
const postgresql = (key: string, { port }: FaultProxy) =>
  databaseKeys(key, { port, database: 'seata', dialect: 'postgresql' });
const provider = (protocol: string): Subject => ({
  target: protocol,
  keys: ({ address }) => ({ registry: `${protocol}://${address}/lab.OrderService?version=2.0.0` }),
  call: ['dubbo_invoke', { service, method: 'getOrigin' }],
  right: 'shop 2.0.0',
});
const dirty: Subject['call'] = ['queryGlobalSession', { xid: xids.dirty }];
const failedOne = /1 transaction[^]*RollbackFailed/;
const notHealthy = expectMarked(/^\S+ (Unknown|Needs attention)[^]*INCOMPLETE/);
const unknownCause = expectMarked(/^\S+ Cause unknown[^]*INCOMPLETE/);

const subjects: Record<string, Subject> = {
  'a coordinator': { target: 'coordinator', keys: seataAt, call: dirty, right: failedOne },
  'a NamingServer': {
    target: 'namingServer',
    keys: seataAt,
    call: ['queryGlobalSession'],
    right: /3 transactions[^]*RollbackFailed/,
  },
  'one of three coordinators on a db store': {
    target: 'dbNode',
    keys: (proxy) => seataAt(proxy, ...dbNodes),
    call: ['queryGlobalSession'],
    right: /3 transactions/,
    underFault: expectMarked(/At least 3 transactions[^]*INCOMPLETE/),
  },
  'one of three coordinators with file stores': {
    target: 'fileNode',
    keys: (proxy) => seataAt(proxy, ...fileNodes),
    call: ['queryGlobalSession'],
    right: /3 transactions/,
    underFault: expectMarked(/At least 2 transactions[^]*INCOMPLETE/),
  },
  'a coordinator whose store stands in': {
    target: 'coordinator',
    keys: (proxy) => ({ ...seataAt(proxy), ...databaseKeys('seata.store', store) }),
    call: dirty,
    right: /^(?!.*tables)[^]*RollbackFailed/,
    underFault: expectMarked(/1 transaction.*Read from the store's tables[^]*RollbackFailed/),
  },
  'the coordinator of a running transaction with locks, in a diagnosis': {
    target: 'coordinator',
    keys: (proxy) => ({ ...seataAt(proxy), ...mariadb('database.stock', store, 'stock') }),
    call: ['diagnoseTransaction', { xid: xids.running }],
    right: /^\S+ Cause healthy/,
    underFault: unknownCause,
  },
  'a MariaDB store': {
    target: 'mariadb',
    keys: (proxy) => mariadb('seata.store', proxy, 'seata'),
    call: dirty,
    right: failedOne,
  },
  'a PostgreSQL store': {
    target: 'postgresql',
    keys: (proxy) => postgresql('seata.store', proxy),
    call: ['queryGlobalLock'],
    right: /1 lock[^]*stock/,
  },
  'MariaDB, in a diagnosis': {
    target: 'mariadb',
    keys: (proxy) => ({ ...seataAt(coordinator), ...mariadb('database.stock', proxy, 'stock') }),
    call: ['diagnoseTransaction', { xid: xids.running }],
    right: /^\S+ Cause healthy/,
    underFault: unknownCause,
  },
  'PostgreSQL, in a health check with nothing stuck': {
    target: 'postgresql',
    keys: (proxy) => ({ ...seataAt({ url: targets.idleNode }), ...postgresql('database.stock', proxy) }),
    call: ['healthCheck'],
    right: /^\S+ Healthy/,
    underFault: notHealthy,
  },
  ZooKeeper: {
    target: 'zookeeper',
    keys: ({ address }) => ({ registry: `zookeeper://${address}` }),
    warmUp: ['dubbo_get_service_detail', { service: 'lab.VaultService' }],
    call: ['dubbo_invoke', { service, method: 'getOrigin' }],
    right: 'shop 2.0.0',
  },
  'a dubbo:// provider': provider('dubbo'),
  'a Triple provider': provider('tri'),
};

const faults = Object.keys(causes) as (keyof typeof causes)[];
const connections = ['new', 'used'];
const others = ['lagging', 'forgotten', 'every step'];
const envOf = (...parts: string[]) => parts.join(' ').replace(/\W+/g, '-');
const proxies = new Map<string, FaultProxy>();
/** Calls that must succeed take turns: a dozen logins at once would outlast the timeout on a busy machine. */
const inTurn = pLimit(1);
const owner = fileOwner();
let mcp: Awaited<ReturnType<typeof longLivedTxLens>>;

beforeAll(async () => {
  const rows = recordedStore('file').transactions;
  const nodeWith = (...transactions: Row[]) => standInCoordinator(owner, { kind: 'file', transactions, locks: [] });
  const [node, ...peers] = await Promise.all([1, 2, 3].map(() => standInCoordinator(owner, recordedStore('db'))));
  const [fileNode, ...rest] = await Promise.all(rows.map((row) => nodeWith(row)));
  [fileNodes, dbNodes] = [rest, peers];
  Object.assign(targets, await providerPorts(service), {
    fileNode: fileNode.url,
    idleNode: (await nodeWith()).url,
    dbNode: node.url,
    namingServer: (await standInNamingServer(owner, { default: { nodes: [node] } })).url,
    postgresql: await startPostgresql(owner),
  });
  createStore(targets.postgresql, 'seata', 'postgresql');
  psql(targets.postgresql, 'seata', "INSERT INTO lock_table VALUES ('k', 'a:1:2', 2, 3, 'db', 'stock', '1', 0, now())");

  const environments: Environments = {};
  const variants = [...faults.flatMap((fault) => connections.map((kind) => `${fault} ${kind}`)), ...others];
  for (const [name, { target, keys }] of Object.entries(subjects)) {
    for (const env of variants.map((variant) => envOf(name, variant))) {
      proxies.set(env, await faultProxy(owner, targets[target]));
      environments[env] = { ...keys(proxies.get(env)!), timeout: TIMEOUT };
    }
  }
  mcp = await longLivedTxLens(owner, environments);
});

describe.for(Object.entries(subjects))('%s', ([name, subject]) => {
  const { call, warmUp = call, right, underFault = expectError } = subject;
  function setUp(...variant: string[]) {
    const env = envOf(name, ...variant);
    return { proxy: proxies.get(env)!, ask: ([tool, input] = call) => mcp.call(tool, { ...input, env }) };
  }

  test('that lags gives the right answer', async () => {
    const { proxy, ask } = setUp('lagging');
    await proxy.set('lagging');
    // This is also the first use of a driver and of the server's own code, which can outlast the short timeout.
    await vi.waitFor(async () => expectRight(await ask(), right), 30_000);
  });

  test.concurrent.for(faults.flatMap((fault) => connections.map((kind) => [fault, kind] as const)))(
    '%s, on a %s connection, is reported, and the next call is right',
    async ([fault, connection]) => {
      const { proxy, ask } = setUp(fault, connection);
      if (connection === 'used') expectRight(await inTurn(ask, warmUp), subject.warmUp ? /lab\./ : right);
      await proxy.set(fault);
      const cause =
        fault === 'killed' && connection === 'used' ? new RegExp(`ECONNREFUSED|${brokenOff.source}`) : causes[fault];
      underFault(await ask(), proxy.address, cause);
      await proxy.set('none');
      expectRight(await inTurn(ask), right);
    },
  );

  test.concurrent('whose open connections all fall silent costs one call', async () => {
    const { proxy, ask } = setUp('forgotten');
    await inTurn(() => Promise.all(Array.from({ length: 4 }, () => ask(warmUp))));
    proxy.forget();
    underFault(await ask(), proxy.address, late);
    expectRight(await inTurn(ask), right);
  });

  test.concurrent('cut off at any step of its replies is reported, or the answer is right', async () => {
    const { proxy, ask } = setUp('every step');
    const replies: string[] = [];
    for (let spare = 0; spare < 12; spare++) {
      await proxy.set('killed');
      await proxy.set('cut', spare);
      const reply = await inTurn(ask);
      replies.push(reply.text);
      if (!brokenOff.test(reply.text)) expectRight(reply, right);
      else if (subject.underFault) underFault(reply, proxy.address, brokenOff);
      else expectMarked(/\nNext: |INCOMPLETE/)(reply, proxy.address, brokenOff);
    }
    expect(replies[0]).toMatch(brokenOff);
  });
});
