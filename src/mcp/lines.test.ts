import { once } from 'node:events';
import { Readable } from 'node:stream';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { readLines } from './lines.ts';

test('the lines are the same wherever the bytes are cut', async () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', '\r', '\u2028', '张'), maxLength: 8 });
  const sameLines = fc.asyncProperty(fc.array(line), fc.integer({ min: 1, max: 9 }), async (lines, size) => {
    const bytes = Buffer.from(lines.join('\n'));
    const chunks = Array.from(bytes, (_, index) => bytes.subarray(index * size, (index + 1) * size));
    const input = Readable.from(chunks, { objectMode: false });
    const given: unknown[] = [];
    readLines(input, 6, (one) => given.push(one));
    await once(input, 'close');
    expect(given).toEqual(lines.flatMap((one) => (one.length > 6 ? [undefined] : one.trim() ? [one] : [])));
  });
  await fc.assert(sameLines);
});
