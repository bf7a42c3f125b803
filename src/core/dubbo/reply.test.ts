import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { tokensOf } from '../pipeline/cap.ts';
import { mask, usualMasking } from '../pipeline/mask.ts';
import type { Json } from '../text/json.ts';
import { pickFields } from './fields.ts';
import { HessianMap, type Hessian } from './hessian/values.ts';
import { toJson, type Read } from './java/to-json.ts';
import { OBJECT } from './java/types.ts';
import { fitReply, forModel } from './reply.ts';

function asHessian(value: unknown): Hessian {
  if (Array.isArray(value)) return value.map(asHessian);
  if (typeof value !== 'object' || value === null) return value as Hessian;
  return new HessianMap(Object.entries(value).flatMap(([key, inner]) => [key, asHessian(inner)]));
}
const reading =
  (reply: Hessian): Read =>
  (...part) =>
    toJson(reply, OBJECT, new Map(), 'UTC', ...part);
const pick = (value: unknown, paths: string[]) => pickFields(reading(asHessian(value)), paths);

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
  const { value, missingFields } = pick(page, ['$.records[*].buyer.age', 'total', 'records.nope']);
  expect(value).toEqual({ records: page.records.map(({ id }) => ({ buyer: { age: id } })), total: 500 });
  expect(missingFields).toEqual(['records.nope']);
  expect(pick(page, ['nope'])).toEqual({ value: page, missingFields: ['nope'] });
  expect(pick(page, ['records.id', 'records', 'records.buyer']).value).toEqual({ records: page.records });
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

test('a large map is cut to whole entries, in whatever order its keys arrive', () => {
  const order = (id: number) => ({ id, lines: [1, 2, 3] });
  const entries = Array.from({ length: 1000 }, (_, at) => [1000 - at, asHessian(order(1000 - at))]);
  const { value, cut } = fitReply(reading(new HessianMap(entries.flat())), 3000, String);
  const shown = Object.keys(value as object).length;
  expect(shown).toBeGreaterThan(100);
  expect(value).toEqual(Object.fromEntries(Array.from({ length: shown }, (_, at) => [at + 1, order(at + 1)])));
  expect(cut).toEqual([`$ has ${shown} of 1000 entries`]);
  expect(fit(value, 300).cut).toEqual([expect.stringMatching(/^\$ has \d\d? of \d+ entries$/)]);
});

test('converting only a part gives what converting the whole does', async () => {
  const name = fc.constantFrom('a', 'b', '7');
  const { tree } = fc.letrec((inner) => ({
    tree: fc.oneof(
      { maxDepth: 3 },
      fc.integer(),
      fc.array(inner('tree'), { maxLength: 3 }),
      fc.dictionary(name, inner('tree')),
    ),
  }));
  const reply = fc.oneof(
    tree,
    fc.dictionary(fc.nat(999).map(String), tree, { minKeys: 90, maxKeys: 250, size: 'max' }),
  );
  const paths = fc.array(fc.array(name, { minLength: 1, maxLength: 3 }).map((steps) => steps.join('.')));
  await fc.assert(
    fc.property(reply, paths, fc.integer({ min: 100, max: 3000 }), (value, fields, tokens) => {
      const read = reading(asHessian(value));
      const whole = () => read();
      expect(pickFields(read, fields)).toEqual(pickFields(whole, fields));
      expect(fitReply(read, tokens, String)).toEqual(fitReply(whole, tokens, String));
    }),
  );
});
