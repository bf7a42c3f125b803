import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import type { Setting } from './source.ts';
import { flag, httpAddresses, milliseconds, oneOf, pattern, registry, text, zone, type ValueKind } from './values.ts';

/** Every key under `env.NAME.`. A test holds the editor's settings schema and the manual to this table. */
export const environmentKeys = {
  'seata.url': httpAddresses,
  'seata.username': text,
  'seata.password': text,
  registry,
  type: oneOf('zookeeper', 'dubbo-admin'),
  admin_url: text,
  admin_api_prefix: text,
  timeout: milliseconds,
  readonly: flag,
  data_masking: flag,
  timezone: zone,
};

export const globalKeys = { 'active.env': text, 'security.readonly.regex': pattern };

export type EnvironmentKey = keyof typeof environmentKeys;

/** Keys that come from one source together, so that one source's login never goes to another's address. */
export const keyGroups = {
  seata: { addresses: ['seata.url'], others: ['seata.username', 'seata.password'] },
  dubbo: { addresses: ['registry', 'admin_url'], others: ['type', 'admin_api_prefix'] },
} satisfies Record<string, { addresses: EnvironmentKey[]; others: EnvironmentKey[] }>;

/** What an environment can offer, and what an operation can use. */
export type Part = keyof typeof keyGroups;

function expandVariables({ value, where }: Setting): string {
  return value.replace(/\$\{([A-Za-z_]\w*)(?::([^}]*))?\}/g, (_, name: string, fallback: string | undefined) => {
    const found = process.env[name] ?? fallback;
    if (found !== undefined) return found;
    const cause = t`${where} uses the variable ${name}, which is not set.`;
    throw new Problem('config', cause, t`Set it where TxLens or the editor starts, or write the value itself.`);
  });
}

/** The value is never quoted in an error: it may hold a password. */
export function readSetting<T>(key: string, setting: Setting, kind: ValueKind<T>): T {
  if (setting.problem) throw setting.problem;
  const value = kind.read(expandVariables(setting));
  if (value !== undefined) return value;
  throw new Problem('config', t`${key} at ${setting.where} is not valid.`, t`Set it to ${kind.expected()}.`);
}
