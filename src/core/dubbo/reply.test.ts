import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokensOf } from '../pipeline/cap.ts';
import { mask, usualMasking } from '../pipeline/mask.ts';
import type { Json } from '../text/json.ts';
import { fitReply, forModel, pickFields } from './reply.ts';

const fit = (value: Json, tokens: number) =>
  fitReply(
    () => value,
    tokens,
    (text) => mask(text, usualMasking),
  );
const page = {
  records: Array.from({ length: 500 }, (_, id) => ({ id, buyer: { name: `n${id}`, age: id } })),
  total: 500,
};

test('fields are picked through lists, and one that matches nothing loses nothing', () => {
  const { value, missingFields } = pickFields(page, ['$.records[*].buyer.age', 'total', 'records.nope']);
  expect(value).toEqual({ records: page.records.map(({ id }) => ({ buyer: { age: id } })), total: 500 });
  expect(missingFields).toEqual(['records.nope']);
  expect(pickFields(page, ['nope'])).toEqual({ value: page, missingFields: ['nope'] });
  expect(pickFields(page, ['records.id', 'records', 'records.buyer']).value).toEqual({ records: page.records });
});

test('a cut keeps whole items and the fields after them, and counts what it dropped', () => {
  const { value, cut } = fit(page, 500);
  const shown = (value as typeof page).records.length;
  expect(value).toEqual({ records: page.records.slice(0, shown), total: 500 });
  expect(cut).toEqual([`$.records has ${shown} of 500 items`]);
});

test('a cut never leaves half of a phone number', () => {
  for (let tokens = 100; tokens < 120; tokens++) {
    expect(mask(fit('tel 13812345678; '.repeat(500), tokens).value, usualMasking)).not.toContain('1381');
  }
});

test('a reply is whole unless it says so, and one that fits is not cut', async () => {
  await fc.assert(
    fc.property(fc.jsonValue({ maxDepth: 4 }), fc.integer({ min: 50, max: 500 }), (reply, tokens) => {
      const { value, cut } = fit(reply as Json, tokens);
      expect(JSON.stringify(value) === JSON.stringify(reply)).toBe(cut.length === 0);
      const fits = tokensOf(forModel(reply as Json)) <= tokens * 0.9;
      expect(fits && cut.length > 0).toBe(false);
    }),
  );
});
