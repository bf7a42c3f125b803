import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { isRecord, type Json } from './json.ts';
import { tabulated } from './json-tables.ts';

// oxlint-disable-next-line typescript/no-explicit-any -- a second opinion, written without the source's types
type Loose = any;

function rowOf(columns: Loose[], cells: Loose, same: Loose = {}): Loose {
  if (cells === null) return null;
  const row = expanded(same);
  for (const [at, column] of columns.entries()) {
    const [name, inner] = typeof column === 'string' ? [column] : Object.entries<Loose>(column)[0];
    if (!inner) row[name] = expanded(cells[at]);
    else if (name.endsWith('[]')) row[name.slice(0, -2)] = cells[at]?.map((item: Loose) => rowOf(inner, item)) ?? null;
    else row[name] = rowOf(inner, cells[at], same[name]);
  }
  return row;
}

function expanded(value: Loose): Loose {
  if (Array.isArray(value)) return value.map(expanded);
  if (!isRecord(value)) return value;
  const { $rows, $columns, $same }: Loose = value;
  if ($rows) return $rows.map((cells: Loose) => rowOf($columns, cells, $same));
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, expanded(inner)]));
}

test('a table holds all that its list did', async () => {
  const small = fc.constantFrom<Json>(1, '1', null, [], {});
  const line = fc.record({ sku: small, tags: fc.array(small, { maxLength: 2 }) });
  const order = fc.record({
    id: fc.nat(),
    state: fc.constant('PAID'),
    buyer: fc.record({ city: fc.constant('x'), name: small }),
    seller: fc.option(fc.record({ name: small })),
    lines: fc.option(fc.array(line, { maxLength: 5 })),
    other: fc.oneof(small, line, fc.array(line)),
  });
  await fc.assert(
    fc.property(fc.oneof(fc.array(order), fc.record({ page: fc.array(fc.record({ other: small })) })), (value) => {
      expect(expanded(tabulated(value as Json))).toEqual(value);
    }),
    { numRuns: 500 },
  );
});

test('keys and shared values are written once', () => {
  const orders = [1, 2, 3, 4].map((id) => ({ id, state: 'PAID', lines: [{ sku: `s${id}`, count: id }] }));
  expect(tabulated(orders)).toEqual({
    $same: { state: 'PAID' },
    $columns: ['id', { 'lines[]': ['sku', 'count'] }],
    $rows: [1, 2, 3, 4].map((id) => [id, [[`s${id}`, id]]]),
  });
});

test("a field that an object's columns lack stays null, and a null in a list stays one", () => {
  const orders = [1, 2, 3, null]
    .map((id) => id && { id, note: id > 1 ? 'x' : undefined })
    .map((order) => JSON.parse(JSON.stringify(order)));
  expect(expanded(tabulated(orders))).toEqual(orders);
});
