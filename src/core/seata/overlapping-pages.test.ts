import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { overlappingPages } from './overlapping-pages.ts';

test('pages that Seata accepts cover every row, and overlap where they say so', async () => {
  const cases = [fc.constantFrom(89, 100, 10_000), fc.integer({ min: 0, max: 998 }), fc.nat()] as const;
  await fc.assert(
    fc.property(...cases, (largest, skipped, rows) => {
      const from = skipped * largest;
      const to = Math.min(from + 1 + (rows % 100_000), 999 * largest);
      let end = from;
      for (const { pageNum, pageSize, overlaps } of overlappingPages(from, to, largest, 999)) {
        const start = (pageNum - 1) * pageSize;
        expect(Number.isInteger(pageNum) && pageNum <= 999 && pageSize <= largest).toBe(true);
        expect(Math.sign(end - start)).toBe(overlaps ? 1 : 0);
        end = start + pageSize;
      }
      expect(end).toBeGreaterThanOrEqual(to);
    }),
  );
});

test('10,000 rows take few more requests than with no overlap, and have no seam unchecked', () => {
  const [, ...later] = overlappingPages(0, 10_000, 100, 999);
  expect(later.length).toBeLessThan(120);
  expect(later.every(({ overlaps }) => overlaps)).toBe(true);
});
