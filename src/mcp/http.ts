import { randomUUID } from 'node:crypto';
import type { IncomingMessage, ServerResponse } from 'node:http';
import { SSEServerTransport } from '@modelcontextprotocol/sdk/server/sse.js';
import { StreamableHTTPServerTransport } from '@modelcontextprotocol/sdk/server/streamableHttp.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { isInitializeRequest, isJSONRPCRequest } from '@modelcontextprotocol/sdk/types.js';
import { t } from '@vscode/l10n';
import type { Host } from '../core/pipeline/execute.ts';
import { codeOf, messageOf, Problem } from '../core/problem.ts';
import { comesFromLoopback, isSecret, listenOnLoopback } from '../loopback.ts';
import { MAX_MESSAGE_BYTES, notJson, parseMessage, refusal, tooLarge } from './messages.ts';
import { createServer } from './server.ts';
import { MAX_SESSIONS, Sessions } from './sessions.ts';

function reply(response: ServerResponse, status: number, body: object): void {
  const challenge = status === 401 ? { 'www-authenticate': 'Bearer' } : {};
  response.writeHead(status, { 'content-type': 'application/json', ...challenge }).end(JSON.stringify(body));
}

async function readBody(request: IncomingMessage): Promise<string | undefined> {
  const chunks: Buffer[] = [];
  let size = 0;
  // The rest of a body that is too large is read and dropped, so that its sender gets to see the refusal.
  for await (const chunk of request as AsyncIterable<Buffer>) {
    if ((size += chunk.length) <= MAX_MESSAGE_BYTES) chunks.push(chunk);
  }
  return size > MAX_MESSAGE_BYTES ? undefined : Buffer.concat(chunks).toString();
}

/** We keep no events to resume from, so a reply whose connection is gone can never arrive. Its call must not go on. */
function cancelOnDisconnect(transport: Transport, message: unknown, response: ServerResponse): void {
  if (!isJSONRPCRequest(message)) return;
  response.once('close', () => {
    if (response.writableEnded) return;
    transport.onmessage?.({ jsonrpc: '2.0', method: 'notifications/cancelled', params: { requestId: message.id } });
  });
}

/** Serves Streamable HTTP at /mcp and the older SSE transport at /sse, on loopback. */
export async function serveHttp(host: Host, { port, token }: { port: number; token: string }) {
  const sessions = new Sessions();
  const full = refusal(`${MAX_SESSIONS} clients are connected already. Close one.`);
  const unknownSession = refusal('This session has ended. Initialize a new one.');

  async function open(id: string, transport: Transport, response: ServerResponse): Promise<void> {
    sessions.add(id, transport);
    sessions.use(id, response);
    transport.onclose = () => sessions.remove(id);
    await createServer(host).connect(transport);
  }

  async function streamable(request: IncomingMessage, response: ServerResponse, message: unknown): Promise<void> {
    const id = request.headers['mcp-session-id'];
    if (typeof id === 'string') {
      const transport = sessions.use(id, response);
      if (!(transport instanceof StreamableHTTPServerTransport)) return reply(response, 404, unknownSession);
      cancelOnDisconnect(transport, message, response);
      return transport.handleRequest(request, response, message);
    }
    if (!isInitializeRequest(message)) return reply(response, 400, refusal('Send initialize first.'));
    if (!sessions.makeRoom()) return reply(response, 503, full);
    const newId = randomUUID();
    const transport = new StreamableHTTPServerTransport({ sessionIdGenerator: () => newId });
    await open(newId, transport, response);
    return transport.handleRequest(request, response, message);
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
      const transport = sessions.use(searchParams.get('sessionId') ?? '', response);
      if (!(transport instanceof SSEServerTransport)) return reply(response, 404, unknownSession);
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
