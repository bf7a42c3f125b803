import { expect, test } from 'vitest';
import { HessianMap, type Hessian } from '../hessian/values.ts';
import { toJson } from './to-json.ts';
import { OBJECT } from './types.ts';

const convert = (reply: Hessian) => toJson(reply, OBJECT, new Map(), 'UTC');

test('a small reply that unfolds without end is refused', () => {
  let shared: Hessian = 1;
  for (let level = 0; level < 60; level++) shared = [shared, shared];
  expect(() => convert(shared)).toThrow('over 5000000 values');
});

test('a cycle names the place that it returns to', () => {
  const inner = new HessianMap();
  inner.entries.push('self', inner);
  expect(convert(new HessianMap(['list', [0, inner]]))).toEqual({ list: [0, { self: { $ref: '$.list[1]' } }] });
});
