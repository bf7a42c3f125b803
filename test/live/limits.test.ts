// Input far past each limit, to the built command on a small heap. Endless input that is not refused meets the timeout.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, truncateSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { createServer as createHttp2Server, type ServerHttp2Stream } from 'node:http2';
import { join } from 'node:path';
import { Readable, type Writable } from 'node:stream';
import { text } from 'node:stream/consumers';
import { gzipSync } from 'node:zlib';
import { beforeAll, expect, inject, test, vi } from 'vitest';
import { encodeFrame, HESSIAN2, OK } from '../../src/core/dubbo/transport/frames.ts';
import { MAX_CALLS } from '../../src/mcp/overload.ts';
import { MAX_SESSIONS } from '../../src/mcp/sessions.ts';
import { sql } from '../lab/mariadb.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { listen, tcpServer } from '../stand-ins/listen.ts';
import { configFile, fileOwner, scratchFolder, testOwner } from '../support/core.ts';
import { cli, connect, serve } from '../support/mcp.ts';
import { begin, initialize, openSession, post, responseTo, rpc, toolCall, type Served } from '../support/raw-http.ts';

const MB = 2 ** 20;
const smallHeap = { NODE_OPTIONS: '--max-old-space-size=256', BROWSER: 'true' };
const { environment, store, databasePort, xids } = inject('lab');
const owner = fileOwner();
const folder = scratchFolder();
let config: string;
let served: Served;
let mcp: Awaited<ReturnType<typeof connect>>;

function flood<Sink extends Writable>(sink: Sink, chunk = Buffer.alloc(MB, 'x')): Sink {
  return new Readable({
    read() {
      this.push(chunk);
    },
  }).pipe(sink.on('error', () => {}));
}

/** It takes no room on the disk. */
function zeros(path: string, size: number): string {
  writeFileSync(path, '');
  truncateSync(path, size);
  return path;
}

async function dubboProvider(answer: (socket: Writable, frameOf: (body: Buffer) => Buffer) => unknown) {
  const { port } = await tcpServer(owner, (socket) =>
    socket.on('data', (request: Buffer) =>
      answer(socket, (body) => encodeFrame({ flags: HESSIAN2, status: OK, id: request.readBigUInt64BE(4), body })),
    ),
  );
  return { registry: `dubbo://127.0.0.1:${port}/a.S` };
}
const replying = (hex: string) =>
  dubboProvider((socket, frameOf) => socket.write(frameOf(Buffer.from(`91${hex}`, 'hex'))));

function undoRow(id: number, xid: string, record: Buffer): string {
  const context = 'serializer=jackson&compressorType=GZIP';
  return `INSERT INTO undo_log VALUES (${id}, '${xid}', '${context}', x'${record.toString('hex')}', 0, NOW());`;
}

function updateOfManyRows(): Buffer {
  const field = (name: string, value: number) => ({
    name,
    keyType: name === 'id' ? 'PRIMARY_KEY' : 'NULL',
    type: 4,
    value,
  });
  const image = (value: number) => ({
    rows: Array.from({ length: 10_000 }, (_, id) => ({ fields: [field('id', id), field('n', value)] })),
  });
  return gzipSync(JSON.stringify({ sqlUndoLogs: [{ tableName: 't', beforeImage: image(1), afterImage: image(2) }] }));
}

beforeAll(async () => {
  const gigabyte = Buffer.concat(Array(1024).fill(gzipSync(Buffer.alloc(MB))));
  sql(
    databasePort,
    `CREATE OR REPLACE DATABASE limits; USE limits;
     CREATE TABLE t (id INT PRIMARY KEY, n INT) SELECT seq AS id, 3 AS n FROM seq_0_to_9999;
     CREATE VIEW wide AS SELECT REPEAT('x', ${MB}) AS a FROM t;
     CREATE TABLE undo_log (branch_id BIGINT, xid TEXT, context TEXT, rollback_info LONGBLOB, log_status INT, log_created DATETIME);
     ${undoRow(1, '1.1.1.1:1:1', gigabyte)} ${undoRow(2, xids.dirty, updateOfManyRows())}`,
  );
  const endless = await listen(
    owner,
    createServer((_, response) => void flood(response)),
  );
  const triple = createHttp2Server().on('stream', (stream: ServerHttp2Stream) => (stream.respond(), flood(stream)));
  // Each list holds the next and a reference to it.
  const doubling =
    '7a'.repeat(40) + '78' + Array.from({ length: 40 }, (_, at) => `51${(0x90 + 40 - at).toString(16)}`).join('');
  const environments = {
    lab: { ...environment, ...databaseKeys('database.d', { ...store, database: 'limits' }), 'database.d.sql': true },
    seata: { 'seata.url': endless.url },
    nacos: { registry: `nacos://127.0.0.1:${endless.port}` },
    admin: { type: 'dubbo-admin', admin_url: endless.url },
    triple: { registry: `tri://127.0.0.1:${(await listen(owner, triple)).port}/a.S` },
    dubbo: await dubboProvider((socket, frameOf) => (socket.write(frameOf(Buffer.of()).fill(0x7f, 12)), flood(socket))),
    deep: await replying('79'.repeat(MB)),
    doubling: await replying(doubling),
    countless: await replying(`57${'78'.repeat(30 * MB)}5a`),
    silent: await dubboProvider(() => {}),
    log: { 'seata.logs': zeros(join(folder, 'one-line.log'), 256 * MB) },
  };
  config = configFile(
    Object.fromEntries(Object.entries(environments).map(([name, keys]) => [name, { ...keys, timeout: 100_000 }])),
    'lab',
  );
  served = await serve(owner, config, smallHeap);
  mcp = await connect(owner, 'http', served);
});

const call = async (tool: string, input: Record<string, unknown>) => (await mcp.call(tool, input)).text;
const get = { service: 'a.S', method: 'get' };
const invoke = (env: string, more = {}) => call('dubbo_invoke', { ...get, env, ...more });
const nested = (depth: number) => '['.repeat(depth) + ']'.repeat(depth);
const send = async (message: unknown) => text(await post(served, message, await openSession(served)));

function start(args: string[], env = {}) {
  const child = spawn(process.execPath, [cli, '--config', config, ...args], {
    env: { ...process.env, ...smallHeap, ...env },
  });
  testOwner().defer(() => void child.kill('SIGKILL'));
  return child;
}

/** With stdin that never ends. */
async function command(args: string[], env = {}) {
  const child = start(args, env);
  flood(child.stdin);
  return (await Promise.all([text(child.stdout), text(child.stderr)])).join('');
}

/** Gives the first reply to more calls than may wait, and then hangs up. */
async function crowd(count: number, input: object): Promise<string> {
  await using mine = new AsyncDisposableStack();
  const client = await connect(mine, 'sse', served);
  const calls = Array.from({ length: count }, () => client.call('dubbo_invoke', { ...get, env: 'silent', ...input }));
  return (await Promise.race(calls)).text;
}

async function eventStream() {
  const stream = await responseTo(begin(served, 'GET', '/sse').end());
  await once(stream, 'readable');
  return { stream, first: String(stream.read()) };
}

test.for<[string, () => Promise<string>, RegExp]>([
  [
    'an endless body',
    async () => {
      const request = flood(begin(served, 'POST', '/mcp'));
      const closed = new Promise((resolve) => request.on('socket', (socket) => socket.on('close', resolve)));
      const refusal = await text(await responseTo(request));
      await closed;
      return refusal;
    },
    /over 4 MB/,
  ],
  [
    'an endless line',
    async () => {
      const child = start(['mcp']);
      flood(child.stdin);
      return String(await once(child.stdout, 'data'));
    },
    /over 4 MB/,
  ],
  ['a batch', () => send(Array.from({ length: 50_000 }, (_, id) => rpc(id, 'ping'))), /must not exceed 100/],
  ['nested arguments', () => invoke('silent', { args: JSON.parse(nested(500)) }), /over 64 levels/],
  [
    'a nested message',
    () => send(JSON.stringify(toolCall(2, 'dubbo_invoke', { args: 0 })).replace(':0', `:${nested(MB)}`)),
    /nested too deeply|over 64 levels/,
  ],
  ['an endless reply of Seata', () => call('queryGlobalSession', { env: 'seata' }), /over 64 MB/],
  ['an endless reply of Nacos', () => call('dubbo_list_services', { env: 'nacos' }), /over 64 MB/],
  ['an endless reply of dubbo-admin', () => call('dubbo_list_services', { env: 'admin' }), /over 64 MB/],
  ['an endless reply over dubbo://', () => invoke('dubbo'), /over 64 MB/],
  ['an endless reply over Triple', () => invoke('triple'), /over 64 MB/],
  ['a nested Dubbo reply', () => invoke('deep'), /nested over 256/],
  ['a Dubbo reply that unfolds', () => invoke('doubling'), /over 5000000 values/],
  [
    '30 million values',
    () =>
      command(['invoke', 'a.S', 'get', '--env', 'countless', '--json'], { NODE_OPTIONS: '--max-old-space-size=1024' }),
    /over 5000000 values/,
  ],
  ['a gigabyte of rows', () => call('runSql', { sql: 'SELECT a FROM wide', maxRows: 1000 }), /over 128 MB/],
  ['a packed gigabyte', () => call('analyzeUndoLog', { xid: '1.1.1.1:1:1' }), /over 64 MB/],
  ['rows to mend', () => call('analyzeUndoLog', { xid: xids.dirty }), /over 5000 rows/],
  ['pasted text', () => call('diagnoseTransaction', { text: 'x'.repeat(3 * MB) }), /200000/],
  ['a query', () => call('runSql', { sql: `SELECT 1${'+1'.repeat(MB)}` }), /100000/],
  ['an evidence file', () => call('diagnoseTransaction', { file: zeros(join(folder, 'a.json'), 1024 * MB) }), /256 MB/],
  ['a log of one line', () => call('getServerLogFile', { env: 'log', keyword: 'x' }), /0 matching entries in 1 log/],
  [
    'transactions in a repair',
    () => call('deleteGlobalSession', { xids: Array.from({ length: 100_000 }, (_, id) => `1.1.1.1:1:${id}`) }),
    /500/,
  ],
  ['approvals', () => crowd(12, { method: 'delete' }), /8 approvals are already waiting/],
  ['calls', () => crowd(MAX_CALLS + 20, {}), /500 calls are already under way/],
  [
    'clients',
    async () => {
      const busy = await serve(testOwner(), config, smallHeap);
      for (let count = 0; count < MAX_SESSIONS; count++) await responseTo(begin(busy, 'GET', '/sse').end());
      return text(await post(busy, initialize));
    },
    /200 clients are connected/,
  ],
  [
    'replies that are never read',
    async () => {
      const { stream, first } = await eventStream();
      testOwner().defer(() => void stream.destroy());
      const prompt = rpc(2, 'prompts/get', { name: 'triage', arguments: { clue: 'x'.repeat(MB) } });
      for (;;) {
        const answer = await text(await post(served, prompt, undefined, /\/messages\S+/.exec(first)![0]));
        if (answer !== 'Accepted') return answer;
      }
    },
    /16 MB of replies are unread/,
  ],
  ['stdin of call', () => command(['call', 'healthCheck', '-']), /stdin is over 16 MB/],
  ['stdin of invoke', () => command(['invoke', 'a.S', 'get', '-']), /stdin is over 16 MB/],
  ['stdin of diagnose', () => command(['diagnose', '-']), /stdin is over 16 MB/],
  ['stdin of login', () => command(['login', 'admin']), /stdin is over 16 MB/],
  ['a configuration file', () => command(['envs', '--config', zeros(join(folder, 'big'), 1024 * MB)]), /over 1 MB/],
  [
    'an audit log with 512 MB in one line',
    () => {
      mkdirSync(join(folder, 'home'));
      const file = zeros(join(folder, 'home', 'audit.jsonl'), 512 * MB);
      const entry = {
        id: 'a',
        time: '2027-01-04T00:00:00Z',
        event: 'intent',
        client: 'c',
        env: 'e',
        tool: 'newest',
        input: {},
      };
      appendFileSync(file, `\n${JSON.stringify(entry)}\n`);
      return command(['audit'], { TXLENS_HOME: join(folder, 'home') });
    },
    /newest/,
  ],
])('bounded, and the server goes on: %s', async ([, overdo, expected]) => {
  expect(await overdo()).toMatch(expected);
  expect(await call('runSql', { sql: 'SELECT 6 * 7' })).toContain('42');
});

test('a stdio client that does not read is made to wait, and loses nothing', async () => {
  const child = start(['mcp']);
  const prompt = `${JSON.stringify(rpc(2, 'prompts/get', { name: 'triage', arguments: { clue: 'x'.repeat(MB) } }))}\n`;
  let [taken, seen] = [0, -1];
  const writing = (async () => {
    for (; taken < 60; taken++) await new Promise((resolve) => child.stdin.write(prompt, resolve));
    child.stdin.end();
  })();
  await vi.waitUntil(() => taken > 10 && seen === (seen = taken), { timeout: 60_000, interval: 1000 });
  expect(taken).toBeLessThan(30);
  expect((await text(child.stdout)).trim().split('\n')).toHaveLength(60);
  await writing;
});
