import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { isRecord } from '../text/json.ts';
import { withoutCredentials } from '../text/redact.ts';
import { accountsIn } from './connections.ts';
import type { Setting, Source } from './source.ts';

/** One environment's, by the key that each stands for. `address` is the only one that it may be sent to. */
export type StoredPasswords = Record<string, { address: string; password: string }>;

/** The user's own values of txlens.environments and txlens.activeEnvironment. */
export interface EditorSettings {
  environments: unknown;
  active: unknown;
  /** From the editor's secret storage, by environment. */
  passwords?: Map<string, StoredPasswords>;
}

/** One environment's settings, with the keys of config.properties. */
export type Keys = Record<string, unknown>;

const SETTING = 'txlens.environments';

/** Keys may be dotted or nested. */
export const dotted = (keys: Keys, prefix = ''): Keys =>
  Object.fromEntries(
    Object.entries(keys).flatMap(([key, value]) =>
      isRecord(value) ? Object.entries(dotted(value, `${prefix}${key}.`)) : [[prefix + key, value]],
    ),
  );

export const asText = (value: unknown) =>
  [value ?? []]
    .flat()
    .map((part) => (typeof part === 'string' ? part.trim() : JSON.stringify(part)))
    .join(',');

export function environmentsIn(setting: unknown = {}): Record<string, Keys> | Problem {
  if (isRecord(setting) && Object.values(setting).every(isRecord)) return setting as Record<string, Keys>;
  const example = '{"test": {"seata.url": "http://127.0.0.1:7091"}}';
  return new Problem('config', t`${SETTING} must map each name to its settings.`, t`For example: ${example}`);
}

/** A password that is written in the settings is the one that counts. */
function* storedSettings(name: string, keys: Keys, passwords: StoredPasswords): Iterable<[string, Setting]> {
  for (const account of accountsIn(Object.keys(keys))) {
    const [stored, address] = [passwords[account.password], asText(keys[account.address])];
    if (!stored || !address || asText(keys[account.password])) continue;
    const where = `${SETTING}.${name}.${account.password}`;
    if (stored.address === address) {
      yield [account.password, { value: stored.password, where, isLiteral: true }];
    } else if (asText(keys[account.username])) {
      const cause = t`${account.address} of ${name} has changed, and its saved password is only for ${withoutCredentials(stored.address)}.`;
      const next = t`Run "TxLens: Set Password" to give the new address its password, or change the address back.`;
      yield [account.password, { value: '', where, problem: new Problem('login', cause, next) }];
    }
  }
}

export function fromEditorSettings({ environments, active, passwords }: EditorSettings): Source {
  const settings = new Map<string, Setting>();
  if (typeof active === 'string' && active.trim()) {
    settings.set('active.env', { value: active.trim(), where: 'txlens.activeEnvironment' });
  }
  const all = environmentsIn(environments);
  if (all instanceof Problem) return { settings, problem: all };
  for (const [name, written] of Object.entries(all)) {
    const keys = dotted(written);
    for (const [key, value] of Object.entries(keys)) {
      if (value !== null)
        settings.set(`env.${name}.${key}`, { value: asText(value), where: `${SETTING}.${name}.${key}` });
    }
    for (const [key, setting] of storedSettings(name, keys, passwords?.get(name) ?? {})) {
      settings.set(`env.${name}.${key}`, setting);
    }
  }
  return { settings };
}
