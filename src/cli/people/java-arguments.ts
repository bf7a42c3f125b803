// The arguments of a Dubbo call, as they come from a shell.
import { t } from '@vscode/l10n';
import { Problem } from '../../core/problem.ts';
import { looksRounded } from '../../core/text/json.ts';
import { readExactly } from './input.ts';

/** What a person typed has been through no double, so a long that ends in zeros is as exact as any. */
const parseTyped = (text: string): unknown =>
  JSON.parse(text, (_key, value: unknown, { source }) =>
    typeof value === 'number' && (looksRounded(value) || source !== String(value)) ? JSON.rawJSON(source!) : value,
  );

function fromWord(word: string, at: number): unknown {
  try {
    return parseTyped(word);
  } catch {
    // It was meant as JSON. Sent as text, it would suit a parameter that takes anything.
    if (!/^\s*'?[[{]/.test(word)) return word;
    const next = t`If the shell removed its quotes, put it in a file and pass @file. For text, write it as a JSON string: ${`'"[text]"'`}`;
    throw new Problem('usage', t`Argument ${at + 1} is not valid JSON.`, next);
  }
}

async function fromFile(path: string): Promise<unknown> {
  const text = await readExactly(path);
  try {
    return parseTyped(text);
  } catch {
    const cause = t`${path === '-' ? 'stdin' : path} is not valid JSON.`;
    throw new Problem('usage', cause, t`Give one JSON value, which is one argument.`);
  }
}

export const readArguments = (words: string[]) =>
  Array.fromAsync(words, (word, at) =>
    word === '-' || /^@./.test(word) ? fromFile(word.replace(/^@/, '')) : fromWord(word, at),
  );
