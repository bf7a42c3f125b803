// Stands before a real server on loopback, and breaks the way to it on command.
import { once } from 'node:events';
import { connect, createServer, type Socket } from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';
import { freePort } from '../lab/processes.ts';

type Relay = (bytes: Buffer, client: Socket) => unknown;

const firstHalf = (bytes: Buffer) => bytes.subarray(0, Math.floor(bytes.length / 2));
const forever = () => new Promise(() => {});

/** What becomes of each piece of a reply. Requests always reach the server, so a repeated one would count there. */
const relays = {
  none: (bytes, client) => client.write(bytes),
  /** The port is closed too. */
  killed: () => {},
  /** A connection that met this stays silent, as one does that a firewall has forgotten. */
  frozen: forever,
  /** Never silent for long, and never finished in time. */
  async trickling(bytes, client) {
    for (const byte of bytes) {
      if (client.destroyed) return;
      await sleep(200);
      client.write(Buffer.of(byte));
    }
  },
  /** Slow, but in time. */
  lagging: async (bytes, client) => (await sleep(20), client.write(bytes)),
  stalled: (bytes, client) => (client.write(firstHalf(bytes)), forever()),
  cut: (bytes, client) => client.end(firstHalf(bytes)),
  reset: (bytes, client) => (client.write(firstHalf(bytes), () => client.resetAndDestroy()), forever()),
} satisfies Record<string, Relay>;

export type Fault = keyof typeof relays;
export type FaultProxy = Awaited<ReturnType<typeof faultProxy>>;

/** `target` is a port, or a URL that has one. */
export async function faultProxy(owner: AsyncDisposableStack, target: number | string) {
  const targetPort = typeof target === 'number' ? target : Number(new URL(target).port);
  const clients = new Set<Socket>();
  const forgotten = new WeakSet<Socket>();
  let [fault, spared, sent] = ['none' as Fault, 0, 0];

  async function relay(upstream: Socket, client: Socket): Promise<void> {
    for await (const bytes of upstream as AsyncIterable<Buffer>) {
      if (forgotten.has(client)) return forever() as Promise<void>;
      await relays[spared-- > 0 ? 'none' : fault](bytes, client);
    }
    client.end();
  }
  const server = createServer({ noDelay: true }, (client) => {
    const upstream = connect({ host: '127.0.0.1', port: targetPort, noDelay: true });
    clients.add(client);
    client.on('error', () => {}).on('close', () => (clients.delete(client), upstream.destroy()));
    client.on('data', ({ length }) => (sent += length)).pipe(upstream);
    relay(upstream, client).catch(() => client.destroy());
  });
  const port = await freePort();

  /** The first `spare` pieces of replies still pass, which moves the fault to a later step of a conversation. */
  async function set(next: Fault, spare = 0): Promise<void> {
    [fault, spared] = [next, spare];
    if (next === 'killed') {
      server.close();
      for (const client of clients) client.resetAndDestroy();
    } else if (!server.listening) {
      await once(server.listen(port, '127.0.0.1'), 'listening');
    }
  }
  await set('none');
  owner.defer(() => set('killed'));
  return {
    port,
    address: `127.0.0.1:${port}`,
    url: `http://127.0.0.1:${port}`,
    set,
    /** The open connections fall silent for good, while new ones work. */
    forget: () => clients.forEach((client) => forgotten.add(client)),
    /** How much the clients have sent. */
    bytes: () => sent,
  };
}
