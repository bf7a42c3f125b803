import { asData } from './data.ts';

export type Columns<Row> = Record<string, (row: Row) => string | number | undefined>;

const cell = (value: string | number | undefined) =>
  String(value ?? '').replace(/[|\n]/g, (found) => (found === '|' ? '\\|' : '\\n'));

/**
 * Lays rows out with few tokens. An empty column is dropped, and from three rows up, a column with one value
 * throughout is said once. The first column always stays, as it names the row.
 */
export function layOut<Row>(rows: readonly Row[], columns: Columns<Row>): { head: string[]; lines: string[] } {
  const shared: string[] = [];
  const kept: [name: string, cells: string[]][] = [];
  for (const [name, read] of Object.entries(columns)) {
    const cells = rows.map((row) => cell(read(row)));
    const [first] = cells;
    if (kept.length === 0 || cells.some((value) => value !== first) || (first && rows.length < 3)) {
      kept.push([name, cells]);
    } else if (first) {
      shared.push(`${name}=${first}`);
    }
  }
  return {
    head: [...(shared.length > 0 ? [`all: ${shared.join('|')}`] : []), kept.map(([name]) => name).join('|')],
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
