// Calls between two threads. Each call has a channel of its own, and closing that channel ends the call on both sides.
import { MessageChannel, type MessagePort, type Worker } from 'node:worker_threads';
import { t } from '@vscode/l10n';
import { Problem, toProblem, type ProblemReport } from '../core/problem.ts';

/** What a running function has of its caller. */
export interface Caller<Notice = never> {
  signal: AbortSignal;
  notify: (notice: Notice) => void;
}

export interface CallOptions<Notice = never> {
  signal?: AbortSignal | undefined;
  onNotice?: ((notice: Notice) => void) | undefined;
}

type Functions = Record<string, (input: never, caller: Caller<unknown>) => unknown>;
type Request = { name: string; input: never; port: MessagePort };
type Reply<Notice> = { notice: Notice } | { value: unknown } | { problem: ProblemReport };

/** A cancelled call still gives its own outcome: only it knows whether something was sent. */
export function callOver<Notice>(
  thread: Worker | MessagePort,
  name: string,
  input: unknown,
  { signal, onNotice }: CallOptions<Notice> = {},
): Promise<unknown> {
  const { port1: port, port2: theirs } = new MessageChannel();
  const cancel = () => port.postMessage('cancel');
  return new Promise((resolve, reject) => {
    port.on('message', (reply: Reply<Notice>) => {
      if ('notice' in reply) onNotice?.(reply.notice);
      else if ('value' in reply) resolve(reply.value);
      else reject(Problem.from(reply.problem));
    });
    port.on('close', () => {
      const next = t`Try again. After a write or a repair, look at the Audit Log first.`;
      reject(new Problem('internal', t`TxLens stopped in the middle of this call.`, next));
    });
    thread.postMessage({ name, input, port: theirs }, [theirs]);
    if (signal?.aborted) cancel();
    signal?.addEventListener('abort', cancel);
  }).finally(() => {
    signal?.removeEventListener('abort', cancel);
    port.close();
  });
}

export function answerCalls(thread: Worker | MessagePort, functions: Functions): void {
  async function answer({ name, input, port }: Request): Promise<void> {
    const ended = new AbortController();
    for (const event of ['message', 'close']) port.once(event, () => ended.abort());
    const notify = (notice: unknown) => port.postMessage({ notice });
    try {
      port.postMessage({ value: await functions[name]!(input, { signal: ended.signal, notify }) });
    } catch (error) {
      port.postMessage({ problem: toProblem(error).toJSON() });
    }
  }
  thread.on('message', (request: Request) => void answer(request));
}
