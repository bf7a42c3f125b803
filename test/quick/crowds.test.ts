// What many calls at once share, and what they must not.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { text } from 'node:stream/consumers';
import { expect, test, vi } from 'vitest';
import { CALLS_AT_ONCE } from '../../src/core/dubbo/transport/turns.ts';
import { orUndefined } from '../../src/core/problem.ts';
import { MAX_SESSIONS } from '../../src/mcp/sessions.ts';
import { standInAdmin } from '../stand-ins/admin.ts';
import { countingForwarder } from '../stand-ins/counting.ts';
import { tcpServer } from '../stand-ins/listen.ts';
import { configFile, core, scratchFolder, testOwner } from '../support/core.ts';
import { serve } from '../support/mcp.ts';
import { begin, initialize, openSession, post, responseTo, rpc, toolCall } from '../support/raw-http.ts';

const times = <T>(count: number, work: (at: number) => T) =>
  Promise.all(Array.from({ length: count }, (_, at) => work(at)));
const until = (isSo: () => boolean) => vi.waitUntil(isSo, 20_000);

/** Its command prints the log, notes that it has, and ends once it is let go. */
function heldLog() {
  const [log, starts, gate] = ['log', 'starts', 'gate'].map((name) => join(scratchFolder(), name));
  for (const file of [log, starts]) writeFileSync(file, '');
  const command = `cat ${log}; echo $$ >> ${starts}; until [ -e ${gate} -o ! -e ${log} ]; do sleep 0.05; done`;
  return {
    keys: { 'seata.logs_command': command },
    write: (message: string) => appendFileSync(log, `2027-01-04 20:40:28.433 INFO ${message}\n`),
    started: () => readFileSync(starts, 'utf8').split('\n').filter(Boolean).map(Number),
    letGo: () => writeFileSync(gate, ''),
  };
}

test('200 searches start one command, which a cancellation does not end and which no earlier one stands in for', async () => {
  const log = heldLog();
  const tools = core({ test: log.keys });
  const search = (keyword: string) => tools.text('getServerLogFile', { keyword });
  const early = [];
  for (const count of [1, 2]) {
    early.push(search('late'));
    await until(() => log.started().length === count);
  }
  for (let at = 0; at < 200; at++) log.write(`late <${at}>`);
  const cancel = new AbortController();
  const cancelled = tools.outcome('getServerLogFile', {}, { signal: cancel.signal });
  const replies = times(200, (at) => search(`<${at}>`));
  await tools.text('dubbo_list_envs');
  cancel.abort();
  expect(await cancelled).toMatchObject({ problem: { kind: 'cancelled' } });
  log.letGo();
  for (const [at, reply] of (await replies).entries()) expect(reply).toMatch(new RegExp(`^1 matching[^]*<${at}>`));
  for (const reply of await Promise.all(early)) expect(reply).toMatch(/^0 matching/);
  expect(log.started()).toHaveLength(3);
});

test('50 lookups at dubbo-admin cost about as much as one, with its login', async () => {
  const admin = await standInAdmin(testOwner(), 'java');
  async function requestsFor(count: number) {
    const { port, load } = await countingForwarder(testOwner(), admin.port);
    const login = { admin_username: admin.account.username, admin_password: admin.account.password };
    const { value } = core({ test: { type: 'dubbo-admin', admin_url: `http://127.0.0.1:${port}`, ...login } });
    await times(count, () => value('dubbo_get_service_detail', { service: 'lab.OrderService:2.0.0' }));
    return load.requests;
  }
  expect(await requestsFor(50)).toBeLessThan(5 * (await requestsFor(1)));
});

async function silentProvider() {
  const { port } = await tcpServer(testOwner(), (socket) => socket.resume());
  const counted = await countingForwarder(testOwner(), port, 'dubbo');
  return { address: `dubbo://127.0.0.1:${counted.port}`, load: counted.load };
}

test('equal questions to a provider about itself are asked once', async () => {
  const { address, load } = await silentProvider();
  const tools = core({ test: { registry: address } });
  await times(50, () => tools.text('dubbo_list_services'));
  // A list asks for the names, and then for their details.
  expect(load.requests).toBe(2);
});

test('a Dubbo call that gets no turn says so, and is never sent', async () => {
  const { address, load } = await silentProvider();
  const { outcome } = core({ test: { registry: `${address}/a.S` } });
  const cancel = new AbortController();
  const call = (timeout: number) =>
    outcome('dubbo_invoke', { service: 'a.S', method: 'get', timeout }, { signal: cancel.signal });
  const held = times(CALLS_AT_ONCE, () => call(60_000));
  await until(() => load.requests === CALLS_AT_ONCE);
  expect((await call(100)).text('model')).toMatch(/32 other calls.*Nothing was sent/);
  cancel.abort();
  await held;
  await outcome('dubbo_invoke', { service: 'a.S', method: 'get', timeout: 500 });
  await until(() => load.requests > CALLS_AT_ONCE);
  expect(load.requests).toBe(CALLS_AT_ONCE + 1);
});

test("over HTTP, a cancelled call's response ends, a batch keeps its other replies, and hanging up cancels it", async () => {
  const log = heldLog();
  const served = await serve(testOwner(), configFile({ test: log.keys }, 'test'));
  const session = await openSession(served);
  const search = (id: number) => toolCall(id, 'getServerLogFile', {});
  const cancel = async (requestId: number) =>
    (
      await post(served, { jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId } }, session)
    ).resume();

  const abandoned = await post(served, [search(2), search(3)], session);
  await until(() => log.started().length > 0);
  abandoned.destroy();
  await until(() => !orUndefined(() => process.kill(log.started()[0], 0)));

  const alone = await post(served, search(4), session);
  await cancel(4);
  expect(await text(alone)).not.toContain('"id"');

  const batch = await post(served, [search(5), search(6)], session);
  await cancel(5);
  log.letGo();
  expect(await text(batch)).toContain('0 matching entries');
});

test('an initialize that is refused takes no session from anyone', async () => {
  const served = await serve(testOwner(), configFile({}));
  const session = await openSession(served);
  for (let count = 0; count < MAX_SESSIONS; count++) {
    const refused = begin(served, 'POST', '/mcp').setHeader('accept', 'text/html').end(JSON.stringify(initialize));
    expect((await responseTo(refused)).resume().statusCode).toBe(406);
  }
  expect((await post(served, rpc(2, 'ping'), session)).statusCode).toBe(200);
});
