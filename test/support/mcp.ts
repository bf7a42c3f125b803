// The SDK's own client against the built command, as the tests, the demo and the benchmark use it.
import { join } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { SSEClientTransport } from '@modelcontextprotocol/sdk/client/sse.js';
import { StdioClientTransport, type StdioServerParameters } from '@modelcontextprotocol/sdk/client/stdio.js';
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js';
import type { RequestOptions } from '@modelcontextprotocol/sdk/shared/protocol.js';
import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js';
import { Server } from '../lab/processes.ts';

export const cli = join(import.meta.dirname, '../../dist/cli.js');
export const transports = ['stdio', 'http', 'sse'] as const;
export type TransportName = (typeof transports)[number];

export async function serve(owner: AsyncDisposableStack, config: string, env: NodeJS.ProcessEnv = {}) {
  const args = [cli, 'serve', '--port', '0', '--config', config];
  const server = owner.use(new Server('txlens serve', process.execPath, args, { env: { ...process.env, ...env } }));
  const [, origin, token] = await server.printed(/(http:\S+)\/mcp[^]*Bearer (\S+)\n/);
  return { origin, token, server };
}

export async function connect(
  owner: AsyncDisposableStack,
  name: TransportName,
  target: string | { origin: string; token: string },
  env: NodeJS.ProcessEnv = {},
) {
  if (name === 'stdio') {
    const args = [cli, 'mcp', '--config', target as string];
    return launch(owner, {
      command: process.execPath,
      args,
      env: { ...process.env, ...env } as Record<string, string>,
    });
  }
  const { origin, token } = typeof target === 'string' ? await serve(owner, target, env) : target;
  const options = { requestInit: { headers: { authorization: `Bearer ${token}` } } };
  return connectOver(
    owner,
    name,
    name === 'http'
      ? new StreamableHTTPClientTransport(new URL('/mcp', origin), options)
      : new SSEClientTransport(new URL('/sse', origin), options),
  );
}

/** Starts a server as a client's configuration names it. */
export const launch = (owner: AsyncDisposableStack, server: StdioServerParameters) =>
  connectOver(owner, 'stdio', new StdioClientTransport(server));

async function connectOver(owner: AsyncDisposableStack, name: TransportName, transport: Transport) {
  const client = new Client({ name: `sdk-${name}`, version: '1' });
  await client.connect(transport);
  owner.defer(() => client.close());

  async function call(tool: string, input: Record<string, unknown> = {}, options?: RequestOptions) {
    const { content, isError } = await client.callTool({ name: tool, arguments: input }, undefined, options);
    return { text: (content as [{ text: string }])[0].text, isError: isError === true };
  }
  return { client, call };
}
