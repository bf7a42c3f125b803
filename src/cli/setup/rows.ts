// Checks as lines for a terminal. Whatever a server said stays text.
import { styleText } from 'node:util';
import { linesOf, marks, partName, statusName, type Check } from '../../core/setup/check.ts';
import { oneLine } from '../../core/text/data.ts';

const colours = { works: 'green', partly: 'yellow', fails: 'red', unset: 'dim' } as const;

export function row(status: Check['status'], heading: string, lines: string[]): string {
  const mark = styleText(colours[status], marks[status]);
  return [`${mark} ${oneLine(heading)}`, ...lines.filter(Boolean).map((line) => `    ${oneLine(line)}`)].join('\n');
}

export function checkRow(check: Check, more: string[] = []): string {
  const heading = [partName(check.part), check.target].filter(Boolean).join(' ');
  return row(check.status, `${heading}: ${statusName(check)}`, [...linesOf(check), ...more]);
}
