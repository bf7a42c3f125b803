import { once } from 'node:events';
import { constants, createServer, type ServerHttp2Stream } from 'node:http2';
import type { AddressInfo } from 'node:net';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tcpServer } from '../../../../test/stand-ins/listen.ts';
import { core, testOwner } from '../../../../test/support/core.ts';
import { mutationsOf, runs } from '../../../../test/support/fuzz.ts';
import { HessianMap, JavaObject } from '../hessian/values.ts';
import { writeHessian } from '../hessian/writer.ts';

/** The message that Dubbo 3.3 sends for the int 1, without the name of its type. */
const one = Buffer.from('000000000d0a086865737369616e34120191', 'hex');

function answer(stream: ServerHttp2Stream, body: Buffer, trailers: Record<string, string> = { 'grpc-status': '0' }) {
  stream.respond({ ':status': 200 }, { waitForTrailers: true });
  stream.on('wantTrailers', () => stream.sendTrailers(trailers)).end(body);
}

async function provider(onStream: (stream: ServerHttp2Stream, count: number) => unknown) {
  const seen = { calls: 0, sessions: 0 };
  const server = createServer().on('session', (session) => {
    seen.sessions++;
    owner.defer(() => session.destroy());
  });
  const owner = testOwner();
  owner.defer(() => void server.close());
  server.on('stream', (stream: ServerHttp2Stream) => onStream(stream.on('error', () => {}).resume(), ++seen.calls));
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return { seen, url: `tri://127.0.0.1:${(server.address() as AddressInfo).port}/a.S` };
}

function caller(registry: string) {
  const { text } = core({ test: { registry } });
  return (more = {}) => text('dubbo_invoke', { service: 'a.S', method: 'get', ...more });
}

test.for<[string, (stream: ServerHttp2Stream) => unknown, RegExp]>([
  ['silence', () => {}, /did not answer within/],
  ['a message cut short', (stream) => answer(stream, one.subarray(0, -1)), /not one whole gRPC message/],
  ['two messages', (stream) => answer(stream, Buffer.concat([one, one])), /not one whole gRPC message/],
  ['no status', (stream) => answer(stream, one, { other: '' }), /closed the connection before it answered/],
  ['a reset', (stream) => stream.close(constants.NGHTTP2_INTERNAL_ERROR), /broke off its reply/],
  ['a lost connection', (stream) => stream.session!.destroy(), /closed the connection before it answered/],
  ['a gateway error', (stream) => stream.respond({ ':status': 502 }, { endStream: true }), /HTTP 502/],
  [
    'a status',
    (stream) => answer(stream, Buffer.alloc(0), { 'grpc-status': '12', 'grpc-message': 'no%20%E4%B8%AD%' }),
    /gRPC status 12[^]*no 中/,
  ],
  ['a huge reply', (stream) => answer(stream, Buffer.alloc(65 * 2 ** 20)), /over 64 MB/],
])('after %s, the call is not sent again and the next one works', async ([name, fault, message]) => {
  const { url, seen } = await provider((stream, count) => (count === 1 ? fault(stream) : answer(stream, one)));
  const call = caller(url);
  const failure = await call({ timeout: name === 'silence' ? 500 : 20_000 });
  expect(failure).toMatch(message);
  expect(failure).toContain('may have run');
  expect(await call()).toContain('\n1\n');
  expect(seen.calls).toBe(2);
});

test('a damaged reply is a value or a named fault of the provider, never one of ours', async () => {
  const order = new JavaObject('a.Order', ['id', 7n, 'at', new Date(0), 'notes', new HessianMap([1, ['中', null]])]);
  const total = new JavaObject('java.math.BigDecimal', ['value', '19.90']);
  const value = writeHessian([[order, total, Buffer.from('xy')]]);
  const message = Buffer.concat([one.subarray(5, -2), Buffer.of(value.length), value]);
  let body: Buffer;
  const { url } = await provider((stream) => answer(stream, body));
  const { outcome } = core({ test: { registry: url } });
  async function kindOf(sent: Buffer) {
    body = Buffer.concat([Buffer.of(0, 0, 0, 0, sent.length), sent]);
    const result = await outcome('dubbo_invoke', { service: 'a.S', method: 'get' });
    return result.ok ? result.text('model') : result.problem.kind;
  }
  expect(await kindOf(message)).toContain('19.90');
  await fc.assert(
    fc.asyncProperty(mutationsOf(message), async (sent) => {
      expect(await kindOf(sent)).toMatch(/<data>|^bad-reply$/);
    }),
    runs(200),
  );
});

test('before Dubbo 3.2 an exception is a printed trace, and before 3.1.2 a name loses its case', async () => {
  const trace = encodeURIComponent('a.Refused: no\n\tat a.Impl.get(Impl.java:1)\n\tat org.apache.d');
  const { url } = await provider((stream) =>
    answer(stream, Buffer.alloc(0), { 'grpc-status': '2', 'grpc-message': trace }),
  );
  const call = caller(`${url}?release=3.0.15`);
  expect(await call({ attachments: { tenant: 7 } })).toMatch(
    /^The call threw.*\n.*\na.Refused: no\nat a.Impl.get\(Impl.java:1\)\n</,
  );
  expect(await call({ attachments: { tenantId: 7 } })).toContain('cannot carry the attachment tenantId');
});

test('calls share a connection, and a provider that does not speak HTTP/2 is passed over with nothing sent', async () => {
  const { url, seen } = await provider((stream) => answer(stream, one));
  const other = await tcpServer(testOwner(), (socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'));
  const call = caller(`tri://127.0.0.1:${other.port}/a.S,${url}`);
  expect(await Promise.all([call(), call(), call()])).toEqual(Array(3).fill(expect.stringContaining('\n1\n')));
  expect(seen).toEqual({ calls: 3, sessions: 1 });
  expect(await call({ provider: `127.0.0.1:${other.port}` })).toContain('Nothing was sent');
});

test.for([
  { 'a b': '1' },
  { a: 'x\r\ny: z' },
  { a: ' x' },
  { 'grpc-timeout': '1' },
  { 'a-bin': 'x' },
  { a: '1', A: '2' },
  { ':path': '/' },
])('the attachments %j are refused', async (attachments) => {
  const { url, seen } = await provider((stream) => answer(stream, one));
  expect(await caller(url)({ attachments })).toContain('Triple cannot carry the attachment');
  expect(seen.calls).toBe(0);
});
