import { t } from '@vscode/l10n';
import { parseKey, type ServiceKey } from '../dubbo/service-key.ts';
import { fromJsonText, roundedNumber } from '../pipeline/validate.ts';
import { Problem } from '../problem.ts';
import { looksRounded, textOrDigits } from '../text/json.ts';

/** Dubbo-MCP's README says `service`, and its code takes `interfaceName`. */
export function acceptInterfaceName({ interfaceName, ...rest }: Record<string, unknown>): Record<string, unknown> {
  if (interfaceName && rest.service && rest.service !== interfaceName) {
    throw new Problem('usage', t`service and interfaceName differ.`, t`Pass only service.`);
  }
  return interfaceName ? { ...rest, service: interfaceName } : rest;
}

/** Dubbo-MCP takes an overload's types apart from its name. */
export function withParamTypes(method: unknown, paramTypes: unknown): unknown {
  const types = [fromJsonText(paramTypes ?? [], 'paramTypes')].flat().filter((type) => type !== '');
  if (types.length === 0 || typeof method !== 'string') return method;
  if (!method.includes('(') && types.every((type) => typeof type === 'string')) return `${method}(${types.join(', ')})`;
  throw new Problem(
    'usage',
    t`paramTypes does not fit the method.`,
    t`Leave it out, and write the method like ${'find(long)'}.`,
  );
}

/** The version and group may be inside `service` or beside it. */
export function serviceKey(input: ServiceKey): ServiceKey {
  const key = parseKey(input.service);
  for (const part of ['version', 'group'] as const) {
    if (key[part] && input[part] && key[part] !== input[part]) {
      throw new Problem('usage', t`${input.service} and ${part}=${input[part]} disagree.`, t`Give it once.`);
    }
    key[part] ??= input[part];
  }
  return key;
}

/** Dubbo acts on these itself: they would choose another service, or change how the arguments are read. */
const dubbosOwn =
  /^(path|interface|version|group|generic|dubbo|async|return|input|output|timeout|_TO|dubbo\.(force\.)?tag)$/i;

export function attachmentsOf(given: Record<string, unknown> = {}): Record<string, string> {
  const entries = Object.entries(given).map(([name, value]): [string, string] => {
    if (dubbosOwn.test(name)) {
      const next = t`Leave it out. The version, group, tag and timeout are arguments of their own.`;
      throw new Problem('usage', t`The attachment ${name} is Dubbo's own.`, next);
    }
    if (looksRounded(value)) throw roundedNumber(`attachments.${name}`);
    const text = typeof value === 'boolean' ? String(value) : textOrDigits(value);
    if (text !== undefined) return [name, text];
    throw new Problem('usage', t`The attachment ${name} is not text.`, t`Write it like ${'{"tenantId": "7"}'}.`);
  });
  return Object.fromEntries(entries);
}
