import { oneLine } from '../../core/text/data.ts';

type Flags = Record<string, string | boolean | undefined>;

/** For sh and its relatives. PowerShell reads it the same, unless the word has a single quote. */
function quoted(word: string): string {
  const text = oneLine(word);
  return /^[\p{L}\d_./:-]+$/u.test(text) ? text : `'${text.replaceAll("'", String.raw`'\''`)}'`;
}

/** A command to copy. Its values may be a server's, so none can act as shell syntax or as a flag. */
export function commandLine(command: string, values: string[], flags: Flags = {}): string {
  const options = Object.entries(flags).flatMap(([name, value]) =>
    typeof value === 'string' ? [`--${name}`, quoted(value)] : value ? [`--${name}`] : [],
  );
  const words = values.map(quoted);
  const rest = values.some((value) => value.startsWith('-')) ? [...options, '--', ...words] : [...words, ...options];
  return ['txlens', command, ...rest].join(' ');
}
