import { createReadStream } from 'node:fs';
import { t } from '@vscode/l10n';
import { codeOf, orUndefined, Problem } from '../../core/problem.ts';

/** Twice what a Dubbo provider takes by default. */
const MAX_INPUT_MB = 16;

const nameOf = (path: string) => (path === '-' ? 'stdin' : path);

/** The path - is stdin. */
async function readInput(path: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  if (path === '-' && process.stdin.isTTY)
    console.error(t`Paste it, then press Enter and Ctrl+D (on Windows, Ctrl+Z and Enter).`);
  try {
    for await (const chunk of (path === '-' ? process.stdin : createReadStream(path)) as AsyncIterable<Buffer>) {
      if ((size += chunk.length) > MAX_INPUT_MB * 2 ** 20) break;
      chunks.push(chunk);
    }
  } catch (error) {
    throw new Problem('usage', t`Cannot read ${path} (${codeOf(error)}).`, t`Check the path and its permissions.`);
  }
  if (size <= MAX_INPUT_MB * 2 ** 20) return Buffer.concat(chunks);
  throw new Problem('usage', t`${nameOf(path)} is over ${MAX_INPUT_MB} MB.`, t`Give only the part that is needed.`);
}

export const readStdin = () => readInput('-');

/** For text that will be sent, so no character may be guessed. */
export async function readExactly(path: string): Promise<string> {
  const bytes = await readInput(path);
  const text = orUndefined(() => new TextDecoder('utf-8', { fatal: true }).decode(bytes));
  if (text !== undefined) return text;
  throw new Problem('usage', t`${nameOf(path)} is not UTF-8 text.`, t`Save the file as UTF-8.`);
}
