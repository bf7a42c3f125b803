import type { Socket } from 'node:net';
import { expect, test } from 'vitest';
import { freePort } from '../lab/processes.ts';
import { tcpServer } from '../stand-ins/listen.ts';
import { core, testOwner } from '../support/core.ts';

async function failuresAt(port: number) {
  const { problem } = core({ test: { registry: `127.0.0.1:${port}`, timeout: 200 } });
  const problems = await Promise.all([
    problem('dubbo_list_services'),
    problem('dubbo_get_service_detail', { service: 'a.S' }),
    problem('dubbo_invoke', { service: 'a.S', method: 'get' }),
  ]);
  return [...new Set(problems.map(({ cause }) => cause.replace(`Cannot read ZooKeeper at 127.0.0.1:${port}: `, '')))];
}

test('a closed port fails every Dubbo tool', async () => {
  expect(await failuresAt(await freePort())).toEqual(['ECONNREFUSED.']);
});

test.for<[string, (socket: Socket) => unknown, string]>([
  ['stays silent', () => {}, 'no answer within 200 ms.'],
  ['speaks HTTP', (socket) => socket.end('HTTP/1.1 400 Bad Request\r\n\r\n'), 'it closed the connection.'],
  [
    'sends a short packet',
    (socket) => socket.write(Buffer.from('0000000100', 'hex')),
    'it does not answer as ZooKeeper does.',
  ],
])('a server that %s fails every Dubbo tool, on one connection', async ([, respond, cause]) => {
  let connections = 0;
  const { port } = await tcpServer(testOwner(), (socket) => {
    connections++;
    socket.once('data', () => respond(socket));
  });
  expect(await failuresAt(port)).toEqual([cause]);
  expect(connections).toBe(1);
});
