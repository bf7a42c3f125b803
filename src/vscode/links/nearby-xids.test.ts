import { expect, test } from 'vitest';
import { nearbyXids } from './nearby-xids.ts';

const xid = '10.0.0.1:8091:5576000000000000712';
const log = (lineCount: number, text: string) => ({ lineCount, lineAt: () => ({ text }) });

test('a short log is searched whole, wherever the view is', () => {
  for (const first of [0, 3, 9, 50]) {
    const { found, searched } = nearbyXids(log(10, `xid = ${xid}`), { first, last: first + 2 });
    expect(searched).toEqual({ first: 0, last: 9 });
    expect(found.map(({ line }) => line).sort((a, b) => a - b)).toEqual([0, 1, 2, 3, 4, 5, 6, 7, 8, 9]);
  }
});

test('in a long log, the links are around the view', () => {
  const { found, searched } = nearbyXids(log(500_000, xid), { first: 300_000, last: 300_050 });
  expect(found.length).toBeLessThan(1010);
  expect(searched.first).toBeLessThan(299_600);
  expect(searched.last).toBeGreaterThan(300_450);
});

test('the lines in view come before any above them', () => {
  const { searched } = nearbyXids(log(500_000, `${xid} `.repeat(20)), { first: 100, last: 149 });
  expect(searched.last).toBe(149);
});

test('a very long line gives no xid that was cut short', () => {
  const { found } = nearbyXids(log(1, `${xid} `.repeat(100_000)), { first: 0, last: 0 });
  expect(new Set(found.map((one) => one.xid))).toEqual(new Set([xid]));
});
