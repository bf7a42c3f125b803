// Adds connections to config.properties. Every line that is not theirs stays, byte for byte.
import { existsSync, readFileSync } from 'node:fs';
import { EOL } from 'node:os';
import { t } from '@vscode/l10n';
import { Configuration } from '../config/configuration.ts';
import { connectionOf, isAddressKey } from '../config/connections.ts';
import { asText } from '../config/editor-settings.ts';
import { parts, offers } from '../config/environment.ts';
import { exactLine } from '../config/lines.ts';
import { LiveConfiguration } from '../config/live-configuration.ts';
import { parseProperties } from '../config/properties.ts';
import { readSetting } from '../config/schema.ts';
import { list, text } from '../config/values.ts';
import { rewritePrivately } from '../private-file.ts';
import { orUndefined, Problem } from '../problem.ts';
import { readAddress } from './address.ts';
import { addressesOf, toEntry, type Draft } from './draft.ts';

export interface LogDraft {
  key: string;
  paths: string[];
}

export interface Additions {
  name: string;
  drafts: Draft[];
  logs: LogDraft[];
  /** False leaves the guard as it is. */
  readonly: boolean;
}

export interface Edit {
  file: string;
  /** By whole key. Undefined takes the key out. */
  changes: Map<string, string | undefined>;
  /** The keys whose addresses give way to others. */
  replaced: string[];
  content: Buffer;
}

/** Throws the first fault in it. A variable that this shell lacks is none, and neither is a file that is yet to be made. */
export function soundConfiguration(configFile: string | undefined): Configuration {
  const configuration = new LiveConfiguration(configFile).current();
  if (configFile !== undefined && !existsSync(configFile)) return new Configuration([], configuration.file);
  configuration.check();
  for (const name of configuration.names) {
    const layers = configuration.layersOf(name);
    const settings = layers.flatMap((layer) => [...layer]);
    for (const [, { problem }] of settings) if (problem) throw problem;
    const isExpanded = settings.every(([key, one]) => orUndefined(() => readSetting(key, one, text)) !== undefined);
    if (isExpanded && parts.some((part) => offers(layers, part))) configuration.environment(name);
  }
  return configuration;
}

/** However the file spells it. */
export const isAddressOf = ({ kind, address }: Draft, written: string) =>
  orUndefined(() => readAddress(written, kind)[0]!.address) === address;

const isStrictGuard = (key: string, value: string) => /\.(sql|repair)$/.test(key) && !/^true$/i.test(value);

/** Changes `keys`, which are the file's for this environment, and gives those whose addresses were replaced. */
function connect(keys: Map<string, string>, draft: Draft, elsewhere: Record<string, unknown>): string[] {
  const present = { ...elsewhere, ...Object.fromEntries(keys) };
  const { account, keys: added, password } = toEntry(draft, present);
  const isOwn = (key: string) => connectionOf(key) === connectionOf(account.address);
  const isSame = (key: string, value: string) => key === account.address && isAddressOf(draft, value);
  const others = Object.entries(present)
    .map(([key, value]): [string, string] => [key, asText(value)])
    .filter(([key, value]) => value && isOwn(key) && isAddressKey(key) && !isSame(key, value));

  if (others.length > 0 || !keys.get(account.address)) {
    // A login or a permission was given for the old server alone.
    for (const [key, value] of keys) if (isOwn(key) && !isStrictGuard(key, value)) keys.delete(key);
  } else if (draft.username) {
    keys.delete(account.password);
  } else {
    // As it is written, it may hold the login.
    delete added[account.address];
  }
  for (const [key, value] of Object.entries(added)) keys.set(key, asText(value));
  if (password) keys.set(account.password, password);
  return others.map(([key]) => key);
}

const settingsIn = (content: Buffer) => parseProperties('', new TextDecoder().decode(content)).settings;

/** A comment, or a line together with those that a backslash joins to it. */
const wholeLine = /(?!$)(?:(?:\xEF\xBB\xBF)?[ \t]*[#!][^\r\n]*|(?:\\(?:\r\n|[^]|$)|[^\\\r\n])*)(?:\r\n?|\n|$)/g;

/** Works on bytes, as a comment may be in GBK. New lines go after the last one that starts with `prefix`. */
function applyChanges(before: Buffer, changes: Edit['changes'], prefix: string): Buffer {
  const bytes = before.toString('latin1');
  const eol = /\r\n?|\n/.exec(bytes)?.[0] ?? EOL;
  const left = new Map(changes);
  function take(key: string): string {
    const value = left.get(key);
    left.delete(key);
    return value === undefined ? '' : Buffer.from(exactLine(key, value) + eol).toString('latin1');
  }
  let end: number | undefined;
  const lines = (bytes.match(wholeLine) ?? []).map((line, index) => {
    const [key = ''] = settingsIn(Buffer.from(line, 'latin1')).keys();
    if (key.startsWith(prefix)) end = index + 1;
    if (changes.has(key)) return take(key);
    return /[\r\n]$/.test(line) ? line : line + eol;
  });
  // An empty line sets a new environment apart, and ends a last line that goes on with a backslash.
  const gap = left.size > 0 && lines.length > 0 && (end === undefined || /\\\s*$/.test(lines[end - 1]!));
  lines.splice(end ?? lines.length, 0, gap ? eol : '', ...[...left.keys()].map(take));
  return Buffer.from(lines.join(''), 'latin1');
}

export function planEdit(configuration: Configuration, { name, drafts, logs, readonly }: Additions): Edit {
  const { file, names, active } = configuration;
  const before = existsSync(file) ? readFileSync(file) : Buffer.of();
  const [old, prefix] = [settingsIn(before), `env.${name}.`];
  const keys = new Map<string, string>();
  for (const [key, { value }] of old) if (key.startsWith(prefix)) keys.set(key.slice(prefix.length), value);
  const written = [...keys.keys()];

  const replaced = drafts.flatMap((draft) => connect(keys, draft, addressesOf(configuration, name)));
  for (const { key, paths } of logs)
    keys.set(key, [...new Set([...(list.read(keys.get(key) ?? '') ?? []), ...paths])].join(','));
  if (readonly) keys.set('readonly', 'true');

  const changes: Edit['changes'] = new Map();
  // A sole environment is active without being named so, and must stay active beside a second.
  if (names.length <= 1 && !names.includes(name) && !old.get('active.env')?.value)
    changes.set('active.env', active ?? name);
  for (const key of new Set([...written, ...keys.keys()]))
    if (keys.get(key) !== old.get(prefix + key)?.value) changes.set(prefix + key, keys.get(key));

  const content = applyChanges(before, changes, prefix);
  const now = settingsIn(content);
  for (const [key, value] of changes) {
    const setting = now.get(key);
    if ((setting && orUndefined(() => readSetting(key, setting, text))) !== value)
      throw new Problem('config', t`${key} would not be read back as it was given.`, t`Write that line by hand.`);
  }
  return { file, changes, replaced, content };
}

export const saveEdit = ({ file, content }: Edit) => rewritePrivately(file, content);
