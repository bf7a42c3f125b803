import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { expect, test } from 'vitest';
import { asData } from '../text/data.ts';
import { cap } from './cap.ts';

const many = (line: (index: number) => string, separator: string) =>
  Array.from({ length: 3000 }, (_, index) => line(index)).join(separator);

test.for([
  [
    'rows of ids',
    many((n) => `127.0.0.2:8091:62248375902186${10_000 + n}|RollbackFailed(12)|2027-01-05 17:37:44`, '\n'),
  ],
  ['JSON', many((n) => JSON.stringify({ sku: `SKU-${n}`, title: 'Stainless steel water bottle', price: 39.98 }), ',')],
  ['Chinese', many((n) => `订单${n}已经支付，等待仓库发货`, '\n')],
])('%s: a long reply is cut near its budget, at a boundary, and says so outside the data', ([, body]) => {
  const text = cap(asData(body), 4000, 'Ask for less.');
  expect(countTokens(text)).toBeGreaterThan(2500);
  expect(countTokens(text)).toBeLessThan(4400);
  const [, kept] =
    /^<data>\n([^]*)…\n<\/data>\nCUT: only the first \d+ of \d+ characters are shown. Ask for less.$/.exec(text)!;
  expect(body.slice(0, kept.length + 1).replace(/[,\n]$/, '')).toBe(kept);
});

test('a short reply is left alone', () => expect(cap('2 locks.', 100, '')).toBe('2 locks.'));
