import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { request } from 'node:http';
import type { Socket } from 'node:net';
import { ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { describe, expect, test } from 'vitest';
import { auditPath } from '../../src/core/pipeline/audit.ts';
import { MAX_SESSIONS } from '../../src/mcp/sessions.ts';
import { toProperties } from '../lab/lab.ts';
import { httpServer, tcpServer } from '../stand-ins/listen.ts';
import { generatedStore, seataAt, standInCoordinator } from '../stand-ins/seata.ts';
import { txlens } from '../support/cli.ts';
import { configFile, testOwner } from '../support/core.ts';
import { connect, serve, transports } from '../support/mcp.ts';

test.for(transports)(
  '%s: starts with no configuration, says how to add one, and announces the new tools',
  async (transport) => {
    const owner = testOwner();
    const config = configFile({});
    const { client, call } = await connect(owner, transport, config);
    const names = async () => (await client.listTools()).tools.map(({ name }) => name);
    expect(client.getInstructions()).toContain(`Add one to ${config}`);
    expect(await names()).toEqual(['dubbo_list_envs', 'dubbo_switch_env']);
    expect((await call('dubbo_list_envs')).text).toContain('env.test.seata.url=');
    expect(await call('getAbnormalSessions')).toEqual({
      isError: true,
      text: expect.stringContaining(`Add one to ${config}`),
    });

    const announced = new Promise((resolve) =>
      client.setNotificationHandler(ToolListChangedNotificationSchema, resolve),
    );
    writeFileSync(config, toProperties({ test: seataAt(await standInCoordinator(owner, generatedStore('db', 1))) }));
    await announced;
    expect(await names()).toContain('queryGlobalLock');
    expect(await names()).not.toContain('dubbo_invoke');
    expect((await call('queryGlobalLock')).text).toMatch(/^1 lock /);
  },
);

test("a switch is one client's own, env overrides it, and a new active environment ends it", async () => {
  const owner = testOwner();
  const environments = { broken: { 'seata.urll': 'x' } };
  for (const [index, name] of ['one', 'two', 'three'].entries()) {
    Object.assign(environments, { [name]: seataAt(await standInCoordinator(owner, generatedStore('db', index + 1))) });
  }
  const config = configFile(environments, 'one');
  const server = await serve(owner, config);
  const [first, second] = [await connect(owner, 'http', server), await connect(owner, 'sse', server)];
  const locks = async ({ call }: typeof first, input = {}) => (await call('queryGlobalLock', input)).text;

  await first.call('dubbo_switch_env', { env: 'two' });
  expect(await locks(first)).toMatch(/^\[two\] 2 locks/);
  expect(await locks(second)).toMatch(/^\[one\] 1 lock/);
  expect(await locks(first, { env: 'three' })).toMatch(/^\[three\] 3 locks/);
  expect(await first.call('dubbo_switch_env', { env: 'broken' })).toEqual({
    isError: true,
    text: expect.stringContaining('Did you mean seata.url?'),
  });
  expect((await first.call('dubbo_list_envs')).text).toMatch(/^4 environments; two is active/);

  writeFileSync(config, toProperties(environments, 'three'));
  expect(await locks(first)).toMatch(/^\[three\]/);
});

describe('HTTP', () => {
  const clientInfo = { name: 'raw', version: '1' };
  const initialize = {
    jsonrpc: '2.0',
    id: 1,
    method: 'initialize',
    params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo },
  };

  /** Not fetch, which will not set Host. */
  function send(url: string, headers: Record<string, string>, body = JSON.stringify(initialize)) {
    const all = { accept: 'application/json, text/event-stream', 'content-type': 'application/json', ...headers };
    const method = url.endsWith('/sse') ? 'GET' : 'POST';
    return new Promise<{ status: number; session: string }>((resolve, reject) => {
      request(url, { method, headers: all }, (response) => {
        resolve({ status: response.statusCode!, session: String(response.headers['mcp-session-id']) });
        if (method === 'GET') response.destroy();
        else response.resume();
      })
        .on('error', reject)
        .end(method === 'POST' ? body : undefined);
    });
  }

  test.for(['/mcp', '/sse'])('%s wants the token, and a loopback Host and Origin', async (path) => {
    const { origin, token } = await serve(testOwner(), configFile({}));
    const authorization = `Bearer ${token}`;
    const status = async (headers: Record<string, string>) => (await send(origin + path, headers)).status;
    expect(origin).toMatch(/^http:\/\/127\.0\.0\.1:/);
    expect(await status({ authorization })).toBe(200);
    expect(await status({ authorization, host: 'localhost:9', origin: 'http://localhost:6274' })).toBe(200);
    expect(await status({})).toBe(401);
    expect(await status({ authorization: `${authorization}x` })).toBe(401);
    expect(await status({ authorization, host: 'example.test' })).toBe(403);
    expect(await status({ authorization, host: '127.0.0.1.example.test' })).toBe(403);
    expect(await status({ authorization, origin: 'http://example.test' })).toBe(403);
    expect(await status({ authorization, origin: 'null' })).toBe(403);
  });

  test('TXLENS_TOKEN is used and not printed', async () => {
    const { origin, server } = await serve(testOwner(), configFile({}), { TXLENS_TOKEN: 'chosen-token' });
    expect((await send(`${origin}/mcp`, { authorization: 'Bearer chosen-token' })).status).toBe(200);
    expect((await send(`${origin}/messages?sessionId=x`, {})).status).toBe(401);
    expect(server.output).not.toContain('chosen-token');
  });

  test('a body that is too large or not JSON is refused, and abandoned sessions make way for new ones', async () => {
    const { origin, token } = await serve(testOwner(), configFile({}));
    const post = (body?: string, headers = {}) =>
      send(`${origin}/mcp`, { authorization: `Bearer ${token}`, ...headers }, body);
    expect((await post(`"${'x'.repeat(5 * 2 ** 20)}"`)).status).toBe(413);
    expect((await post('{')).status).toBe(400);

    const opened = [];
    for (let count = 0; count <= MAX_SESSIONS; count++) opened.push(await post());
    const ping = ({ session }: { session: string }) =>
      post('{"jsonrpc":"2.0","id":2,"method":"ping"}', { 'mcp-session-id': session });
    expect((await ping(opened[0])).status).toBe(404);
    expect((await ping(opened[1])).status).toBe(200);
    expect((await ping(opened[MAX_SESSIONS])).status).toBe(200);
  });
});

test('prompts are listed for Seata, and carry what was typed as an argument', async () => {
  const owner = testOwner();
  const config = configFile({ test: seataAt(await standInCoordinator(owner, generatedStore('db', 1))) });
  const { client } = await connect(owner, 'stdio', config);
  expect((await client.listPrompts()).prompts.map(({ name }) => name)).toEqual(['triage', 'lock-wait', 'health']);
  const textOf = async (name: string, given = {}) =>
    (await client.getPrompt({ name, arguments: given })).messages[0].content;
  expect(await textOf('lock-wait', { table: 'stock', pk: '4"2' })).toMatchObject({
    text: expect.stringContaining('diagnoseTransaction with {"table":"stock","pk":"4\\"2"}'),
  });
  expect(await textOf('triage')).toMatchObject({ text: expect.stringMatching(/^Call healthCheck/) });
  expect(await textOf('health', { env: 'test' })).toMatchObject({
    text: expect.stringMatching(/Pass {"env":"test"} to every tool\.$/),
  });
  expect((await client.listTools()).tools.map(({ name }) => name)).not.toContain('runSql');
});

test('prompt arguments complete from what is stuck and locked, and a failure is not an empty list', async () => {
  const owner = testOwner();
  const [few, many] = [generatedStore('db', 12), generatedStore('db', 150)];
  Object.assign(few.locks[0], { tableName: 'member', pk: '13812345678' });
  Object.assign(few.locks[1], { tableName: 'member', pk: '77' });
  const server = await standInCoordinator(owner, few);
  const environments = {
    test: seataAt(server),
    busy: seataAt(await standInCoordinator(owner, many)),
    gone: seataAt(await tcpServer(owner, (socket) => socket.destroy())),
  };
  const { client } = await connect(owner, 'stdio', configFile(environments, 'test'));
  async function complete(prompt: string, name: string, value: string, given = {}) {
    const ref = { type: 'ref/prompt' as const, name: prompt };
    return (await client.complete({ ref, argument: { name, value }, context: { arguments: given } })).completion;
  }

  expect(await complete('health', 'env', 'B')).toEqual({ values: ['busy'], hasMore: false });
  expect(await complete('triage', 'clue', '0011')).toEqual({ values: [few.transactions[0].xid], hasMore: false });
  const asked = server.requests.length;
  expect((await complete('triage', 'clue', '')).values).toHaveLength(12);
  expect(server.requests).toHaveLength(asked);

  expect((await complete('lock-wait', 'table', '')).values.toSorted()).toEqual(['member', few.locks[2].tableName]);
  expect(await complete('lock-wait', 'pk', '', { table: 'member' })).toEqual({ values: ['77'], hasMore: true });
  expect(await complete('triage', 'clue', '0149', { env: 'busy' })).toEqual({
    values: [many.transactions[0].xid],
    hasMore: true,
  });
  await expect(complete('triage', 'clue', '', { env: 'gone' })).rejects.toThrow('closed the connection');
  await expect(complete('health', 'pk', '')).rejects.toThrow('has no argument pk');
});

test.for(transports)(
  '%s: a cancellation ends the request in flight, and no further page is read',
  async (transport) => {
    const owner = testOwner();
    const real = await standInCoordinator(owner, generatedStore('db', 5000));
    const cancel = new AbortController();
    const held: Socket[] = [];
    const gate = await httpServer(owner, async (url, { socket }) => {
      if (url.pathname.includes('globalLock') && Number(url.searchParams.get('pageNum')) > 1) {
        held.push(socket);
        cancel.abort('The user pressed Stop.');
        await once(socket, 'close');
      }
      const reply = await fetch(real.url + url.pathname + url.search);
      return [reply.status, await reply.text()];
    });
    const { client, call } = await connect(
      owner,
      transport,
      configFile({ test: { ...seataAt(gate), timeout: 600_000 } }),
    );

    await expect(call('queryGlobalLock', { pk: '7' }, { signal: cancel.signal })).rejects.toThrow('pressed Stop');
    await expect.poll(() => held.every((socket) => socket.destroyed), { timeout: 10_000 }).toBe(true);
    await client.ping();
    expect(held.length).toBeLessThan(10);
    expect((await call('queryGlobalSession')).text).toMatch(/^5000 transactions/);
  },
);

test('a cancelled repair is logged as cancelled, whatever reason the client gives', async () => {
  const owner = testOwner();
  const store = generatedStore('db', 1);
  const config = configFile({ test: seataAt(await standInCoordinator(owner, store)) });
  const { call } = await connect(owner, 'stdio', config, { BROWSER: 'true' });
  const cancel = new AbortController();
  const options = {
    signal: cancel.signal,
    onprogress: ({ message = '' }) => message.includes('approval page') && cancel.abort('Stop.'),
  };
  await expect(call('deleteGlobalSession', { xid: store.transactions[0].xid }, options)).rejects.toThrow('Stop.');
  await expect.poll(() => readFile(auditPath(), 'utf8'), { timeout: 10_000 }).toContain('"outcome":"cancelled"');
  expect(store.repairs).toBeUndefined();
});

test('the server exits when stdin closes, with a call waiting on a frozen server and another on a person', async () => {
  const owner = testOwner();
  const store = generatedStore('db', 1);
  const reached = Promise.withResolvers<void>();
  const frozen = { ...seataAt(await tcpServer(owner, () => reached.resolve())), timeout: 600_000 };
  const config = configFile({ test: seataAt(await standInCoordinator(owner, store)), frozen });
  const calls = [
    { name: 'healthCheck', arguments: { env: 'frozen' } },
    { name: 'deleteGlobalSession', arguments: { env: 'test', xid: store.transactions[0].xid } },
  ];
  const input = calls.map((params, id) => JSON.stringify({ jsonrpc: '2.0', id, method: 'tools/call', params }));
  const ended = await txlens(['mcp', '--config', config], { input: input.join('\n'), env: { BROWSER: 'true' } });
  await reached.promise;
  expect(ended).toEqual({ code: 0, stdout: '', stderr: '' });
  expect(store.repairs).toBeUndefined();
});
