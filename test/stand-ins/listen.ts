import { once } from 'node:events';
import { createServer as createHttpServer, type IncomingMessage } from 'node:http';
import { createServer, type AddressInfo, type Server, type Socket } from 'node:net';
import { text } from 'node:stream/consumers';
import { showAddress } from '../../src/core/config/values.ts';

export async function listen(owner: AsyncDisposableStack, server: Server, port = 0, host = '127.0.0.1') {
  const sockets = new Set<Socket>();
  server.on('connection', (socket) => sockets.add(socket.on('error', () => {})));
  await once(server.listen(port, host), 'listening');
  const stop = () => {
    server.close();
    sockets.forEach((socket) => socket.destroy());
  };
  owner.defer(stop);
  const address = { host, port: (server.address() as AddressInfo).port };
  return { ...address, url: `http://${showAddress(address)}`, stop };
}

export const tcpServer = (owner: AsyncDisposableStack, onSocket: (socket: Socket) => void) =>
  listen(owner, createServer(onSocket));

export type Answer = [status: number, body?: unknown, headers?: Record<string, string>];
export type Handler = (url: URL, request: IncomingMessage, body: string) => Answer | Promise<Answer>;

/** A body that is neither text nor bytes is sent as JSON. `requests` lists what arrived. */
export async function httpServer(owner: AsyncDisposableStack, handle: Handler, port?: number) {
  const requests: { url: URL; authorization: string | undefined }[] = [];
  const server = createHttpServer((request, response) => {
    const url = new URL(request.url!, 'http://127.0.0.1');
    requests.push({ url, authorization: request.headers.authorization });
    text(request)
      .then(async (sent) => {
        const [status, body = '', headers] = await handle(url, request, sent);
        response
          .writeHead(status, headers)
          .end(typeof body === 'string' || Buffer.isBuffer(body) ? body : JSON.stringify(body));
      })
      .catch(() => response.destroy());
  });
  return { ...(await listen(owner, server, port)), requests };
}
