import { t } from '@vscode/l10n';
import * as z from 'zod';
import { isReadingMethod } from '../dubbo/reading-methods.ts';
import { methodName } from '../dubbo/service-key.ts';
import { MAX_TOKENS } from '../pipeline/cap.ts';
import { mentionsSecret } from '../pipeline/mask.ts';
import { fromJsonText } from '../pipeline/validate.ts';
import { asData } from '../text/data.ts';
import { HIDDEN } from '../text/redact.ts';
import { acceptInterfaceName, serviceKey } from './dubbo-arguments.ts';
import { change, optionalText } from './operation.ts';

export const dubboInvoke = change({
  name: 'dubbo_invoke',
  summary:
    'Call a Dubbo method once, such as to check an order. Quote long ids. For an overload, give method as name(long). A write waits for the user to click.',
  effect: 'destroy',
  uses: 'dubbo',
  input: z.object({
    service: z.string(),
    method: z.string().max(2000),
    args: z.array(z.unknown()).optional(),
    version: optionalText,
    group: optionalText,
    maxTokens: z.int().min(100).max(MAX_TOKENS).optional(),
    env: optionalText,
  }),

  normalize(raw) {
    const { args, ...rest } = acceptInterfaceName(raw);
    if (args === undefined || args === null || args === '') return rest;
    // The list may come as JSON text, and a sole argument may come bare.
    const given = fromJsonText(args, 'args');
    return { ...rest, args: Array.isArray(given) ? given : [given] };
  },

  isRead: ({ method }, env) => isReadingMethod(methodName(method), env.readingVerbs),

  // Arguments have no names for masking to go by.
  forAudit: (input) => (mentionsSecret(input.method) ? { ...input, args: HIDDEN } : input),

  async plan(input, context) {
    const { method, args = [] } = input;
    const dubbo = await context.dubbo();
    const call = await dubbo.prepare(serviceKey(input), { method, args, zone: context.env.timezone });
    return {
      proposal: () => ({
        title: t`Call ${methodName(method)}?`,
        facts: [
          [t`Service`, call.service],
          [t`Method`, call.method],
          [t`Arguments`, JSON.stringify(args, undefined, 2)],
          [t`Application`, call.application ?? ''],
          [t`Registry`, call.registry],
        ],
        effects: [t`By its name, this method may change data. It is sent once, and TxLens cannot undo it.`],
      }),
      send: async () => ({
        service: call.service,
        method: call.method,
        ...(await call.send(context.zone, context.signal)),
      }),
    };
  },

  render: ({ service, method, provider, elapsedMs, value }) =>
    `${service} ${method} at ${provider}, ${elapsedMs} ms:\n${asData(JSON.stringify(value))}`,
  tokens: (input) => input.maxTokens,
  whenCut: 'For a read, call again with a larger maxTokens. Never repeat a write to see more.',
});
