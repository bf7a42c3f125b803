// What the relay answers by itself.
import { t } from '@vscode/l10n';
import { capabilities, INSTRUCTIONS, serverInfo } from '../identity.ts';

/** The parts of a client's message that the relay looks at. */
export interface Message {
  id?: unknown;
  method?: unknown;
  params?: { name?: unknown; arguments?: { env?: unknown }; requestId?: unknown; protocolVersion?: string };
}

/** The SDK's list, newest first. Importing it would bring zod into the relay, so a test compares the two. */
export const PROTOCOL_VERSIONS = ['2025-11-25', '2025-06-18', '2025-03-26', '2024-11-05', '2024-10-07'];
const SERVER_ERROR = -32_000;

const words = (cause: string, next: string) => `${cause}\n${t`Next: ${next}`}`;
const answer = ({ id }: Message, result: object) => ({ jsonrpc: '2.0', id, result });

/** A tool fails in its result, where the model reads it. */
function failure(request: Message, text: string) {
  if (request.method === 'tools/call') return answer(request, { content: [{ type: 'text', text }], isError: true });
  return { jsonrpc: '2.0', id: request.id, error: { code: SERVER_ERROR, message: text } };
}

export const noWindow = () =>
  words(
    t`No editor window with TxLens is open on this machine. Nothing was sent.`,
    t`Open VS Code or Cursor with the TxLens extension, then call again.`,
  );

/** Clients give up on a server that fails to start or to list, so those succeed, and say what is wrong. */
export function answerWithoutWindow(request: Message) {
  switch (request.method) {
    case 'initialize': {
      const asked = request.params?.protocolVersion;
      const protocolVersion = PROTOCOL_VERSIONS.find((version) => version === asked) ?? PROTOCOL_VERSIONS[0];
      return answer(request, { protocolVersion, capabilities, serverInfo, instructions: INSTRUCTIONS });
    }
    case 'ping':
      return answer(request, {});
    case 'tools/list': {
      // Every window has this tool, so the name stays good.
      const tool = { name: 'dubbo_list_envs', description: noWindow(), inputSchema: { type: 'object' } };
      return answer(request, { tools: [{ ...tool, annotations: { readOnlyHint: true } }] });
    }
    case 'prompts/list':
      return answer(request, { prompts: [] });
    default:
      return failure(request, noWindow());
  }
}

export const tooEarly = (request: Message) => failure(request, 'Send initialize first.');

export const interrupted = (request: Message) =>
  failure(
    request,
    words(
      t`The editor window closed or reloaded before it answered. A write or a repair may have been sent.`,
      t`Try again. After a write or a repair, look at the Audit Log first.`,
    ),
  );

export const switchForgotten = (request: Message) =>
  failure(
    request,
    words(
      t`The editor window closed or reloaded, which ended this client's dubbo_switch_env. Nothing was sent.`,
      t`Call dubbo_switch_env again, or give env.`,
    ),
  );
