import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { isInitializeRequest } from '@modelcontextprotocol/sdk/types.js';
import { t } from '@vscode/l10n';
import type { Host } from '../core/pipeline/execute.ts';
import { codeOf, messageOf, Problem } from '../core/problem.ts';
import { comesFromLoopback, isSecret, listenOnLoopback } from '../loopback.ts';
import { MAX_MESSAGE_BYTES, notJson, parseMessage, refusal, tooLarge } from './messages.ts';
import { MAX_UNREAD_BYTES } from './overload.ts';
import { createServer } from './server.ts';
import { MAX_SESSIONS, Sessions } from './sessions.ts';
import { StreamableTransport } from './streamable.ts';

/** How long the rest of a refused body is read and dropped, so that its sender gets to see the refusal. */
const LINGER_MS = 2000;

function reply(response: ServerResponse, status: number, body: object): void {
  const challenge = status === 401 ? { 'www-authenticate': 'Bearer' } : {};
  response.writeHead(status, { 'content-type': 'application/json', ...challenge }).end(JSON.stringify(body));
  const { req: request } = response;
  if (!request.complete) setTimeout(() => request.complete || request.socket.destroy(), LINGER_MS).unref();
}

/** Gives undefined as soon as the body is too large. */
function readBody(request: IncomingMessage): Promise<string | undefined> {
  const { promise, resolve, reject } = Promise.withResolvers<string | undefined>();
  const chunks: Buffer[] = [];
  let size = 0;
  request.on('data', (chunk: Buffer) => {
    if ((size += chunk.length) <= MAX_MESSAGE_BYTES) chunks.push(chunk);
    else resolve(undefined);
  });
  request.on('end', () => resolve(Buffer.concat(chunks).toString())).on('error', reject);
  return promise;
}

/** Serves Streamable HTTP at /mcp and the older SSE transport at /sse, on loopback. */
export async function serveHttp(host: Host, { port, token }: { port: number; token: string }) {
  const sessions = new Sessions();
  const full = refusal(`${MAX_SESSIONS} clients are connected already. Close one.`);
  const unread = refusal(`Over ${MAX_UNREAD_BYTES / 2 ** 20} MB of replies are unread. Read the event stream first.`);
  const unknownSession = refusal('This session has ended. Initialize a new one.');

  async function open(id: string, transport: Transport, response: ServerResponse): Promise<void> {
    sessions.add(id, transport, transport instanceof SSEServerTransport ? response : undefined);
    sessions.use(id, response);
    transport.onclose = () => sessions.remove(id);
    await createServer(host).connect(transport);
  }

  async function streamable(request: IncomingMessage, response: ServerResponse, message: unknown): Promise<void> {
    const id = request.headers['mcp-session-id'];
    if (typeof id === 'string') {
      const transport = sessions.use(id, response);
      if (!(transport instanceof StreamableTransport)) return reply(response, 404, unknownSession);
      return transport.serve(request, response, message);
    }
    if (!isInitializeRequest(message)) return reply(response, 400, refusal('Send initialize first.'));
    if (!sessions.makeRoom()) return reply(response, 503, full);
    const newId = randomUUID();
    const transport = new StreamableTransport({ sessionIdGenerator: () => newId });
    await open(newId, transport, response);
    await transport.serve(request, response, message);
    // The SDK refused the request, so no client knows this session.
    if (transport.sessionId === undefined) await transport.close();
  }

  async function route(request: IncomingMessage, response: ServerResponse): Promise<void> {
    if (!comesFromLoopback(request)) return reply(response, 403, refusal('Only local programs may connect.'));
    const [, given = ''] = /^Bearer +(.+)$/i.exec(request.headers.authorization ?? '') ?? [];
    if (!isSecret(given, token)) return reply(response, 401, refusal('Send the header Authorization: Bearer TOKEN.'));

    let message: unknown;
    if (request.method === 'POST') {
      const body = await readBody(request);
      if (body === undefined) return reply(response, 413, tooLarge);
      message = parseMessage(body);
      if (message === undefined || message === null) return reply(response, 400, notJson);
    }

    const { pathname, searchParams } = new URL(request.url ?? '/', 'http://127.0.0.1');
    if (pathname === '/mcp') return streamable(request, response, message);
    if (pathname === '/sse' && request.method === 'GET') {
      if (!sessions.makeRoom()) return reply(response, 503, full);
      const transport = new SSEServerTransport('/messages', response);
      return open(transport.sessionId, transport, response);
    }
    if (pathname === '/messages' && request.method === 'POST') {
      const id = searchParams.get('sessionId') ?? '';
      const transport = sessions.use(id, response);
      if (!(transport instanceof SSEServerTransport)) return reply(response, 404, unknownSession);
      if (sessions.unreadBytes(id) > MAX_UNREAD_BYTES) return reply(response, 429, unread);
      return transport.handlePostMessage(request, response, message);
    }
    reply(response, 404, refusal('Use /mcp for Streamable HTTP, or GET /sse.'));
  }

  const listener = await listenOnLoopback(port, (request, response) => {
    route(request, response).catch((error: unknown) => {
      if (response.headersSent) response.destroy();
      else reply(response, 500, refusal(messageOf(error)));
    });
  }).catch((error: unknown) => {
    throw new Problem('config', t`Cannot listen on port ${port} (${codeOf(error)}).`, t`Choose another port.`);
  });

  return {
    origin: `http://127.0.0.1:${listener.port}`,
    async close(): Promise<void> {
      await sessions.closeAll();
      listener.close();
    },
  };
}
