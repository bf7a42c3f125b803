// What the editors of JSON and TOML have in common.
import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { orUndefined, Problem } from '../../core/problem.ts';
import { isRecord } from '../../core/text/json.ts';

export const ENTRY_NAME = 'txlens';

export type Table = Record<string, unknown>;

/** Changes only the text of our entry. The text has no byte order mark. */
export interface Format {
  /** Where the servers are listed. */
  key: string;
  /**
   * Values beside the servers serve only to compare, and may be left as text. Throws where the text is broken, without
   * quoting it: the line may hold a secret.
   */
  read(text: string, file: string): Table;
  add(text: string, entry: Table): string;
  update(text: string, from: Table, to: Table): string;
  remove(text: string): string;
  /** The entry alone. */
  show(entry: Table): string;
}

export const lineEndOf = (text: string) => /\r\n|\n|\r/.exec(text)?.[0] ?? '\n';

export function placeOf(file: string, text: string, offset: number): string {
  const lines = text.slice(0, offset).split(/\r\n|\n|\r/);
  return `${file}:${lines.length}:${lines.at(-1)!.length + 1}`;
}

export const broken = (cause: string) => new Problem('config', cause, t`Mend it, then run this command again.`);

export const notATable = (key: string, place: string) =>
  broken(t`${key} at ${place} should hold names with their values.`);

export const entryIn = (document: Table, { key }: Format) =>
  (document[key] as Table | undefined)?.[ENTRY_NAME] as Table | undefined;

/** An empty list of servers counts as none. The clone gives both parsers' objects one prototype. */
function withOnly(document: Table, { key }: Format, entry: Table | undefined): Table {
  const servers = isRecord(document[key]) ? document[key] : {};
  return structuredClone({ ...document, [key]: { ...servers, [ENTRY_NAME]: entry } });
}

/** The text with this entry, or with none. It is read back, and refused unless all the rest means what it did. */
export function withEntry(format: Format, text: string, file: string, entry: Table | undefined): string {
  const before = format.read(text, file);
  const present = entryIn(before, format);
  if (isDeepStrictEqual(structuredClone(present), structuredClone(entry))) return text;
  const checked = orUndefined(() => {
    const edited = !entry
      ? format.remove(text)
      : present
        ? format.update(text, present, entry)
        : format.add(text, entry);
    const after = format.read(edited, file);
    const found = withOnly(after, format, entryIn(after, format));
    return isDeepStrictEqual(found, withOnly(before, format, entry)) ? edited : undefined;
  });
  if (checked !== undefined) return checked;
  const next = t`Edit it by hand. txlens install --print CLIENT gives the entry.`;
  throw new Problem('unsupported', t`${file} has a layout that TxLens cannot edit safely.`, next);
}
