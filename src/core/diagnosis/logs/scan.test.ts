import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { entryScanner, literalFinder, patternFinder } from './scan.ts';

const words = fc.string({ unit: fc.constantFrom('needle', 'nee', 'dle', ' ', '库存', 'x'), maxLength: 6 });
const entry = fc
  .tuple(
    words,
    fc.array(fc.tuple(fc.constantFrom('\tat ', 'Caused by: ', 'a.BadException: '), words), { maxLength: 3 }),
  )
  .map(([message, trace]) =>
    [`2027-01-04 20:40:28.433 INFO ${message}.`, ...trace.map((line) => `${line.join('')}.`)].join('\n'),
  );

test('wherever the chunks fall, each matching entry is found once and whole', async () => {
  const finders = fc.constantFrom(
    literalFinder(['needle']),
    literalFinder(['needle', 'absent']),
    patternFinder(['NEEDLE'], { anyCase: true }),
  );
  await fc.assert(
    fc.property(
      fc.array(entry, { size: 'medium' }),
      fc.integer({ min: 1, max: 400 }),
      finders,
      (entries, size, find) => {
        const bytes = Buffer.from(entries.join('\n'));
        const found: [number, string][] = [];
        const scanner = entryScanner({ find, visit: (text, place) => found.push([place, text]) > 0 });
        const reused = Buffer.alloc(size);
        for (let at = 0; at < bytes.length; at += size) scanner.push(reused.subarray(0, bytes.copy(reused, 0, at)));
        scanner.end();
        expect(found.toSorted(([a], [b]) => a - b).map(([, text]) => text)).toEqual(
          entries.filter((text) => text.includes('needle')),
        );
      },
    ),
    { numRuns: 300 },
  );
});
