import { connect } from 'node:net';
import { FrameSplitter, EVENT } from '../../src/core/dubbo/transport/frames.ts';
import { tcpServer } from './listen.ts';

/**
 * Stands before a real server on loopback, and counts its load. On a `dubbo` connection many requests are in flight at
 * once. On any other there is one, from the client's bytes to the server's.
 */
export async function countingForwarder(owner: AsyncDisposableStack, target: number, protocol?: 'dubbo') {
  const load = { open: 0, mostOpen: 0, requests: 0, inFlight: 0, mostInFlight: 0 };
  const { port } = await tcpServer(owner, (client) => {
    const server = connect({ port: target, host: '127.0.0.1', noDelay: true }).on('error', () => client.destroy());
    let waiting = 0;
    function setWaiting(count: number): void {
      load.requests += Math.max(0, count - waiting);
      load.inFlight += count - waiting;
      load.mostInFlight = Math.max(load.mostInFlight, load.inFlight);
      waiting = count;
    }
    for (const [side, step] of [
      [client, 1],
      [server, -1],
    ] as const) {
      const splitter = new FrameSplitter();
      side.on('data', (chunk: Buffer) => {
        if (client.destroyed) return;
        if (protocol !== 'dubbo') return setWaiting(Math.max(0, step));
        for (const piece of splitter.push(chunk)) {
          if (typeof piece === 'object' && 'flags' in piece && !(piece.flags & EVENT)) setWaiting(waiting + step);
        }
      });
    }
    load.mostOpen = Math.max(load.mostOpen, ++load.open);
    client.setNoDelay().on('close', () => (load.open--, setWaiting(0), server.destroy()));
    client.pipe(server).pipe(client);
  });
  return { port, load };
}
