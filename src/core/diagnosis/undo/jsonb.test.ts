import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { runs } from '../../../../test/support/fuzz.ts';
import { readJsonb } from './jsonb.ts';
import { JavaNumber, Moment } from './values.ts';

/** Bytes, and the value that they stand for. */
type Written = [number[], unknown];

const bigEndian = (value: number | bigint, size: number) =>
  Array.from({ length: size }, (_, at) => Number(BigInt.asUintN(8, BigInt(value) >> BigInt(8 * (size - 1 - at)))));

/** The short forms keep the value's high bits in the code, counted from the code that stands for zero. */
const short = (zero: number, value: number, size: number) => [zero + (value >> (8 * size)), ...bigEndian(value, size)];

function int(value: number): number[] {
  if (value >= -16 && value < 48) return [value];
  if (value >= -2048 && value < 2048) return short(56, value, 1);
  return value >= -262_144 && value < 262_144 ? short(68, value, 2) : [72, ...bigEndian(value, 4)];
}

function long(value: bigint): number[] {
  if (value >= -8 && value < 16) return short(-32, Number(value), 0);
  if (value >= -2048 && value < 2048) return short(-48, Number(value), 1);
  if (value >= -262_144 && value < 262_144) return short(-60, Number(value), 2);
  return BigInt.asIntN(32, value) === value ? [-65, ...bigEndian(value, 4)] : [-66, ...bigEndian(value, 8)];
}

const sized = (code: number, bytes: Uint8Array) => [code, ...int(bytes.length), ...bytes];
const utf8 = (text: string) => sized(122, Buffer.from(text));
const ofBits = (most: number) =>
  fc.integer({ min: 1, max: most }).chain((bits) => fc.bigInt(-(2n ** BigInt(bits)), 2n ** BigInt(bits) - 1n));
const text = fc.string({ unit: 'binary' });

const scalar = fc.oneof(
  fc.constantFrom<Written>([[-81], null], [[-80], false], [[-79], true]),
  ofBits(31).map((value): Written => [int(Number(value)), Number(value)]),
  ofBits(63).map((value): Written => [long(value), new JavaNumber(String(value), 'Long')]),
  ofBits(127).map((value): Written => [[-69, 16, ...bigEndian(value, 16)], new JavaNumber(`${value}`, 'BigInteger')]),
  fc
    .tuple(ofBits(63), fc.integer({ min: 1, max: 30 }))
    .map(([value, scale]): Written => [
      [-71, scale, ...long(value)],
      new JavaNumber(`${value}E-${scale}`, 'BigDecimal'),
    ]),
  ofBits(50).map((value): Written => [[-85, ...bigEndian(value, 8)], new Moment(Number(value))]),
  fc.string({ maxLength: 47 }).map((value): Written => [[73 + value.length, ...Buffer.from(value)], value]),
  text.map((value): Written => [utf8(value), value]),
  text.map((value): Written => [sized(124, Buffer.from(value, 'utf16le')), value]),
  fc.uint8Array().map((value): Written => [sized(-111, value), Buffer.from(value)]),
);

const { written } = fc.letrec<{ written: Written }>((tie) => ({
  written: fc.oneof(
    { maxDepth: 2 },
    scalar,
    fc
      .array(tie('written'), { maxLength: 18, size: 'max' })
      .map((items): Written => [
        [...(items.length < 16 ? [items.length - 108] : [-92, items.length]), ...items.flatMap(([bytes]) => bytes)],
        items.map(([, value]) => value),
      ]),
    fc
      .array(fc.tuple(text, tie('written')), { maxLength: 4 })
      .map((fields): Written => [
        [-90, ...fields.flatMap(([name, [bytes]]) => [...utf8(name), ...bytes]), -91],
        Object.fromEntries(fields.map(([name, [, value]]) => [name, value])),
      ]),
  ),
}));

test('what is written reads back the same, and any cut of it is an error', async () => {
  await fc.assert(
    fc.property(written, fc.nat(), ([bytes, value], at) => {
      expect(readJsonb(Buffer.from(bytes))).toEqual(value);
      expect(() => readJsonb(Buffer.from(bytes.slice(0, at % bytes.length)))).toThrow(RangeError);
    }),
    runs(200),
  );
});
