// 50 clients with 4 calls each under way, on one server. TXLENS_LOAD_SECONDS shortens it.
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import { expect, inject, test } from 'vitest';
import { CALLS_AT_ONCE } from '../../src/core/dubbo/transport/turns.ts';
import { sql } from '../lab/mariadb.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { countingForwarder } from '../stand-ins/counting.ts';
import { configFile, core, scratchFolder, testOwner } from '../support/core.ts';
import { connect, serve } from '../support/mcp.ts';
import { post, rpc } from '../support/raw-http.ts';

const SECONDS = Number(process.env.TXLENS_LOAD_SECONDS ?? 120);
const [CLIENTS, CALLS_EACH] = [50, 4];
const names = ['east', 'west', 'north'];
const { environment, store, databasePort, xids } = inject('lab');
const [orders, types] = ['lab.OrderService:2.0.0', 'lab.TypeService:3.0.0'];
const nameSpaceDetail = { cluster: process.env.TXLENS_LAB_SEATA_CLUSTER };

type Mcp = Awaited<ReturnType<typeof connect>>;
const portOf = (url: string) => Number(new URL(url).port);

/** Each environment has its own database, log and attachment, all of which hold its name. */
async function countedLab(owner: AsyncDisposableStack) {
  const direct = core({ lab: environment });
  const call = (service: string, method: string, more = {}) =>
    direct.value('dubbo_invoke', { service, method, ...more });
  const providerPort = portOf(`dubbo://${(await call(types, 'getNumbers')).provider}`);
  const servers = {
    coordinator: await countingForwarder(owner, portOf(environment['seata.url'])),
    database: await countingForwarder(owner, databasePort),
    registry: await countingForwarder(owner, portOf(environment.registry)),
    provider: await countingForwarder(owner, providerPort, 'dubbo'),
  };
  const folder = scratchFolder();
  const starts = join(folder, 'starts');
  const keysOf = (name: string) => {
    const database = `load_${name}`;
    sql(
      databasePort,
      `CREATE OR REPLACE DATABASE ${database}; CREATE TABLE ${database}.place AS SELECT '${name}' AS name`,
    );
    const log = join(folder, `${name}.log`);
    const lines = Array.from({ length: 1000 }, (_, at) => `2027-01-04 20:40:28.433 INFO <${at}> in ${name}\n`);
    writeFileSync(log, lines.join(''));
    const through = { ...store, port: servers.database.port };
    return {
      ...environment,
      'seata.url': `http://127.0.0.1:${servers.coordinator.port}`,
      registry: `zookeeper://127.0.0.1:${servers.registry.port}`,
      address_map: `127.0.0.1:${providerPort}=127.0.0.1:${servers.provider.port}`,
      timeout: 60_000,
      read_methods: 'TypeService.showLong,TypeService.sleep',
      ...databaseKeys('database.stock', { ...through, database: 'stock' }),
      ...databaseKeys('database.own', { ...through, database }),
      ...databaseKeys('seata.store', through),
      'seata.store.repair': true,
      'database.own.sql': true,
      'seata.logs_command': `echo ${name} >> ${starts}; sleep 1; cat ${log}`,
    };
  };
  const config = configFile(Object.fromEntries(names.map((name) => [name, keysOf(name)])), names[0]);
  return { servers, config, commandsStarted: () => readFileSync(starts, 'utf8').split('\n').length - 1 };
}

/** A browser that approves every page, as its script does after a click. */
function approvingBrowser(): string {
  const file = join(scratchFolder(), 'browser.mjs');
  const script = `#!${process.execPath}
    const { origin, href } = new URL(process.argv[2]);
    const [, path] = /data-answer-path="([^"]+)"/.exec(await (await fetch(href)).text());
    await fetch(origin + path + '/approve', { method: 'POST', headers: { origin } });`;
  writeFileSync(file, script, { mode: 0o755 });
  return file;
}

/** A tool, its arguments, and what only the reply to that very call holds. */
const questions: ((id: number, env: string) => [string, Record<string, unknown>, string])[] = [
  (id) => ['dubbo_invoke', { service: types, method: 'showLong', args: [id] }, `"Long:${id}"`],
  (id) => ['dubbo_invoke', { service: orders, method: 'getOrder', args: [id], fields: ['id'] }, `"id":${id}}`],
  (id, env) => ['runSql', { sql: `SELECT CONCAT(name, '-', ${id}, '.') AS found FROM place` }, `${env}-${id}.`],
  (id, env) => ['getServerLogFile', { keyword: `<${id % 1000}>` }, `<${id % 1000}> in ${env}`],
  (id) => {
    const [pk, xid] = id % 2 ? ['1', xids.dirty] : ['10', xids.running];
    return ['queryGlobalLock', { nameSpaceDetail, paramDto: { tableName: 'stock', pk } }, xid];
  },
  (id) => {
    const [xid, row] = id % 2 ? [xids.dirty, 'stock(id=1)'] : [xids.running, 'stock(id=10)'];
    return ['analyzeUndoLog', { nameSpaceDetail, xid }, row];
  },
];

test(
  'under load no reply is crossed, the servers see a bounded share of it, and nothing is left',
  { timeout: 400_000 },
  async () => {
    const owner = testOwner();
    const { servers, config, commandsStarted } = await countedLab(owner);
    const NODE_OPTIONS = `--expose-gc --require ${JSON.stringify(join(import.meta.dirname, '../support/probe.cjs'))}`;
    const served = await serve(owner, config, { NODE_OPTIONS, BROWSER: approvingBrowser() });
    let probes = 0;
    async function held(): Promise<Record<string, number>> {
      served.server.child.kill('SIGUSR2');
      return JSON.parse((await served.server.printed(new RegExp(`held ${++probes} (.*)\\n`)))[1]);
    }

    let lastId = 0;
    const done = { calls: 0, cancelled: 0, hungUp: 0, keys: 0 };
    async function ask({ call }: Mcp, env: string, kind: number, named = false): Promise<void> {
      const [tool, input, expected] = questions[kind % questions.length](++lastId, env);
      const { text, isError } = await call(tool, named ? { ...input, env } : input, { timeout: 120_000 });
      expect(text).toContain(expected);
      expect([text.slice(0, env.length + 2), isError]).toEqual([`[${env}]`, false]);
      done.calls++;
    }

    const first = await connect(owner, 'http', served);
    for (const env of names) await Promise.all(questions.map((_, kind) => ask(first, env, kind, true)));
    const before = await held();
    const registryReads = servers.registry.load.requests;

    // It is refused for the wrong target if it is known at all, so no try can change the shared lab.
    const repair = { nameSpaceDetail, xid: xids.dirty };
    async function tryKey(holder: Mcp, others: Mcp[]): Promise<void> {
      const { text } = await holder.call('confirmAndGetKey', { action: 'deleteGlobalSession', force: true, ...repair });
      expect(text).toContain('modify_key');
      const modifyKey = /"modify_key":"(\w+)"/.exec(text)![1];
      const use = async ({ call }: Mcp) =>
        (await call('deleteGlobalSession', { ...repair, xid: '1.1.1.1:1:1', modifyKey })).text;
      for (const other of others) expect(await use(other)).toContain('is not known');
      expect(await use(holder)).toContain('was for another action');
      done.keys++;
    }

    const deadline = Date.now() + SECONDS * 1000;
    const sessions = { ended: [] as string[], abandoned: [] as string[] };

    async function visit(number: number, round: number): Promise<void> {
      await using mine = new AsyncDisposableStack();
      const mcp = await connect(mine, number % 2 ? 'sse' : 'http', served);
      let env = names[0];
      async function work(lane: number): Promise<void> {
        for (let turn = 0; turn < 6 && Date.now() < deadline; turn++) {
          const isNamed = turn === lane;
          await ask(mcp, isNamed ? names[lane % names.length] : env, number + lane + turn, isNamed);
        }
      }
      // A new client has the active environment, whatever the others have switched to.
      await ask(mcp, env, 0);
      env = names[(number + round) % names.length];
      await mcp.call('dubbo_switch_env', { env });
      await Promise.all(Array.from({ length: CALLS_EACH }, (_, lane) => work(lane)));
      if (number < 2) await tryKey(mcp, [first]);

      const cancel = new AbortController();
      const slow = (signal?: AbortSignal) =>
        mcp.call('getServerLogFile', { keyword: 'in' }, { signal }).then(
          () => 0,
          () => 1,
        );
      const [cancelled, cutOff] = [slow(cancel.signal), slow()];
      // Other clients may be sharing this one's queries.
      const undo = { nameSpaceDetail, xid: xids.dirty };
      mcp.call('analyzeUndoLog', undo, { signal: cancel.signal }).catch(() => {});
      await mcp.client.ping();
      cancel.abort();
      done.cancelled = (await cancelled) + done.cancelled;

      const transport = mcp.client.transport as StreamableHTTPClientTransport;
      const session = transport.sessionId;
      const isPolite = number % 4 === 0;
      if (session) sessions[isPolite ? 'ended' : 'abandoned'].push(session);
      if (isPolite) await transport.terminateSession();
      await mcp.client.close();
      done.hungUp = (await cutOff) + done.hungUp;
    }

    /** This client stays, so only the server can end what its cancelled calls opened. */
    async function keepCancelling(): Promise<void> {
      while (Date.now() < deadline) {
        await first.call('getServerLogFile', { keyword: 'in' }, { timeout: 300 }).catch(() => done.cancelled++);
        await sleep(100);
      }
    }

    await Promise.all([
      keepCancelling(),
      ...Array.from({ length: CLIENTS }, async (_, number) => {
        for (let round = 0; Date.now() < deadline; round++) await visit(number, round);
      }),
    ]);

    // One Dubbo call for each of 200, all at once and all slow.
    const sent = servers.provider.load.requests;
    const nap = { service: types, method: 'sleep', args: [200] };
    const naps = await Promise.all(Array.from({ length: 200 }, () => first.call('dubbo_invoke', nap)));
    expect(naps.filter(({ isError }) => isError)).toEqual([]);
    expect(servers.provider.load.requests - sent).toBe(200);

    const started = commandsStarted();
    await Promise.all(Array.from({ length: 200 }, () => ask(first, names[0], 3)));
    expect(commandsStarted() - started).toBeLessThan(50);

    const loads = Object.fromEntries(Object.entries(servers).map(([name, { load }]) => [name, load]));
    console.log(JSON.stringify({ done, loads, commands: commandsStarted(), before }));
    expect(Math.min(...Object.values(done))).toBeGreaterThan(0);
    // A connection that is being closed may overlap the next.
    expect(loads.coordinator.mostInFlight).toBeLessThanOrEqual(8 * 2);
    expect(loads.database.mostInFlight).toBeLessThanOrEqual(names.length * 3 * 4);
    expect(loads.database.mostOpen).toBeLessThanOrEqual(names.length * 3 * 4 * 2);
    expect(loads.provider.mostInFlight).toBeLessThanOrEqual(names.length * CALLS_AT_ONCE);
    expect(loads.provider.mostOpen).toBeLessThanOrEqual(names.length);
    expect(loads.registry.mostOpen).toBe(names.length);
    // Only pings.
    expect(loads.registry.requests - registryReads).toBeLessThan(names.length * (SECONDS + 30));

    // Idle connections to the servers may stay, each with its timers. None to a client may, but those of `first`.
    const pooled = () => Object.values(loads).reduce((sum, { open }) => sum + open, 0);
    await expect.poll(async () => (await held()).sockets - pooled()).toBeLessThanOrEqual(2);
    const after = await held();
    console.log(
      JSON.stringify({ after, pooled: pooled(), sessions: [sessions.ended.length, sessions.abandoned.length] }),
    );
    expect(after).toMatchObject({ children: 0, pipes: before.pipes });
    expect(after.timers).toBeLessThanOrEqual(before.timers + pooled());
    expect(after.heapMb).toBeLessThan(before.heapMb + 30);

    const statusOf = async (session: string) => (await post(served, rpc(1, 'ping'), session)).resume().statusCode;
    expect(new Set(await Array.fromAsync(sessions.ended, statusOf))).toEqual(new Set([404]));
    expect(served.server.output).not.toMatch(/Warning|Error/);
  },
);
