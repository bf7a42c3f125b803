// SQL is built from parts, so that a name or a value from anywhere stays a name or a value.
import type { Dialect } from '../config/jdbc.ts';

/** A value as a database gives and takes it: exact text, bytes or NULL. */
export type Cell = string | Buffer | null;

type Part = string | { name: string[] } | { value: Cell };

export class Sql {
  readonly parts: Part[];

  constructor(parts: Part[]) {
    this.parts = parts;
  }
}

/** Text and bytes become parameters. A number is our own, such as a limit, and is written in place. */
export function sql(fixed: readonly string[], ...given: (Sql | Cell | number)[]): Sql {
  return new Sql(
    fixed.flatMap((text, index): Part[] => {
      const value = given[index];
      if (value === undefined) return [text];
      if (value instanceof Sql) return [text, ...value.parts];
      return [text, typeof value === 'number' ? String(value) : { value }];
    }),
  );
}

/** An identifier, with its qualifiers first. */
export const name = (...path: string[]) => new Sql([{ name: path }]);

export const joined = (items: readonly (Sql | Cell | number)[], separator = ', ') =>
  sql(
    Array.from({ length: items.length + 1 }, (_, index) => (index > 0 && index < items.length ? separator : '')),
    ...items,
  );

/** Reads a name as it is written in SQL, such as shop.`order`. PostgreSQL folds what is not quoted. */
export function pathOf(written: string, dialect: Dialect): string[] {
  const parts = written.match(/`(?:[^`]|``)*`(?=\.|$)|"(?:[^"]|"")*"(?=\.|$)|[^.]+/g) ?? [written];
  return parts.map((part) => {
    const [, mark, inner] = /^([`"])(.*)\1$/s.exec(part) ?? [];
    if (mark) return inner!.replaceAll(mark + mark, mark);
    return dialect === 'postgresql' ? part.toLowerCase() : part;
  });
}

function write({ parts }: Sql, dialect: Dialect, writeValue: (value: Cell) => string): string {
  const mark = dialect === 'mysql' ? '`' : '"';
  const quoted = (word: string) => mark + word.replaceAll(mark, mark + mark) + mark;
  return parts
    .map((part) => {
      if (typeof part === 'string') return part;
      return 'name' in part ? part.name.map(quoted).join('.') : writeValue(part.value);
    })
    .join('');
}

/** For a driver. */
export function compile(query: Sql, dialect: Dialect): { text: string; values: Cell[] } {
  const values: Cell[] = [];
  const text = write(query, dialect, (value) => (values.push(value), dialect === 'mysql' ? '?' : `$${values.length}`));
  return { text, values };
}

/** A backslash depends on the server's mode, and the others would not survive a terminal or a reply's data tags. */
const unsafeInLiteral = /[\\<\p{C}\p{Zl}\p{Zp}\u{E0100}-\u{E01EF}]/gu;

function literal(value: Cell, dialect: Dialect): string {
  if (value === null) return 'NULL';
  if (typeof value !== 'string') {
    return dialect === 'mysql' ? `X'${value.toString('hex')}'` : `decode('${value.toString('hex')}', 'hex')`;
  }
  const inner = value.replaceAll("'", "''");
  if (inner.search(unsafeInLiteral) < 0) return `'${inner}'`;
  if (dialect === 'mysql') return `_utf8mb4 X'${Buffer.from(value).toString('hex')}'`;
  const escape = (found: string) => `\\+${found.codePointAt(0)!.toString(16).padStart(6, '0')}`;
  return `U&'${inner.replace(unsafeInLiteral, escape)}'`;
}

/** For a person to read and run. */
export const spellOut = (query: Sql, dialect: Dialect) => write(query, dialect, (value) => literal(value, dialect));

/** Digits that are to be a number in SQL: MySQL compares and adds quoted ones as doubles. */
export const numeral = (text: string) => (/^-?\d+(\.\d+)?(e[+-]?\d+)?$/i.test(text) ? new Sql([text]) : sql`${text}`);
