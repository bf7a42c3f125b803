// Checks as lines for a terminal. Whatever a server said stays text.
import { linesOf, marks, partName, statusName, type Check } from '../../core/setup/check.ts';
import { oneLine } from '../../core/text/data.ts';
import { indented, paint } from '../people/layout.ts';

const tones = { works: 'good', partly: 'warn', fails: 'bad', unset: 'faint' } as const;

export function row(status: Check['status'], heading: string, lines: string[]): string {
  const mark = paint(tones[status], marks[status]);
  return [`${mark} ${oneLine(heading)}`, ...lines.filter(Boolean).map((line) => indented(line, 4))].join('\n');
}

export function checkRow(check: Check, more: string[] = []): string {
  const heading = [partName(check.part), check.target].filter(Boolean).join(' ');
  return row(check.status, `${heading}: ${statusName(check)}`, [...linesOf(check), ...more]);
}
