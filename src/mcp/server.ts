import { Server } from '@modelcontextprotocol/sdk/server/index.js';
import { CallToolRequestSchema, ErrorCode, ListToolsRequestSchema, McpError } from '@modelcontextprotocol/sdk/types.js';
import { findOperation, usableOperations } from '../core/operations/index.ts';
import { Client } from '../core/pipeline/client.ts';
import { describeProblem, execute, type Host } from '../core/pipeline/execute.ts';
import { isProblem } from '../core/problem.ts';
import { sentences } from '../core/text/sentences.ts';
import { capabilities, INSTRUCTIONS, serverInfo } from './identity.ts';
import { unlessBusy } from './overload.ts';
import { servePrompts } from './serve-prompts.ts';
import { toTool } from './tools.ts';

/** The SDK aborts with the client's own words as the reason, which would be thrown and logged as a fault of ours. */
function withPlainReason(signal: AbortSignal): AbortSignal {
  if (signal.aborted) return AbortSignal.abort();
  const plain = new AbortController();
  signal.addEventListener('abort', () => plain.abort());
  return plain.signal;
}

/**
 * The server for one client. Closing its transport ends that client's calls and its open approvals. `onEnd` comes after
 * the last of them, as a repair that was sent is still read back and logged.
 */
export function createServer(host: Host, onEnd = () => {}): Server {
  const { configuration } = host;
  const client = new Client('MCP client');
  const running = new Set<Promise<unknown>>();
  const usable = () => usableOperations(configuration.current());

  const setUp = configuration.current();
  const instructions =
    setUp.names.length > 0 ? INSTRUCTIONS : `No environment is configured. ${setUp.howToAdd()} ${INSTRUCTIONS}`;
  const server = new Server(serverInfo, { capabilities, instructions });

  server.setRequestHandler(ListToolsRequestSchema, () => ({ tools: usable().map(toTool) }));

  servePrompts(server, host, client);

  server.setRequestHandler(CallToolRequestSchema, async ({ params }, { signal, sendNotification, _meta: meta }) => {
    const operation = findOperation(params.name);
    if (isProblem(operation)) throw new McpError(ErrorCode.InvalidParams, sentences(operation.message, operation.next));

    const progressToken = meta?.progressToken;
    let progress = 0;
    function onProgress(message: string): void {
      if (progressToken === undefined) return;
      const notice = { progressToken, progress: ++progress, message };
      // A client that has gone cannot be told, and the call finds that out by itself.
      sendNotification({ method: 'notifications/progress', params: notice }).catch(() => {});
    }
    const call = { client, signal: withPlainReason(signal), onProgress, forModel: true };
    const work = unlessBusy(() => execute(host, operation, params.arguments, call));
    running.add(work);
    const outcome = await work;
    running.delete(work);
    if (isProblem(outcome))
      return { content: [{ type: 'text', text: describeProblem(outcome.toJSON()) }], isError: true };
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
  server.onclose = () => {
    stopWatching?.();
    void Promise.all(running).then(onEnd);
  };
  return server;
}
