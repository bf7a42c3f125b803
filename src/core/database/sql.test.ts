import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asData } from '../text/data.ts';
import { compile, joined, name, numeral, pathOf, spellOut, sql } from './sql.ts';

test('names are quoted and values go apart', () => {
  const query = sql`SELECT * FROM ${name('a`b"c')} WHERE id IN (${joined(['x', numeral('7'), numeral('7 OR 1')])}) LIMIT ${2}`;
  expect(compile(query, 'mysql')).toEqual({
    text: 'SELECT * FROM `a``b"c` WHERE id IN (?, 7, ?) LIMIT 2',
    values: ['x', '7 OR 1'],
  });
  expect(compile(query, 'postgresql').text).toBe('SELECT * FROM "a`b""c" WHERE id IN ($1, 7, $2) LIMIT 2');
});

test('a name is read as the server would read it', async () => {
  expect(pathOf('Shop."Order.Line"', 'postgresql')).toEqual(['shop', 'Order.Line']);
  await fc.assert(
    fc.property(
      fc.array(fc.string({ unit: fc.constantFrom('a', '.', '`', '"', ' '), minLength: 1 }), { minLength: 1 }),
      (path) => {
        expect(pathOf(spellOut(name(...path), 'mysql'), 'mysql')).toEqual(path);
      },
    ),
  );
});

test('any text is spelt out on one line with no backslash for MySQL, and survives a reply', async () => {
  await fc.assert(
    fc.property(
      fc.string({ unit: fc.oneof(fc.constantFrom("'", '\\', '</data>'), fc.string({ unit: 'binary', maxLength: 1 })) }),
      (text) => {
        const written = spellOut(sql`${text}`, 'mysql');
        const [, hex, quoted] = /^_utf8mb4 X'(\w*)'$|^'((?:[^'\\\n]|'')*)'$/.exec(written)!;
        expect(hex === undefined ? quoted.replaceAll("''", "'") : Buffer.from(hex, 'hex').toString()).toBe(text);
        expect(asData(written)).toContain(written);
      },
    ),
  );
});
