// What was typed, pasted or passed as an argument: an address or a log's path, perhaps with its key before it.
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { t } from '@vscode/l10n';
import { connectionOf, isAddressKey } from '../../core/config/connections.ts';
import { asText, type Keys } from '../../core/config/editor-settings.ts';
import { logKey } from '../../core/config/evidence-sources.ts';
import { variableFor } from '../../core/config/lines.ts';
import { isKnownKey } from '../../core/config/schema.ts';
import { list } from '../../core/config/values.ts';
import { Problem } from '../../core/problem.ts';
import { readAddress } from '../../core/setup/address.ts';
import { kindAt, refuseVariables, toEntry, type Draft } from '../../core/setup/draft.ts';
import { isAddressOf, type LogDraft } from '../../core/setup/file-edit.ts';

/** What an address may be, or a log. A log with no key has not been told whose it is. */
export type Given = Draft[] | (Pick<LogDraft, 'paths'> & { key?: string | undefined });

const looksLikePath = (text: string) =>
  /^([/~]|\.\.?([/\\]|$)|[a-z]:[/\\]|\\\\)|^[^:]*(\.log|\.out|\*)$/i.test(text) ||
  (/[/\\]/.test(text) && existsSync(text));

/** An MCP client starts TxLens in any folder, so a path is made absolute. */
export function readPaths(text: string): string[] {
  refuseVariables(text);
  const paths = list.read(text.replace(/^(["'])(.*)\1$/s, '$2'));
  if (!paths) throw new Problem('usage', t`No path was given.`, t`Give ${list.expected()}.`);
  return paths.map((path) => (path.startsWith('~') ? path : resolve(path)));
}

export function readGiven(typed: string): Given {
  const [, key = '', value = ''] = /^(?:env\.[^.=]+\.)?([\p{L}\d_.-]+)\s*=\s*(.*)$/su.exec(typed.trim()) ?? [];
  if (logKey.test(key) && key.endsWith('logs')) return { key, paths: readPaths(value) };
  if (isAddressKey(key) && !key.includes('.cluster.')) {
    const name = /^database\.([^.]+)/.exec(key)?.[1];
    return readAddress(value, kindAt(key)).map((draft) => ({ ...draft, name }));
  }
  // Its value would be taken for a host's name.
  if (isKnownKey(key) || (key && !/[:/]/.test(value)) || /password|secret|token/i.test(key))
    throw new Problem('usage', t`txlens init does not take ${key}.`, t`Write that line by hand.`);
  return looksLikePath(typed.trim().replace(/^["']/, '')) ? { paths: readPaths(typed.trim()) } : readAddress(typed);
}

export const keyOf = (draft: Draft) => toEntry(draft).account.address;

/** The environment variables that may hold its user name and password. */
export function variablesOf(env: string, draft: Draft): [username: string, password: string] {
  const { username, password } = toEntry(draft).account;
  return [variableFor(`env.${env}.${username}`), variableFor(`env.${env}.${password}`)];
}

const soleKey = (drafts: Draft[]) => (new Set(drafts.map(keyOf)).size === 1 ? keyOf(drafts[0]!) : undefined);

export function refuseRivals(addresses: Draft[][]): void {
  const keys = addresses.flatMap((drafts) => connectionOf(soleKey(drafts) ?? '') ?? []);
  const twice = keys.find((key, index) => keys.indexOf(key) < index);
  if (!twice) return;
  const next = t`Put each one's key before it, as in admin_url=ADDRESS or database.NAME.url=ADDRESS. Join the nodes of one cluster with commas.`;
  throw new Problem('usage', t`Two addresses would both be ${twice}.`, next);
}

export function wouldReplace(env: string, keys: string[]): Problem {
  const next = t`Add --replace to replace it and its login, or give another name. If this is something else, put its own key before it.`;
  return new Problem('refused', t`${env} has another address at ${keys.join(', ')}.`, next);
}

/**
 * Arguments, with their logins from variables. Each login goes to one address alone.
 * `staying` are the environment's addresses that are not to be replaced: a variable may have been set for one of them.
 */
export function readArguments(env: string, words: string[], staying: Keys): Given[] {
  const all = words.map(readGiven);
  const addresses = all.filter((given) => Array.isArray(given));
  const exposed = addresses.find(([first]) => first!.password)?.[0];
  if (exposed) {
    const next = t`Leave it out, and set ${variablesOf(env, exposed).join(', ')}.`;
    throw new Problem('usage', t`A password in an argument can be seen by other users of this machine.`, next);
  }
  const taken = addresses.map(soleKey);
  const withLogins = addresses.map((drafts) => {
    const free = drafts.filter((draft) => !taken.includes(keyOf(draft)));
    const possible = (free.length > 0 ? free : drafts).map((draft) => {
      const [username, password] = variablesOf(env, draft).map((name) => process.env[name] || undefined);
      return { ...draft, username: username?.trim() ?? draft.username, password };
    });
    const meant = possible.find(({ password }) => password);
    const present = meant && asText(staying[keyOf(meant)]);
    if (present && !isAddressOf(meant, present)) throw wouldReplace(env, [keyOf(meant)]);
    return meant ? possible.filter(({ kind }) => kind === meant.kind) : possible;
  });
  refuseRivals(withLogins);
  return [...withLogins, ...all.filter((given) => !Array.isArray(given))];
}
