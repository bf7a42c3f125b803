// The change is drawn from our entry alone. Lines of the file itself could hold other servers' secrets.
import { styleText } from 'node:util';
import { diffLines } from 'diff';
import { visible } from '../../core/text/data.ts';
import { isRecord } from '../../core/text/json.ts';
import { HIDDEN } from '../../core/text/redact.ts';
import { isSetUpAnotherWay } from './entry.ts';
import type { Format, Table } from './format.ts';

const writtenByUs = ['type', 'command', 'args', 'env_vars', 'tool_timeout_sec', 'TXLENS_HOME', 'LC_MESSAGES'];

/** What the user has added to the entry may be a password too. */
function masked(table: Table, shown: string[]): Table {
  const mask = (name: string, value: unknown) => {
    if (isRecord(value)) return masked(value, shown);
    return shown.includes(name) || typeof value === 'boolean' || value === `\${env:${name}}` ? value : HIDDEN;
  };
  return Object.fromEntries(Object.entries(table).map(([name, value]) => [name, mask(name, value)]));
}

export function shownChange(format: Format, from: Table | undefined, to: Table | undefined): string[] {
  const show = (entry: Table | undefined) =>
    entry ? format.show(masked(entry, isSetUpAnotherWay(entry) ? ['type', 'command'] : writtenByUs)) : '';
  return diffLines(show(from), show(to)).flatMap(({ value, added, removed }) =>
    visible(value)
      .replace(/\n$/, '')
      .split('\n')
      .map((line) => (added ? styleText('green', `+ ${line}`) : removed ? styleText('red', `- ${line}`) : `  ${line}`)),
  );
}
