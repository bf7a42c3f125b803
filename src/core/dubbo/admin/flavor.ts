// What the Java admin and the Go rewrite each provide, and what they do alike.
import { t } from '@vscode/l10n';
import { Problem } from '../../problem.ts';
import type { Backend } from '../backend.ts';
import { parseDefinition, type Definition } from '../java/definition.ts';
import type { Provider } from '../registry/provider.ts';
import type { ServiceKey } from '../service-key.ts';

export interface Flavor extends Pick<Backend, 'definition' | 'prepare'> {
  keys(): Promise<ServiceKey[]>;
  /** Who serves what, without a request for each service. */
  owners(): Promise<{ service: string; application: string }[]>;
  providers(key: ServiceKey): Promise<Provider[]>;
}

/** As many requests as there are connections, so that none spends its timeout in the queue. */
export const AT_ONCE = 8;

export async function allPages<T>(
  label: string,
  load: (page: number, offset: number) => Promise<{ items: T[]; total: number }>,
): Promise<T[]> {
  const all: T[] = [];
  for (let page = 0; ; page++) {
    const { items, total } = await load(page, all.length);
    all.push(...items);
    if (all.length >= total) return all;
    if (items.length === 0)
      throw new Problem('bad-reply', t`${label} sent ${all.length} of ${total} rows.`, t`Call again.`);
  }
}

export function toDefinition(report: object, where: string): Definition {
  const { methods, classes } = parseDefinition(JSON.stringify(report), where);
  // The Java admin drops the constants of a Dubbo 2.7 enum, which would then pass for a bean with no fields.
  const described = classes.entries().filter(([, { fields, constants }]) => fields.size + constants.length > 0);
  return { methods, classes: new Map(described) };
}

export function cannotCarry(label: string, what: string, next = t`Leave it out, or call through a registry.`): Problem {
  return new Problem('unsupported', t`${label} cannot carry ${what} exactly. Nothing was sent.`, next);
}
