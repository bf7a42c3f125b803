import { oneLine } from '../../core/text/data.ts';
import { forPosixShell } from '../../core/text/shell.ts';

type Flags = Record<string, string | boolean | undefined>;

/** PowerShell reads it the same, unless the word has a single quote. */
const quoted = (word: string) => forPosixShell(oneLine(word));

/** A command to copy. Its values may be a server's, so none can act as shell syntax or as a flag. */
export function commandLine(command: string, values: string[], flags: Flags = {}): string {
  const options = Object.entries(flags).flatMap(([name, value]) =>
    typeof value === 'string' ? [`--${name}`, quoted(value)] : value ? [`--${name}`] : [],
  );
  const words = values.map(quoted);
  const rest = values.some((value) => value.startsWith('-')) ? [...options, '--', ...words] : [...words, ...options];
  return ['txlens', command, ...rest].join(' ');
}
