// MCP over HTTP by hand, for what the SDK's client will not do.
import { once } from 'node:events';
import { request, type IncomingMessage } from 'node:http';

export interface Served {
  origin: string;
  token: string;
}

export const rpc = (id: number, method: string, params?: object) => ({ jsonrpc: '2.0', id, method, params });
export const toolCall = (id: number, name: string, input: object) => rpc(id, 'tools/call', { name, arguments: input });
export const initialize = rpc(1, 'initialize', {
  protocolVersion: '2025-03-26',
  capabilities: {},
  clientInfo: { name: 'raw', version: '1' },
});

export function begin({ origin, token }: Served, method: string, path: string, session?: string) {
  const headers = {
    authorization: `Bearer ${token}`,
    accept: 'application/json, text/event-stream',
    'content-type': 'application/json',
    ...(session && { 'mcp-session-id': session }),
  };
  return request(origin + path, { method, headers }).on('error', () => {});
}

export const responseTo = async (sent: ReturnType<typeof begin>) =>
  (await once(sent, 'response'))[0] as IncomingMessage;

/** Gives the response unread. */
export const post = (served: Served, message: unknown, session?: string, path = '/mcp') =>
  responseTo(begin(served, 'POST', path, session).end(typeof message === 'string' ? message : JSON.stringify(message)));

export const openSession = async (served: Served) =>
  String((await post(served, initialize)).resume().headers['mcp-session-id']);
