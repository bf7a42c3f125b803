import { asData } from './data.ts';

export type Columns<Row> = Record<string, (row: Row) => string | number | undefined>;

function cell(value: string | number | undefined): string {
  if (typeof value !== 'string') return String(value ?? '');
  return value.includes('|') || value.includes('\n') ? value.replaceAll('|', '\\|').replaceAll('\n', '\\n') : value;
}

/** Columns whose values come back together, such as an application and its group. */
export interface Bundle<Row> {
  name: string;
  columns: string[];
  /** A telling code. Letters stand in where there is none, or where it would not tell the values apart. */
  code?: (row: Row) => string | number | undefined;
}

type Column = [name: string, cells: string[]];

const letters = (index: number) => String.fromCharCode(65 + (index % 26)) + (Math.floor(index / 26) || '');
const lengthOf = (texts: string[]) => texts.reduce((sum, text) => sum + text.length, 0);

/** One column of codes in place of the members, with a line that spells out each code. Only where that is shorter. */
function coded<Row>(rows: readonly Row[], members: Column[], { name, code }: Bundle<Row>) {
  const firstRows = new Map<string, number>();
  let before = 0;
  /** For each row, the first that has the same values. */
  const alike = rows.map((_, at) => {
    const values = members.length > 1 ? members.map((member) => member[1][at]).join('\n') : members[0]![1][at]!;
    before += values.length;
    if (!firstRows.has(values)) firstRows.set(values, at);
    return firstRows.get(values)!;
  });
  const spelt = (at: number) => members.filter(([, cells]) => cells[at]).map(([one, cells]) => `${one}=${cells[at]}`);
  const firsts = [...firstRows.values()].filter((at) => members.some(([, cells]) => cells[at]));
  const telling = firsts.map((at) => cell(code?.(rows[at]!)));
  const isTelling = new Set(telling.filter(Boolean)).size === firsts.length;
  const codes = new Map(firsts.map((at, index) => [at, isTelling ? telling[index]! : letters(index)]));
  const legend = firsts.map((at) => `where ${name}=${codes.get(at)}: ${spelt(at).join('|')}`);
  const cells = alike.map((at) => codes.get(at) ?? '');
  return lengthOf(legend) + lengthOf(cells) < before ? { legend, cells } : undefined;
}

/**
 * Lays rows out with few tokens. An empty column is dropped, and from three rows up, a column with one value
 * throughout is said once. The first column always stays, as it names the row.
 */
export function layOut<Row>(
  rows: readonly Row[],
  columns: Columns<Row>,
  bundles: Bundle<Row>[] = [],
): { head: string[]; lines: string[] } {
  const shared: string[] = [];
  let kept: Column[] = [];
  for (const [name, read] of Object.entries(columns)) {
    const cells = rows.map((row) => cell(read(row)));
    const [first] = cells;
    if (kept.length === 0 || cells.some((value) => value !== first) || (first && rows.length < 3)) {
      kept.push([name, cells]);
    } else if (first) {
      shared.push(`${name}=${first}`);
    }
  }
  const head = shared.length > 0 ? [`all: ${shared.join('|')}`] : [];
  for (const bundle of bundles) {
    const members = kept.filter(([name]) => bundle.columns.includes(name));
    const short = members.length > 0 && coded(rows, members, bundle);
    if (!short) continue;
    head.push(...short.legend);
    kept = kept.with(kept.indexOf(members[0]!), [bundle.name, short.cells]).filter((one) => !members.includes(one));
  }
  return {
    head: [...head, kept.map(([name]) => name).join('|')],
    lines: rows.map((_, index) => kept.map(([, cells]) => cells[index]).join('|')),
  };
}

export function table<Row>(rows: readonly Row[], columns: Columns<Row>): string {
  if (rows.length === 0) return '';
  const { head, lines } = layOut(rows, columns);
  return asData([...head, ...lines].join('\n'));
}

export const counted = (count: number, noun: string) => `${count} ${noun}${count === 1 ? '' : 's'}`;

/** Joins the parts of a reply, leaving out those that have nothing to say. */
export const paragraphs = (...parts: (string | false | undefined)[]) => parts.filter(Boolean).join('\n');
