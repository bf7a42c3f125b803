import { t } from '@vscode/l10n';
import { parseKey, type ServiceKey } from '../dubbo/service-key.ts';
import { Problem } from '../problem.ts';

/** Dubbo-MCP's README says `service`, and its code takes `interfaceName`. */
export function acceptInterfaceName({ interfaceName, ...rest }: Record<string, unknown>): Record<string, unknown> {
  if (interfaceName && rest.service && rest.service !== interfaceName) {
    throw new Problem('usage', t`service and interfaceName differ.`, t`Pass only service.`);
  }
  return interfaceName ? { ...rest, service: interfaceName } : rest;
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
