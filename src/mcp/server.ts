import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CallToolRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  ListToolsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import { findOperation, usableOperations } from '../core/operations/index.ts';
import { Client } from '../core/pipeline/client.ts';
import { execute, type Host } from '../core/pipeline/execute.ts';
import { isProblem } from '../core/problem.ts';
import { capabilities, INSTRUCTIONS, serverInfo } from './identity.ts';
import { prompts } from './prompts.ts';
import { toTool } from './tools.ts';

/** The server for one client. Closing its transport ends that client's calls and its open approvals. */
export function createServer(host: Host): Server {
  const { configuration } = host;
  const client = new Client('MCP client');
  const usable = () => usableOperations(configuration.current());

  const setUp = configuration.current();
  const instructions =
    setUp.names.length > 0 ? INSTRUCTIONS : `No environment is configured. ${setUp.howToAdd()} ${INSTRUCTIONS}`;
  const server = new Server(serverInfo, { capabilities, instructions });

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: usable().map(toTool) }));

  const usablePrompts = () => (configuration.current().offers('seata') ? prompts() : []);
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: usablePrompts().map(({ text: _text, ...prompt }) => prompt),
  }));

  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => {
    const prompt = prompts().find(({ name }) => name === params.name);
    if (!prompt) throw new McpError(ErrorCode.InvalidParams, `There is no prompt named ${params.name}.`);
    return { messages: [{ role: 'user', content: { type: 'text', text: prompt.text(params.arguments ?? {}) } }] };
  });

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification, _meta: meta }) => {
    const operation = findOperation(params.name);
    if (isProblem(operation)) throw new McpError(ErrorCode.InvalidParams, `${operation.message} ${operation.next}`);

    const progressToken = meta?.progressToken;
    let progress = 0;
    function onProgress(message: string): void {
      if (progressToken === undefined) return;
      const notice = { progressToken, progress: ++progress, message };
      // A client that has gone cannot be told, and the call finds that out by itself.
      sendNotification({ method: 'notifications/progress', params: notice }).catch(() => {});
    }
    const outcome = await execute(host, operation, params.arguments, { client, signal, onProgress, forModel: true });
    return { content: [{ type: 'text', text: outcome.text('model') }], isError: outcome.isFailure };
  });

  let stopWatching: (() => void) | undefined;
  server.oninitialized = () => {
    client.name = server.getClientVersion()?.name.slice(0, 80) ?? client.name;
    const names = () =>
      usable()
        .map(({ name }) => name)
        .join();
    let announced = names();
    stopWatching ??= configuration.onChange(() => {
      if (announced === (announced = names())) return;
      server.sendToolListChanged().catch(() => {});
      server.sendPromptListChanged().catch(() => {});
    });
  };
  server.onclose = () => stopWatching?.();
  return server;
}
