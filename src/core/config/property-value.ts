// A value in config.properties, where what Java would read is not always what was meant.
import { t } from '@vscode/l10n';
import type { PropertyNode } from 'properties-file/parser';
import { unescapeContent } from 'properties-file/unescape';
import { Problem } from '../problem.ts';

const ESCAPED_U = String.raw`\u005cu`;

/** The parser throws at the \u of C:\users, and names no line. */
export const withSafeEscapes = (text: string) =>
  text.replace(/\\\\|\\u(?![\da-fA-F]{4})/g, (found) => (found === '\\u' ? ESCAPED_U : found));

/** Java drops the backslash of `\d` and turns the one of `C:\temp` into a tab. Nobody means either. */
const hasStrayBackslash = (written: string) => written.replace(/\\(u[\da-fA-F]{4}|[\\:=#! ])/g, '').includes('\\');

/** As Explorer shows it: C:\logs\new or \\server\share, with no backslash doubled after its start. */
const isPastedPath = (written: string) => hasStrayBackslash(written) && !/[^\s,，"]\\\\|\\:/.test(written);

const pathKey = /\.(logs|ca_file)$/;
const inQuotes = /^(["'])(.*)\1$/s;
const comment = /\s[#＃].*/s;

/** Where " #" could as well be a part of the value. */
const mayHoldHash = (key: string, written: string) =>
  pathKey.test(key) || /(password|cookie)$/.test(key) || /@|password=/i.test(written);

/** Java drops a last backslash that has no line to join. */
function writtenIn({ escapedValue, rawLines }: PropertyNode): string {
  const last = rawLines.findLast((line) => line !== '')!;
  const dropped = /(?<!\\)(\\\\)*\\$/.test(last) ? '\\' : '';
  return escapedValue.replaceAll(ESCAPED_U, '\\u') + dropped;
}

const plainSpace = (escape: string) => (escape === '\\ ' ? ' ' : escape);

/** A value that spells the $ of ${ as \u0024 has no variables. */
export const isLiteral = ({ escapedValue }: PropertyNode) => /(?<!\\)(\\\\)*\\u0024\{/.test(escapedValue);

export function readValue(node: PropertyNode, where: string): { value: string; problem?: Problem } {
  const { key } = node;
  const wrong = (cause: string, next: string) => ({
    value: node.value.trim(),
    problem: new Problem('config', cause, next),
  });
  let written = writtenIn(node);
  // A command's comments are the shell's business.
  if (comment.test(written) && !key.includes('logs_command')) {
    if (mayHoldHash(key, written)) {
      const next = t`Move a comment to a line of its own. If the # belongs to the value, write it as ${'\\#'}.`;
      return wrong(t`${where} has a # after a space, which Java keeps as part of the value.`, next);
    }
    written = written.replace(comment, '');
  }
  const isPasted = pathKey.test(key) && isPastedPath(written);
  if (!isPasted && hasStrayBackslash(written)) {
    return wrong(t`${where} has a single backslash, which Java drops.`, t`Write each backslash twice.`);
  }
  // A space that is spelt \u0020 is meant, so the trimming comes first.
  const value = isPasted ? written.trim() : unescapeContent(written.replace(/\\[\\ ]/g, plainSpace).trim());
  // Quotes come from the habit of shells and YAML. Only a password could really have them.
  const [, quote] = inQuotes.exec(written.trim()) ?? [];
  if (quote && key.endsWith('password')) {
    const next = t`Remove them. If they belong to it, write the first as ${quote === '"' ? '\\u0022' : '\\u0027'}.`;
    return wrong(t`${where} is in quotes, which Java keeps as part of the password.`, next);
  }
  return { value: quote ? value.slice(1, -1) : value };
}
