import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { readTime, toInstant } from '../text/time.ts';

/** Epoch milliseconds, both ends included. */
export interface TimeRange {
  from: number;
  to: number;
}

function bounds(name: string, text: string, zone: string): TimeRange {
  const time = readTime(text);
  if (!time) {
    const next = t`Write it as yyyy-MM-dd HH:mm:ss, which is read in ${zone}, or as ISO 8601 with an offset.`;
    throw new Problem('usage', t`${name} is not a time: ${JSON.stringify(text)}.`, next);
  }
  const from = toInstant(time, zone).epochMilliseconds;
  return { from, to: from + time.precisionMs - 1 };
}

/**
 * A range is never sent to the server. The file store of 2.6 reverses it, 2.0.0 rounds it to midnight for transactions
 * and misreads it for locks, and the redis store refuses it.
 */
export function timeRange(times: { timeStart?: string; timeEnd?: string }, zone: string): TimeRange | undefined {
  const { timeStart, timeEnd } = times;
  if (!timeStart && !timeEnd) return undefined;
  const from = timeStart ? bounds('timeStart', timeStart, zone).from : -Infinity;
  const to = timeEnd ? bounds('timeEnd', timeEnd, zone).to : Infinity;
  if (from > to) throw new Problem('usage', t`timeStart is after timeEnd.`, t`Swap them.`);
  return { from, to };
}

export const within = (range: TimeRange | undefined, time: number) =>
  !range || (time >= range.from && time <= range.to);

/** The db store orders by when it wrote the row, and coordinators' clocks differ a little. */
const ORDER_SLACK_MS = 300_000;

export const longBefore = (range: TimeRange | undefined, time: number) =>
  range !== undefined && time < range.from - ORDER_SLACK_MS;
