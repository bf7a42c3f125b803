import type { Server } from '@modelcontextprotocol/sdk/server/index.js';
import {
  CompleteRequestSchema,
  ErrorCode,
  GetPromptRequestSchema,
  ListPromptsRequestSchema,
  McpError,
} from '@modelcontextprotocol/sdk/types.js';
import type { Client } from '../core/pipeline/client.ts';
import type { Host } from '../core/pipeline/execute.ts';
import { completer } from './completion.ts';
import { prompts } from './prompts.ts';

function findPrompt(name: string) {
  const prompt = prompts().find((one) => one.name === name);
  if (!prompt) throw new McpError(ErrorCode.InvalidParams, `There is no prompt named ${name}.`);
  return prompt;
}

export function servePrompts(server: Server, host: Host, client: Client): void {
  server.setRequestHandler(ListPromptsRequestSchema, () => ({
    prompts: host.configuration.current().offers('seata') ? prompts().map(({ text: _text, ...prompt }) => prompt) : [],
  }));

  server.setRequestHandler(GetPromptRequestSchema, ({ params }) => ({
    messages: [{ role: 'user', content: { type: 'text', text: findPrompt(params.name).text(params.arguments ?? {}) } }],
  }));

  const complete = completer(host, client);
  server.setRequestHandler(CompleteRequestSchema, async ({ params: { ref, argument, context } }) => {
    const prompt = findPrompt(ref.type === 'ref/prompt' ? ref.name : ref.uri);
    if (!prompt.arguments?.some(({ name }) => name === argument.name))
      throw new McpError(ErrorCode.InvalidParams, `The prompt ${prompt.name} has no argument ${argument.name}.`);
    return { completion: await complete(argument, context?.arguments ?? {}) };
  });
}
