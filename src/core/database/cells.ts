// One spelling for each value, whichever driver or undo record it came from.
import type { Column } from './driver.ts';
import type { Cell } from './sql.ts';

export const hexOf = (bytes: Uint8Array) => `0x${Buffer.from(bytes).toString('hex')}`;

/** Drivers pad a fraction of a second to the column's precision. */
export const withoutPadding = (time: string) => time.replace(/(?<=:\d\d)(?:\.0+|(\.\d*[1-9])0+)(?!\d)/, '$1');

/** The fewest digits that give the same float, as Java prints one. */
export function shortFloat(value: number): string {
  const digits = [6, 7, 8].find((count) => Math.fround(Number(value.toPrecision(count))) === Math.fround(value));
  return String(Number(value.toPrecision(digits ?? 9)));
}

export function showCell(cell: Cell, { kind }: Column): string | null {
  if (cell === null) return null;
  if (typeof cell !== 'string') return hexOf(cell);
  if (kind === 'float') return shortFloat(Number(cell));
  if (kind === 'boolean') return String(cell === 't');
  return ['time', 'datetime', 'timestamp', 'instant'].includes(kind) ? withoutPadding(cell) : cell;
}
