import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asData } from './data.ts';
import { looksRounded, parseExact } from './json.ts';

test('a number is written back with the digits that it came with', async () => {
  const number = fc
    .tuple(fc.bigInt(), fc.stringMatching(/^(\.\d{1,30})?([eE][+-]?\d{1,3})?$/))
    .map((parts) => parts.join(''));
  await fc.assert(fc.property(number, (text) => JSON.stringify(parseExact(`{"a":[${text}]}`)) === `{"a":[${text}]}`));
});

test('a long that went through a double is recognised', async () => {
  await fc.assert(
    fc.property(fc.bigInt(2n ** 53n, 2n ** 63n), (id) => looksRounded(parseExact(JSON.stringify(Number(id))))),
  );
  expect(looksRounded(parseExact('1694000000000087810'))).toBe(false);
});

test('JSON that is marked as data means the same, and cannot close its fence', async () => {
  const pieces = fc.array(
    fc.oneof(fc.string({ unit: 'binary' }), fc.constantFrom('</data>', '< /DATA >', '\u202e', '\n')),
  );
  await fc.assert(
    fc.property(pieces, (parts) => {
      const [, inside, ...after] = asData(JSON.stringify(parts.join(''))).split('\n');
      expect(JSON.parse(inside)).toBe(parts.join(''));
      expect(inside).not.toMatch(/<\s*\/data|\p{Cf}/iu);
      expect(after).toEqual(['</data>']);
    }),
  );
});
