import * as z from 'zod';
import { checkCall, type ReadTypes } from '../core/calls/check.ts';
import { showComparison } from '../core/calls/comparison.ts';
import { complete } from '../core/calls/completion.ts';
import { readCall, soundCall } from '../core/calls/document.ts';
import { draftCall } from '../core/calls/draft.ts';
import { clearHistory, listHistory, recall } from '../core/calls/history.ts';
import { outlineOf } from '../core/calls/outline.ts';
import { showReply } from '../core/calls/reply.ts';
import { takeOutSecrets } from '../core/calls/secrets.ts';
import { sendCall, type Destination, type Perform } from '../core/calls/send.ts';
import { formatted, readSyntax } from '../core/calls/syntax.ts';
import { query } from '../core/operations/operation.ts';
import type { Context } from '../core/pipeline/context.ts';
import type { Host } from '../core/pipeline/execute.ts';
import { localZone } from '../core/text/time.ts';
import type { Caller } from './calls.ts';
import { perform, orThrow, type Progress } from './tools.ts';

type Asking = Caller<Progress>;

/** Types are not data, so only a failure is masked: the sample of a field named token must stay a sample. */
function typesFor(host: Host, caller: Asking): ReadTypes {
  return async <T>(work: (context: Context) => Promise<T>) => {
    let found: T | undefined;
    const operation = query({
      name: 'readTypes',
      summary: 'Read the Java types of a call in the editor.',
      effect: 'read',
      uses: 'dubbo',
      input: z.object({}),
      run: async (_, context) => void (found = await work(context)),
      render: () => '',
    });
    orThrow(await perform(host, operation, {}, caller));
    return found as T;
  };
}

export function invokeCalls(host: Host) {
  function send(text: string, to: Destination, caller: Asking, zone?: string) {
    const performing: Perform = (...given) => perform(...given, caller);
    return sendCall(host, performing, text, to, zone);
  }
  return {
    draftCall: (wanted: { service: string; method: string }, caller: Asking) =>
      draftCall(wanted, typesFor(host, caller)),
    checkCall: (text: string, caller: Asking) => checkCall(text, typesFor(host, caller)),
    completeCall: ({ text, offset }: { text: string; offset: number }, caller: Asking) =>
      complete(text, offset, typesFor(host, caller)),
    formatCall: ({ text, ...options }: { text: string; tabSize: number; insertSpaces: boolean }) =>
      formatted(text, options),
    takeOutSecrets: (text: string) => takeOutSecrets(readSyntax(text)),

    /** For a call that is about to run, a fault is thrown. */
    outlineCall({ text, toRun }: { text: string; toRun: boolean }) {
      const document = readCall(text);
      if (toRun) soundCall(document);
      return outlineOf(document, host.configuration.current());
    },

    /** Gives the text of each reply. Two are sent one after the other, so that each write has a page of its own. */
    async runCall({ text, to: [first, second] }: { text: string; to: Destination[] }, caller: Asking) {
      if (!second) return [showReply(await send(text, first!, caller))];
      const zone = localZone();
      return showComparison([await send(text, first!, caller, zone), await send(text, second, caller, zone)]);
    },

    listHistory,
    recall,
    clearHistory,
  };
}
