import type { Socket } from 'node:net';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tcpServer } from '../../../../test/stand-ins/listen.ts';
import { core, testOwner } from '../../../../test/support/core.ts';
import { mutationsOf, runs } from '../../../../test/support/fuzz.ts';
import { Connection } from './connection.ts';
import { encodeFrame, EVENT, FrameSplitter, HESSIAN2, OK, REQUEST, TWO_WAY, type Frame } from './frames.ts';

const never = new AbortController().signal;
const echo = (frame: Frame) => encodeFrame({ ...frame, flags: HESSIAN2, status: OK });

async function provider(onFrame: (frame: Frame, socket: Socket) => unknown, timeout = 300) {
  const received: Frame[] = [];
  const server = await tcpServer(testOwner(), (socket) => {
    const splitter = new FrameSplitter();
    socket.on('data', (chunk: Buffer) => {
      for (const frame of splitter.push(chunk) as Iterable<Frame>) {
        received.push(frame);
        onFrame(frame, socket);
      }
    });
  });
  const call = async (body: string) => (await Connection.to(server, 1000)).request(Buffer.from(body), timeout, never);
  return { received, call, port: server.port };
}

test('frames come out whole however the stream is cut', async () => {
  const frame = fc.record({
    flags: fc.nat(255),
    status: fc.nat(255),
    id: fc.bigInt(0n, 2n ** 64n - 1n),
    body: fc.uint8Array().map((bytes) => Buffer.from(bytes)),
  });
  await fc.assert(
    fc.property(fc.array(frame), fc.integer({ min: 1, max: 60 }), (frames, size) => {
      const stream = Buffer.concat(frames.map(encodeFrame));
      const splitter = new FrameSplitter();
      const found = [];
      for (let at = 0; at < stream.length; at += size) found.push(...splitter.push(stream.subarray(at, at + size)));
      expect(found).toEqual(frames);
    }),
  );
});

test('a damaged stream gives the same pieces wherever it is cut', async () => {
  const frames = [0, 3, 40].map((size) =>
    encodeFrame({ flags: 2, status: 20, id: 7n, body: Buffer.alloc(size, 0xda) }),
  );
  function piecesOf(stream: Buffer, size: number) {
    const splitter = new FrameSplitter();
    const found = [];
    for (let at = 0; at < stream.length && found.at(-1) !== 'not-dubbo'; at += size)
      found.push(...splitter.push(stream.subarray(at, at + size)));
    return found;
  }
  await fc.assert(
    fc.property(mutationsOf(Buffer.concat(frames)), fc.integer({ min: 1, max: 30 }), (stream, size) => {
      expect(piecesOf(stream, size)).toEqual(piecesOf(stream, Infinity));
    }),
    runs(300),
  );
});

test('replies that come out of order reach their own calls', async () => {
  const { call, received } = await provider(
    (_, socket) => received.length === 3 && socket.write(Buffer.concat(received.toReversed().map(echo))),
  );
  const replies = await Promise.all(['a', 'b', 'c'].map(call));
  expect(replies.map(({ body }) => String(body))).toEqual(['a', 'b', 'c']);
});

test('a reply that is too large fails its own call, and not one that waits behind it', async () => {
  const { call, received } = await provider((_, socket) => {
    if (received.length < 2) return;
    socket.write(echo({ ...received[0], body: Buffer.alloc(65 * 2 ** 20) }));
    socket.write(echo(received[1]));
  }, 20_000);
  const [large, small] = await Promise.allSettled([call('a'), call('b')]);
  expect(large).toMatchObject({ reason: { kind: 'limit' } });
  expect(small).toMatchObject({ value: { body: Buffer.from('b') } });
});

test("Dubbo 3.2's refusal in fastjson2 still lists what a direct address serves", async () => {
  const refusal = 'RemotingException: Not found exported service: x:1.0.0:1 in [blue/a.S:2.0:1, a.T:1], may be';
  const body = Buffer.concat([
    Buffer.from('0000013f79393c', 'hex'),
    Buffer.from(`org.apache.dubbo.remoting.${refusal}`),
  ]);
  const { port } = await provider((frame, socket) =>
    socket.write(encodeFrame({ ...frame, flags: 23, status: 70, body })),
  );
  const { services } = await core({ test: { registry: `dubbo://127.0.0.1:${port}` } }).value('dubbo_list_services');
  expect(services).toMatchObject([{ keys: ['blue/a.S:2.0'] }, { keys: ['a.T'] }]);
});

test('a heartbeat is answered', async () => {
  const heartbeat = { flags: REQUEST | TWO_WAY | EVENT | HESSIAN2, status: 0, id: 77n, body: Buffer.from('N') };
  const { call, received } = await provider((frame, socket) =>
    socket.write(frame.flags & EVENT ? echo(received[0]) : encodeFrame(heartbeat)),
  );
  await call('a');
  expect(received[1]).toEqual({ ...heartbeat, flags: EVENT | HESSIAN2, status: OK });
});

test.for<[string, (frame: Frame, socket: Socket) => unknown, RegExp]>([
  ['silence', () => {}, /did not answer within 300 ms/],
  [
    'a reply cut off',
    (frame, socket) => socket.end(echo(frame).subarray(0, -1)),
    /closed the connection before it answered/,
  ],
  ['half a reply and silence', (frame, socket) => socket.write(echo(frame).subarray(0, -1)), /did not answer/],
  ['HTTP', (_, socket) => socket.write('HTTP/1.1 400 Bad Request\r\n\r\n'), /does not speak the dubbo protocol/],
  ['a huge frame', (frame, socket) => socket.write(echo(frame).fill(0xff, 12, 16)), /over 64 MB/],
])('after %s, the call is not sent again and the next one works', async ([, fault, message]) => {
  const { call, received } = await provider((frame, socket) =>
    received.length === 1 ? fault(frame, socket) : socket.write(echo(frame)),
  );
  await expect(call('first')).rejects.toThrow(new RegExp(`${message.source}.*The call may have run`));
  await call('second');
  expect(received.map(({ body }) => String(body))).toEqual(['first', 'second']);
});
