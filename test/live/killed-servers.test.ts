// Real signals, to servers of this file's own. One TxLens lives through them all.
import { execFileSync } from 'node:child_process';
import { beforeAll, expect, test, vi } from 'vitest';
import { startProvider, startZooKeeper } from '../lab/dubbo/providers.ts';
import { sql, startMariaDb } from '../lab/mariadb.ts';
import { psql, startPostgresql } from '../lab/postgresql.ts';
import { serverNamed, temporaryFolder, type Server } from '../lab/processes.ts';
import { createStore, databaseKeys, startCoordinator } from '../lab/seata/coordinator.ts';
import { seataAt, type Row } from '../stand-ins/seata.ts';
import { fileOwner } from '../support/core.ts';
import { expectError, expectMarked, expectRight, longLivedTxLens, providerPorts } from '../support/faults.ts';

const owner = fileOwner();
const servers: Record<string, { server: Server; address: string }> = {};
let mcp: Awaited<ReturnType<typeof longLivedTxLens>>;

const xid = '127.0.0.2:1:7';
const heldLock = (now: string) => `
  INSERT INTO global_table VALUES ('${xid}', 7, 1, 'app', 'group', 'order', 3600000, ${Date.now()}, NULL, ${now}, ${now});
  INSERT INTO lock_table VALUES ('k', '${xid}', 7, 8, 'db', 'stock', '1', 0, ${now}, ${now})`;

beforeAll(async () => {
  const folder = temporaryFolder(owner);
  const at = (port: number, name: string) => ({ server: serverNamed(name), address: `127.0.0.1:${port}` });
  const store = createStore(await startMariaDb(folder, owner, ['--innodb-flush-log-at-trx-commit=1']), 'seata');
  sql(store.port, `USE seata; ${heldLock('NOW()')}`);
  const otherStore = createStore(await startPostgresql(owner), 'seata', 'postgresql');
  psql(otherStore.port, 'seata', heldLock('now()'));
  const { registry, port } = await startZooKeeper(folder, owner);
  const [node] = await Promise.all([
    startCoordinator(folder, owner, { store }),
    startProvider(folder, owner, { application: 'shop-legacy', registry }),
  ]);
  const ports = await providerPorts('lab.OrderService', registry);
  Object.assign(servers, {
    coordinator: { server: node.server, address: node.address.url },
    MariaDB: at(store.port, 'MariaDB'),
    PostgreSQL: at(otherStore.port, 'PostgreSQL'),
    ZooKeeper: at(port, 'ZooKeeper'),
    provider: at(ports.dubbo, 'shop-legacy'),
  });
  const environments: Record<string, Row> = {
    coordinator: seataAt(node.address),
    MariaDB: databaseKeys('seata.store', store),
    PostgreSQL: databaseKeys('seata.store', otherStore),
    ZooKeeper: { registry },
    provider: { registry },
  };
  for (const keys of Object.values(environments)) keys.timeout = 1500;
  mcp = await longLivedTxLens(owner, environments);
});

/** Each of PostgreSQL's sessions leads a process group of its own. */
function signalAll({ child }: Server, signal: NodeJS.Signals): void {
  const children = execFileSync('ps', ['-A', '-o', 'ppid=,pid='], { encoding: 'utf8' })
    .split('\n')
    .map((line) => line.trim().split(/\s+/).map(Number))
    .flatMap(([parent, pid]) => (parent === child.pid ? pid : []));
  for (const pid of [child.pid!, ...children]) process.kill(pid, signal);
}

/** A server that has just started or woken may need a moment. */
const soon = (check: () => Promise<void>) => vi.waitFor(check, { timeout: 60_000, interval: 200 });

let searches = 0;
const locks = (env: string) => mcp.call('queryGlobalLock', { env });
const oneLock = /\] 1 lock[^]*stock/;

test.for([
  ['coordinator', locks, oneLock],
  ['MariaDB', locks, oneLock],
  ['PostgreSQL', locks, oneLock],
  [
    'provider',
    (env) => mcp.call('dubbo_invoke', { service: 'lab.OrderService', method: 'getOrigin', env }),
    /shop-legacy/,
  ],
  // A new name each time, as a known one is answered from the cache.
  [
    'ZooKeeper',
    (env) => mcp.call('dubbo_get_service_detail', { service: `a.S${searches++}`, env }),
    /has no service a.S\d+.\n/,
  ],
] satisfies [string, typeof locks, RegExp][])(
  '%s: frozen, woken, killed and started again',
  async ([name, ask, right]) => {
    const { server, address } = servers[name];
    const recovers = () => soon(async () => expect((await ask(name)).text).toMatch(right));
    await recovers();

    signalAll(server, 'SIGSTOP');
    const whileFrozen = await ask(name).finally(() => signalAll(server, 'SIGCONT'));
    expectError(whileFrozen, address, /within 1500 ms/);
    await recovers();

    signalAll(server, 'SIGKILL');
    await server[Symbol.asyncDispose]();
    await soon(async () => expectError(await ask(name), address, /ECONNREFUSED/));
    await server.restart();
    await recovers();
  },
);

test('a coordinator whose database is dead gives no empty list, no "healthy" and no orphan', async () => {
  const [env, { address }] = ['coordinator', servers.coordinator];
  await soon(async () => expectRight(await mcp.call('healthCheck', { env }), 'Healthy'));
  await servers.MariaDB.server[Symbol.asyncDispose]();
  const [listed, health, diagnosis] = await Promise.all([
    locks(env),
    mcp.call('healthCheck', { env }),
    mcp.call('diagnoseTransaction', { xid, env }),
  ]);
  const cause = /within 1500 ms|HTTP 500|reported error/;
  expectError(listed, address, cause);
  expectMarked(/\] (Unknown|http:)/)(health, address, cause);
  expectMarked(/\] (Cause unknown|http:)/)(diagnosis, address, cause);
  await servers.MariaDB.server.restart();
  await soon(async () => expectRight(await locks(env), oneLock));
});
