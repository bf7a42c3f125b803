import { existsSync, readFileSync, statSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { Properties, type PropertyNode } from 'properties-file/parser';
import { codeOf, isMissingFile, Problem } from '../problem.ts';
import { isLiteral, readValue, withSafeEscapes } from './property-value.ts';
import { isKnownKey } from './schema.ts';
import type { Setting, Source } from './source.ts';

const MAX_FILE_MB = 1;

export const notUtf8 = (text: string) => text.includes('\uFFFD') || text.includes('\0');
export const wrongEncoding = (where: string) =>
  new Problem('config', t`${where} is not UTF-8 text.`, t`Save the file as UTF-8.`);

/** What a Chinese input method types before a key, as a comment's mark and as the sign after a key. */
const withAsciiSyntax = (text: string) =>
  text
    .replace(/(?<=^|[\r\n])[^\S\r\n]+/g, '')
    .replace(/(?<=^|[\r\n])＃/g, '#')
    .replace(/(?<=^|[\r\n])((?:env|active|security)\.[^\s=:＝：]+)[^\S\r\n]*[=:＝：][^\S\r\n]*/g, '$1=');

const settingStart = /^(env\.[^.\s]+\.[\w.-]+|active\.env|security\.readonly\.regex)[=\s]/;

/** As when a line is appended to a file whose last one has no end. */
const holdsSetting = (value: string) =>
  value
    .matchAll(/env\.[^.\s]+\.([\w.-]+)\s*=|security\.readonly\.regex\s*=/g)
    .some(([, key]) => key === undefined || isKnownKey(key));

/** The lost line may belong to any environment. No line is quoted: it may be the rest of a password. */
function lineProblem(node: PropertyNode, where: string): Problem | undefined {
  const { key, value, separatorChar, rawLines } = node;
  if (notUtf8(key)) return wrongEncoding(where);
  if (rawLines.slice(1).some((line) => settingStart.test(line))) {
    const next = t`Remove the backslash, or write it twice if it belongs to the value.`;
    return new Problem('config', t`${where} ends in a backslash, which joins the next setting to it.`, next);
  }
  if (!separatorChar && !(key.includes('.') && value)) {
    return new Problem('config', t`${where} is not a setting.`, t`Write it as key=value, with an ASCII "=".`);
  }
  if (holdsSetting(node.escapedValue)) {
    return new Problem('config', t`${where} has two settings on one line.`, t`Give each a line of its own.`);
  }
  return undefined;
}

function toSetting(node: PropertyNode, where: string, earlier: Setting | undefined): Setting {
  const { value, problem } = readValue(node, where);
  if (notUtf8(value)) return { value, where, problem: wrongEncoding(where) };
  if (problem || !earlier || earlier.value === value) return { value, where, problem: problem ?? earlier?.problem };
  const cause = t`${node.key} is set at both ${earlier.where} and ${where}.`;
  return { value, where, problem: new Problem('config', cause, t`Keep one of them.`) };
}

export function parseProperties(name: string, text: string): Source {
  const settings = new Map<string, Setting>();
  for (const node of new Properties(withSafeEscapes(withAsciiSyntax(text))).nodes) {
    if (node.type !== 'property') continue;
    const key = node.key.trim();
    const where = `${name}:${node.startingLineNumber}`;
    const problem = lineProblem(node, where);
    if (problem) return { settings, problem };
    settings.set(key, { ...toSetting(node, where, settings.get(key)), isLiteral: isLiteral(node) });
  }
  return { settings };
}

/** Notepad adds this ending, and Windows then hides it. */
export const asNotepadNames = (path: string) => `${path}.txt`;

export function readProperties(path: string, { required }: { required: boolean }): Source {
  let bytes: Buffer;
  try {
    if (statSync(path).size > MAX_FILE_MB * 2 ** 20) {
      const next = t`Check that it is the configuration file.`;
      return { settings: new Map(), problem: new Problem('config', t`${path} is over ${MAX_FILE_MB} MB.`, next) };
    }
    bytes = readFileSync(path);
  } catch (error) {
    const code = codeOf(error);
    const misnamed = code === 'ENOENT' && existsSync(asNotepadNames(path));
    const next = misnamed
      ? t`It was saved as ${asNotepadNames(path)}. Take the .txt off its name.`
      : t`Check the path and its permissions.`;
    const problem = new Problem('config', t`Cannot read ${path} (${code}).`, next);
    return { settings: new Map(), ...((required || misnamed || !isMissingFile(error)) && { problem }) };
  }
  return parseProperties(path, new TextDecoder().decode(bytes));
}
