import * as z from 'zod';
import type { describeService } from '../dubbo/catalog.ts';
import { showKey } from '../dubbo/service-key.ts';
import { incompleteLines } from '../paging.ts';
import { asData } from '../text/data.ts';
import { textOrDigits } from '../text/json.ts';
import { counted, paragraphs } from '../text/table.ts';
import { acceptInterfaceName, serviceKey } from './dubbo-arguments.ts';
import { optionalText, query } from './operation.ts';

export type Variant = Awaited<ReturnType<typeof describeService>>['variants'][number];

const PROVIDERS_SHOWN = 8;

function showProviders({ key, providers }: Variant): string[] {
  const alike = Map.groupBy(providers, ({ application, release, tags, notCallable }) =>
    [
      application,
      release && `Dubbo ${release}`,
      tags.length > 0 && `tag=${tags.join(',')}`,
      notCallable && `(not callable: ${notCallable})`,
    ]
      .filter(Boolean)
      .join(' '),
  );
  const lines = [...alike].map(([about, all]) => {
    const urls = all.slice(0, PROVIDERS_SHOWN).map(({ url }) => url);
    return `  ${[...urls, ...(all.length > urls.length ? [`(+${all.length - urls.length})`] : []), about].join(' ')}`.trimEnd();
  });
  return [key, ...lines];
}

function showMethod({ returns, signature, notCallable, args }: Variant['methods'][number]): string {
  if (notCallable) return `${returns} ${signature} (not callable: ${notCallable})`;
  return `${returns} ${signature}${args?.length ? ` args: ${JSON.stringify(args)}` : ''}`;
}

function showMembers({ typed, methods, classes }: Variant): string {
  if (!typed) return `Methods, with no metadata for their types: ${methods.map(({ name }) => name).join(', ')}`;
  const declarations = classes.map(({ name, fields, constants }) =>
    constants.length > 0
      ? `enum ${name} {${constants.join(', ')}}`
      : `${name} {${fields.map((field) => `${field.type} ${field.name}`).join('; ')}}`,
  );
  return [...methods.map(showMethod), ...declarations].join('\n');
}

export const dubboGetServiceDetail = query({
  name: 'dubbo_get_service_detail',
  summary: "Show a Dubbo service's methods, DTO fields, versions and groups. With method, sample args too.",
  effect: 'read',
  uses: 'dubbo',
  input: z.object({ service: z.string(), method: optionalText, env: optionalText }),

  normalize(raw) {
    // Dubbo-MCP takes these two beside the service.
    const { version, group, ...rest } = acceptInterfaceName(raw);
    if (typeof rest.service !== 'string' || !(version || group)) return rest;
    const key = serviceKey({ service: rest.service, version: textOrDigits(version), group: textOrDigits(group) });
    return { ...rest, service: showKey(key) };
  },

  run: async (input, context) => (await context.dubbo()).describe(serviceKey(input), input.method),

  render({ service, variants, incomplete }) {
    // Versions often have the same signatures, which are then written once.
    const blocks = [...Map.groupBy(variants, showMembers)].map(([members, alike]) =>
      [...alike.flatMap(showProviders), members].join('\n'),
    );
    return paragraphs(
      `${counted(variants.length, 'variant')} (group/interface:version) of ${service}.`,
      variants.some(({ typed }) => !typed) && 'Where types are unknown, give them in the method: name(long, String).',
      incompleteLines(incomplete),
      asData(blocks.join('\n\n')),
    );
  },
  whenCut: 'Pass method to see only that method and its classes.',
});
