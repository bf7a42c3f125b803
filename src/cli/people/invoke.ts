import { t } from '@vscode/l10n';
import { pretty } from '../../core/calls/reply.ts';
import { dubboInvoke, type CallInput } from '../../core/operations/dubbo-invoke.ts';
import { Problem } from '../../core/problem.ts';
import { visible } from '../../core/text/data.ts';
import { readExactly } from './input.ts';
import { readArguments } from './java-arguments.ts';
import { prose } from './layout.ts';
import { showIncomplete } from './notes.ts';
import type { Session, Work } from './run.ts';

interface Options extends Partial<Record<'version' | 'group' | 'tag' | 'provider' | 'fields', string>> {
  attach?: [string, string][];
  timeout?: number;
}

async function savedCall(path: string): Promise<CallInput> {
  const { readCall, soundCall } = await import('../../core/calls/document.ts');
  const { placeholdersIn } = await import('../../core/calls/secrets.ts');
  const document = readCall(await readExactly(path));
  const call = soundCall(document);
  const [secret] = placeholdersIn(document);
  if (!secret) return call;
  const next = t`Run it in the editor, or give the service, the method and the arguments here.`;
  throw new Problem('usage', t`${secret.place} is a secret that only the editor can fill in. Nothing was sent.`, next);
}

async function callIn(session: Session, [service = '', method, ...args]: string[]): Promise<CallInput> {
  if (method !== undefined) return { service, method, args: await readArguments(args) };
  if (service.endsWith('.json')) return savedCall(service);
  throw new Problem(
    'usage',
    t`The method is missing.`,
    t`To list the methods, run: ${session.command('describe', [service])}`,
  );
}

export const invoke: Work<Options> = async (session, options, words) => {
  const call = await callIn(session, words);
  const {
    version,
    group,
    provider,
    tag = call.tag,
    timeout = call.timeout,
    fields = call.fields,
    attach = [],
  } = options;
  const attachments = attach.length > 0 ? { ...call.attachments, ...Object.fromEntries(attach) } : call.attachments;
  const input = { ...call, version, group, provider, tag, timeout, fields, attachments };
  const result = await session.perform(dubboInvoke, input);

  const { service, method, elapsedMs, missingFields = [], incomplete = [] } = result;
  const stream = process.stderr;
  const answered = t`${`${service} ${method}`}: ${elapsedMs} ms, provider ${result.provider}`;
  return {
    value: result,
    text: () => visible(pretty([result.value])[0]!),
    remarks: [
      prose(session.labelled(answered), { style: 'faint', stream }),
      missingFields.length > 0 &&
        prose(t`Not in the reply, or null: ${missingFields.join(', ')}.`, { style: 'warn', stream }),
      // The reply is whole all the same, and a script must not take a write that ran for one that failed.
      ...showIncomplete(incomplete, stream),
    ],
  };
};
