import { readFileSync } from 'node:fs';
import { t } from '@vscode/l10n';
import { Properties, type PropertyNode } from 'properties-file/parser';
import { codeOf, Problem } from '../problem.ts';
import type { Setting, Source } from './source.ts';

export const notUtf8 = (text: string) => text.includes('\uFFFD') || text.includes('\0');
export const wrongEncoding = (where: string) =>
  new Problem('config', t`${where} is not UTF-8 text.`, t`Save the file as UTF-8.`);

/** Java drops the backslash of `\d` and turns the one of `C:\temp` into a tab. Nobody means either. */
const hasStrayBackslash = (written: string) => written.replace(/\\(u[\da-f]{4}|[\\:=#! ])/gi, '').includes('\\');

const inQuotes = /^(["'])(.*)\1$/s;

/** Quotes come from the habit of shells and YAML. Only a password could really have them. */
const valueOf = ({ value, escapedValue }: PropertyNode) =>
  inQuotes.test(escapedValue.trim()) ? value.trim().slice(1, -1) : value.trim();

function valueProblem(node: PropertyNode, where: string, earlier: Setting | undefined): Problem | undefined {
  if (notUtf8(node.value)) return wrongEncoding(where);
  if (hasStrayBackslash(node.escapedValue)) {
    return new Problem('config', t`${where} has a single backslash, which Java drops.`, t`Write each backslash twice.`);
  }
  if (node.key.endsWith('password') && inQuotes.test(node.escapedValue.trim())) {
    const escaped = node.escapedValue.trim().startsWith('"') ? '\\u0022' : '\\u0027';
    const next = t`Remove them. If they belong to it, write the first as ${escaped}.`;
    return new Problem('config', t`${where} is in quotes, which Java keeps as part of the password.`, next);
  }
  if (earlier && earlier.value !== valueOf(node)) {
    return new Problem('config', t`${node.key} is set at both ${earlier.where} and ${where}.`, t`Keep one of them.`);
  }
  return earlier?.problem;
}

export function parseProperties(name: string, text: string): Source {
  const settings = new Map<string, Setting>();
  for (const node of new Properties(text).nodes) {
    if (node.type !== 'property') continue;
    const key = node.key.trim();
    const where = `${name}:${node.startingLineNumber}`;
    if (notUtf8(key)) return { settings, problem: wrongEncoding(where) };
    // A line of full-width spaces, which a Chinese input method leaves behind.
    if (!key && !node.value.trim()) continue;
    if (!node.separatorChar && !(key.includes('.') && node.value)) {
      // The line is not quoted: it may be the rest of a password.
      const problem = new Problem(
        'config',
        t`${where} is not a setting.`,
        t`Write it as key=value, with an ASCII "=".`,
      );
      return { settings, problem };
    }
    settings.set(key, { value: valueOf(node), where, problem: valueProblem(node, where, settings.get(key)) });
  }
  return { settings };
}

export function readProperties(path: string, { required }: { required: boolean }): Source {
  let bytes: Buffer;
  try {
    bytes = readFileSync(path);
  } catch (error) {
    const code = codeOf(error);
    const problem = new Problem('config', t`Cannot read ${path} (${code}).`, t`Check the path and its permissions.`);
    return { settings: new Map(), ...((required || code !== 'ENOENT') && { problem }) };
  }
  return parseProperties(path, new TextDecoder().decode(bytes));
}
