// Text for a terminal. All that is drawn through here has its control characters spelt out.
import { styleText } from 'node:util';
import { oneLine } from '../../core/text/data.ts';
import type { Label } from '../../pages/incident/words.ts';

export type Lines = (string | false | undefined)[];

const styles = { bad: 'red', warn: 'yellow', good: 'green', plain: [], heading: 'bold', faint: 'dim' } as const;
export type Style = keyof typeof styles;

export const paint = (style: Style, text: string, stream: NodeJS.WriteStream = process.stdout) =>
  styleText(styles[style], oneLine(text), { stream });

/** Loading the library takes a fifth of a command's time, and plain ASCII does without it. */
const stringWidth = (text: string) =>
  /^[ -~]*$/.test(text) ? text.length : (require('string-width') as typeof import('string-width')).default(text);

/** A pipe or a file has no edge, so each row and each sentence stays one line there. */
const widthOf = (stream: NodeJS.WriteStream) => (stream.isTTY && stream.columns) || Infinity;

/** A word, or a Chinese character with the punctuation that must not begin a line. */
const unbreakable = /(?:\p{sc=Han}|[^\s\p{sc=Han}]+)[，。；：、）？]* *|\s/gu;

interface Prose {
  /** Starts the first line. The others are indented to match. */
  lead?: string;
  style?: Style;
  stream?: NodeJS.WriteStream;
}

/** Breaks lines between words, so never inside an id. */
export function prose(text: string, { lead = '', style = 'plain', stream = process.stdout }: Prose = {}): string {
  const room = widthOf(stream) - lead.length;
  const lines: string[] = [];
  let line = '';
  for (const word of room === Infinity ? [text] : (oneLine(text).match(unbreakable) ?? [])) {
    if (line && room < Infinity && stringWidth(line + word.trimEnd()) > room) {
      lines.push(line);
      line = '';
    }
    line += word;
  }
  const indent = ' '.repeat(lead.length);
  return lead + [...lines, line].map((one) => paint(style, one.trimEnd(), stream)).join(`\n${indent}`);
}

export const indented = (text: string, depth = 2) => ' '.repeat(depth) + oneLine(text);

/** An empty line stands between those that have something to say. */
export const sections = (...all: Lines[]) =>
  all
    .map((lines) => lines.filter(Boolean).join('\n'))
    .filter(Boolean)
    .join('\n\n');

type Cell = string | number | Label | undefined;
export type Column<Row> = [heading: string, read: (row: Row) => Cell];

const GAP = 2;

function measured(cell: Cell): { text: string; tone: Style; width: number } {
  const { text, tone } = typeof cell === 'object' ? cell : { text: String(cell ?? ''), tone: 'plain' as const };
  return { text, tone, width: stringWidth(oneLine(text)) };
}

/**
 * The heading, then one string for each row. Nothing is shortened: columns that the terminal has no room for go on
 * a further, fainter line of each row. An empty column is left out.
 */
export function table<Row>(rows: readonly Row[], columns: Column<Row>[], indent = 0): string[] {
  if (rows.length === 0) return [];
  const lines = ['', ...rows.map(() => '')];
  let used = 0;
  let isFurtherLine = false;
  let owed: number[] | undefined;
  for (const [heading, read] of columns) {
    const values = rows.map((row) => measured(read(row)));
    if (values.every(({ text }) => !text)) continue;
    const cells = [{ ...measured(heading), tone: 'heading' as const }, ...values];
    const width = cells.reduce((most, cell) => Math.max(most, cell.width), 0);
    const goesOn = owed !== undefined && used + GAP + width <= widthOf(process.stdout);
    isFurtherLine ||= owed !== undefined && !goesOn;
    const margin = owed ? indent + GAP : indent;
    for (const [at, { text, tone }] of cells.entries()) {
      const before = goesOn ? ' '.repeat(owed![at]! + GAP) : (owed ? '\n' : '') + ' '.repeat(margin);
      lines[at] += before + (text && paint(isFurtherLine && tone === 'plain' ? 'faint' : tone, text));
    }
    used = (goesOn ? used + GAP : margin) + width;
    owed = cells.map((cell) => width - cell.width);
  }
  const tidied = (row: string) => row.split('\n').flatMap((line) => line.trimEnd() || []);
  return lines.map((row) => tidied(row).join('\n'));
}
