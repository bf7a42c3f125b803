import * as fc from 'fast-check';
import hessian from 'hessian.js';
import { describe, expect, test } from 'vitest';
import { Problem } from '../../problem.ts';
import { HessianReader, lazily, MAX_DEPTH } from './reader.ts';
import { Double, HessianMap, JavaObject, type Hessian } from './values.ts';
import { writeHessian } from './writer.ts';

const read = (bytes: Buffer) => new HessianReader(bytes).read();
const theirs = (hex: string) => hessian.decode(Buffer.from(hex, 'hex'), '2.0', { withType: true });
const ours = (hex: string) => read(Buffer.from(hex, 'hex'));

const text = fc.string({ unit: 'binary' });
const long = fc.bigInt(-(2n ** 63n), 2n ** 63n - 1n);
const { value } = fc.letrec<{ value: Hessian }>((tie) => ({
  value: fc.oneof(
    { maxDepth: 4 },
    fc.oneof(fc.constant(null), fc.boolean(), fc.integer(), long, text, fc.date({ noInvalidDate: true })),
    fc.uint8Array().map((bytes) => Buffer.from(bytes)),
    fc.array(tie('value')),
    fc.array(fc.tuple(tie('value'), tie('value')), { maxLength: 4 }).map((pairs) => new HessianMap(pairs.flat(1))),
    fc
      .tuple(text, fc.array(fc.tuple(text, tie('value'))))
      .map(([type, fields]) => new JavaObject(type, fields.flat(1))),
  ),
}));

test('what is written reads back the same', async () => {
  await fc.assert(
    fc.property(value, (given) => {
      expect(read(writeHessian([given]))).toStrictEqual(given);
    }),
  );
  await fc.assert(
    fc.property(fc.double(), (given) => {
      expect(read(writeHessian([new Double(given)]))).toBe(given);
    }),
  );
});

test('a look at the first items gives those, the true lengths and all that follows a list', () => {
  const rows = Array.from({ length: 500 }, (_, id) => new HessianMap(['id', id, 'tags', ['a']]));
  const page = lazily(writeHessian([new HessianMap(['rows', rows, 'total', 500])]));
  const first = page(5) as HessianMap;
  expect(first.get('total')).toBe(500);
  for (const list of [first.get('rows'), lazily(writeHessian([rows]))(5)] as Hessian[][]) {
    expect([list.length, 499 in list, list.slice(0, 5)]).toEqual([500, false, rows.slice(0, 5)]);
  }
  expect((page() as HessianMap).get('rows')).toEqual(rows);
});

test('a reference to an item that was passed over still gives that item', () => {
  const rows = Array.from({ length: 500 }, (_, id) => [id]);
  // The map is reference 0 and its list 1.
  const reference = Buffer.concat([Buffer.from([0x51]), writeHessian([2 + 400])]);
  const bytes = Buffer.concat([Buffer.from('H'), writeHessian(['rows', rows, 'best']), reference, Buffer.from('Z')]);
  expect((lazily(bytes)(5) as HessianMap).get('best')).toEqual([400]);
});

test.for([31, 32, 0x7fff, 0x8000, 0x8001, 200_000])('text and bytes of length %i cross their chunks', (length) => {
  const given = ['a中😀'.repeat(length).slice(0, length), Buffer.alloc(length, 'xyz')];
  expect(read(writeHessian([given]))).toEqual(given);
});

test('any cut or any bytes give a value or a Problem, never another error', async () => {
  const cut = fc
    .tuple(value, fc.nat())
    .map(([given, at]) => writeHessian([given]).subarray(0, at % writeHessian([given]).length));
  await fc.assert(
    fc.property(cut, (bytes) => {
      expect(() => read(bytes)).toThrow(Problem);
    }),
  );
  const survives = (bytes: Uint8Array) => {
    try {
      return read(Buffer.from(bytes)) !== undefined;
    } catch (error) {
      return error instanceof Problem;
    }
  };
  await fc.assert(fc.property(fc.uint8Array({ maxLength: 40 }), survives), { numRuns: 5000 });
});

test('nesting past the limit, and a list that only claims to be long, are refused', () => {
  expect(ours(`${'79'.repeat(MAX_DEPTH)}4e`)).toHaveLength(1);
  expect(() => ours('79'.repeat(100_000))).toThrow('nested over 256');
  expect(() => ours('58497fffffff4e')).toThrow('cut short');
});

describe('hessian.js as a second opinion', () => {
  test('we read its compact forms', async () => {
    const near = fc.integer({ min: -300_000, max: 300_000 });
    const agree = (written: unknown, expected: unknown) => {
      expect(read(hessian.encode(written, '2.0'))).toEqual(expected);
    };
    await fc.assert(fc.property(fc.oneof(near, fc.integer()), (int) => agree({ $class: 'int', $: int }, int)));
    await fc.assert(
      fc.property(fc.oneof(near.map(BigInt), long), (given) => agree({ $class: 'long', $: String(given) }, given)),
    );
    await fc.assert(
      fc.property(near, fc.constantFrom(1, 100, 1000), (a, b) => agree({ $class: 'double', $: a / b }, a / b)),
    );
    await fc.assert(fc.property(fc.array(text), (list) => agree(list, list)));
  });

  test('it reads ours', async () => {
    const plain = fc.array(fc.oneof(fc.integer(), text, fc.boolean(), fc.array(text)));
    await fc.assert(
      fc.property(plain, (given) => {
        expect(hessian.decode(writeHessian([given]), '2.0')).toEqual(given);
      }),
    );
  });
});

// Mending these would replace its reading of longs, maps, lists, bytes and every single byte, which is all of it.
describe('why hessian.js does not read replies, even with withType', () => {
  test('it turns a cut reply into a wrong value', () => {
    expect(theirs('256162')).toEqual(Buffer.from('ab'));
    expect(theirs('c8')).toBeNaN();
    for (const hex of ['256162', 'c8']) expect(() => ours(hex)).toThrow('cut short');
  });

  test('it cannot tell a large long from text', () => {
    expect(theirs('4c7fffffffffffffff')).toBe('9223372036854775807');
    expect(ours('4c7fffffffffffffff')).toBe(9223372036854775807n);
  });

  test('it merges the keys 1, 1L and "1"', () => {
    expect(Object.keys(theirs('489154e1540131545a').$)).toHaveLength(1);
    expect(ours('489154e1540131545a')).toEqual(new HessianMap([1, true, 1n, true, '1', true]));
  });

  test('it throws on a key named $map, and on a list of unstated length', () => {
    expect(() => theirs('4804246d6170915a')).toThrow('read only property');
    expect(() => theirs('57915a')).toThrow('unexpect code');
    expect([ours('4804246d6170915a'), ours('57915a')]).toEqual([new HessianMap(['$map', 1]), [1]]);
  });
});
