import { expect, test } from 'vitest';
import { newlyStuck, type Memory } from './watch-news.ts';

/** Each look is the xids in sight, with the total where that is larger. Gives the count of each notice. */
function notices(...looks: [xids: string, total?: number][]) {
  let memory: Memory | undefined;
  return looks.map(([xids, total = xids.length]) => {
    const stuck = xids.split('').map((xid) => ({ xid }));
    const news = newlyStuck(memory, { stuck, total, isWhole: total === stuck.length });
    memory = news.memory;
    return news.count;
  });
}

test('what was stuck at the start is no news, and a new one is told of once', () => {
  expect(notices(['ab'], ['ab'], ['abc'], ['abc'], ['de'])).toEqual([0, 0, 1, 0, 2]);
});

test('one that comes and goes is told of once', () => {
  expect(notices([''], ['a'], [''], ['a'])).toEqual([0, 1, 0, 0]);
});

test('past what can be read, a rising total is news and old rows that come into sight are not', () => {
  expect(notices(['ab', 9], ['ab', 10], ['cd', 8], ['ef'], ['efg'])).toEqual([0, 1, 0, 0, 1]);
});
