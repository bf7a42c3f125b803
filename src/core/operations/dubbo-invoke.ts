import { t } from '@vscode/l10n';
import * as z from 'zod';
import { pickFields } from '../dubbo/fields.ts';
import type { Inspector } from '../dubbo/java/inspection.ts';
import { onlyReads } from '../dubbo/reading-methods.ts';
import { fitReply, forModel } from '../dubbo/reply.ts';
import { isSecretAttachment, takesSecret } from '../dubbo/secret-names.ts';
import { methodName, parseKey } from '../dubbo/service-key.ts';
import { incompleteLines } from '../paging.ts';
import type { Proposal } from '../pipeline/approval.ts';
import { DEFAULT_TOKENS, MAX_TOKENS } from '../pipeline/cap.ts';
import type { Context } from '../pipeline/context.ts';
import { mask } from '../pipeline/mask.ts';
import { fromJsonText } from '../pipeline/validate.ts';
import { asData, oneLine } from '../text/data.ts';
import type { Json } from '../text/json.ts';
import { HIDDEN } from '../text/redact.ts';
import { paragraphs } from '../text/table.ts';
import { acceptInterfaceName, attachmentsOf, serviceKey, withParamTypes } from './dubbo-arguments.ts';
import { change, optionalText } from './operation.ts';

/** For the lines around the value. */
const OTHER_TOKENS = 250;

const FOR_MORE = 'For a read, call again with fields or a larger maxTokens. Never repeat a write to see more.';

const callInput = z.object({
  service: z.string(),
  method: z.string().max(2000),
  args: z.array(z.unknown()).optional(),
  version: optionalText,
  group: optionalText,
  tag: optionalText,
  provider: optionalText,
  attachments: z.record(z.string(), z.unknown()).optional(),
  timeout: z.int().min(1).max(600_000).optional(),
  fields: z.array(z.string().max(1000)).optional(),
  maxTokens: z.int().min(100).max(MAX_TOKENS).optional(),
  env: optionalText,
});

export type CallInput = z.output<typeof callInput>;

const withoutSecretValues = (attachments: Record<string, unknown>) =>
  Object.fromEntries(
    Object.entries(attachments).map(([name, value]) => [name, isSecretAttachment(name) ? HIDDEN : value]),
  );

/** Sends nothing. The editor checks a call with this too, so that the two cannot disagree. */
export async function prepareCall(input: CallInput, context: Context, inspector?: Inspector) {
  const { method, args = [], tag, provider, timeout } = input;
  const { attachments, ...preferred } = context.env.callDefaults;
  const options = { attachments: attachmentsOf({ ...attachments, ...input.attachments }), timeout };
  const choice = { ...serviceKey(input), tag, provider, preferred };
  return (await context.dubbo()).prepare(choice, { method, args, zone: context.env.timezone, inspector }, options);
}

/** `shown` stands for the input on the approval page, and `zone` is for the times in the reply. */
export async function planCall(input: CallInput, context: Context, shown = input, zone?: string) {
  const { method, tag, fields = [] } = input;
  const call = await prepareCall(input, context);
  const configured = mask(withoutSecretValues(context.env.callDefaults.attachments), context.env);
  const attachments = attachmentsOf({ ...configured, ...shown.attachments });
  return {
    proposal: (): Proposal => ({
      title: t`Call ${methodName(method)}?`,
      facts: [
        [t`Service`, call.service],
        [t`Method`, call.method],
        [t`Arguments`, JSON.stringify(shown.args ?? [], undefined, 2)],
        [t`Attachments`, Object.keys(attachments).length > 0 ? JSON.stringify(attachments, undefined, 2) : ''],
        [t`Tag`, tag ?? ''],
        [t`Provider`, call.pinned.join(', ')],
        [t`Application`, call.application ?? ''],
        [t`Registry`, call.registry],
      ],
      effects: [
        t`This method may change data. TxLens sends it once, and cannot undo it.`,
        ...(call.isUnchecked
          ? [t`The provider publishes no metadata, so the fields were not checked. It drops a misspelt one.`]
          : []),
      ],
      warning: call.warning,
    }),
    async send() {
      const { read, ...answer } = await call.send(zone ?? context.zone, context.signal);
      const picked = fields.length > 0 ? pickFields(read, fields) : undefined;
      const tokens = input.maxTokens ?? DEFAULT_TOKENS;
      const room = Math.max(tokens - OTHER_TOKENS, tokens / 2);
      const reply: { value: Json; cut?: string[] } = context.forModel
        ? fitReply(picked ? () => picked.value : read, room, (text) => mask(text, context.env))
        : (picked ?? { value: read() });
      return {
        service: call.service,
        method: call.method,
        ...answer,
        ...picked,
        ...reply,
        ...(call.incomplete.length > 0 && { incomplete: call.incomplete }),
      };
    },
  };
}

export type CallResult = Awaited<ReturnType<Awaited<ReturnType<typeof planCall>>['send']>>;

export const dubboInvoke = change<CallInput, CallResult>({
  name: 'dubbo_invoke',
  summary:
    'Call a Dubbo method once. args is a JSON array, attachments a JSON object. For an overload, give method as name(long). fields narrows the reply: ["records.id"]. A write waits for the user to click.',
  effect: 'destroy',
  uses: 'dubbo',
  input: callInput,

  normalize(raw) {
    const { args, attachments, fields, jsonPath, paramTypes, ...rest } = acceptInterfaceName(raw);
    // A list may come as JSON text, and a sole argument may come bare.
    const given = fromJsonText(args ?? '', 'args');
    const paths = fromJsonText(fields || jsonPath || '', 'fields');
    return {
      ...rest,
      method: withParamTypes(rest.method, paramTypes),
      args: given === '' || Array.isArray(given) ? given : [given],
      attachments: fromJsonText(attachments ?? '', 'attachments'),
      fields: typeof paths === 'string' && paths ? paths.split(',') : paths,
    };
  },

  isRead: ({ service, method }, env) => onlyReads(parseKey(service).service, methodName(method), env.methods),

  forAudit({ attachments, ...input }) {
    return {
      ...input,
      ...(takesSecret(input.method) && { args: HIDDEN }),
      ...(attachments && { attachments: withoutSecretValues(attachments) }),
    };
  },

  plan: (input, context) => planCall(input, context),

  render({ service, method, provider, elapsedMs, value, cut }) {
    // Only a model's result says what was cut.
    const json = cut ? forModel(value) : JSON.stringify(value);
    return paragraphs(
      `${service} ${method} at ${provider}, ${elapsedMs} ms:`,
      asData(json),
      json.includes('"$rows":') && 'Each of $rows is an object: its $columns in order, plus all of $same.',
    );
  },
  caveats: ({ missingFields = [], incomplete = [], cut = [] }) =>
    paragraphs(
      missingFields.length > 0 && `Not in the reply, or null: ${oneLine(missingFields.join(', '))}.`,
      incompleteLines(incomplete),
      cut.length > 0 && `CUT: ${oneLine(cut.join('; '))}. ${FOR_MORE}`,
    ),
  tokens: (input) => input.maxTokens,
  whenCut: FOR_MORE,
});
