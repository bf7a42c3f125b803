import { readFile } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { t } from '@vscode/l10n';
import { codeOf, orUndefined, Problem } from '../../core/problem.ts';

export function readStdin(): Promise<Buffer> {
  if (process.stdin.isTTY) console.error(t`Paste it, then press Enter and Ctrl+D (on Windows, Ctrl+Z and Enter).`);
  return buffer(process.stdin);
}

/** For text that will be sent, so no character may be guessed. The path - is stdin. */
export async function readExactly(path: string): Promise<string> {
  const bytes = await (path === '-' ? readStdin() : readFile(path)).catch((error: unknown) => {
    throw new Problem('usage', t`Cannot read ${path} (${codeOf(error)}).`, t`Check the path and its permissions.`);
  });
  const text = orUndefined(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  if (text !== undefined) return text;
  throw new Problem('usage', t`${path === '-' ? 'stdin' : path} is not UTF-8 text.`, t`Save the file as UTF-8.`);
}
