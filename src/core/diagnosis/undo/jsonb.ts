// Reads fastjson2's binary format, as far as undo records use it. The codes are those of its JSONB.Constants.
import { JavaNumber, Moment } from './values.ts';

const MAX_DEPTH = 64;
const OBJECT_END = -91;
const SYMBOL = 127;
const encodings = ['latin1', 'utf-8', 'utf-16be', 'utf-16le', 'utf-16be', 'gb18030'];

const two = (value: number) => String(value).padStart(2, '0');
const long = (value: number | bigint) => new JavaNumber(String(value), 'Long');

export function readJsonb(bytes: Buffer): unknown {
  const symbols = new Map<number, string>();
  let at = 0;
  let lastReference = '';

  /** Moves past so many bytes, and gives where they start. */
  function take(count: number): number {
    if (!(count >= 0) || at + count > bytes.length) throw new RangeError('cut short');
    return (at += count) - count;
  }
  const byte = () => bytes.readUInt8(take(1));
  const peek = () => bytes.readInt8(at);
  const slice = (count: number) => bytes.subarray(take(count), at);

  function int(): number {
    const code = bytes.readInt8(take(1));
    if (code === 72) return bytes.readInt32BE(take(4));
    if (code < -16 || code > 72) throw new RangeError(`code ${code} where an int belongs`);
    if (code >= 64) return ((code - 68) << 16) + bytes.readUInt16BE(take(2));
    return code >= 48 ? ((code - 56) << 8) + byte() : code;
  }

  function digits(depth: number): string {
    const number = value(depth + 1);
    if (typeof number === 'number') return String(number);
    if (number instanceof JavaNumber) return number.digits;
    throw new RangeError('no number');
  }

  function text(): string {
    const code = bytes.readInt8(take(1));
    if (code < 73 || code === SYMBOL) throw new RangeError(`code ${code} where text belongs`);
    if (code <= 121) return slice(code === 121 ? int() : code - 73).toString('latin1');
    return new TextDecoder(encodings[code - 121], { ignoreBOM: true }).decode(slice(int()));
  }

  /** A name comes with a number on its first use, and later as that number alone. */
  function symbol(): string {
    const name = peek() >= 73 ? text() : undefined;
    const id = int();
    if (name !== undefined) symbols.set(id, name);
    const known = symbols.get(id);
    if (known === undefined) throw new RangeError('unknown symbol');
    return known;
  }

  const date = () => `${String(bytes.readUInt16BE(take(2))).padStart(4, '0')}-${two(byte())}-${two(byte())}`;
  const time = () => `${two(byte())}:${two(byte())}:${two(byte())}.${String(int()).padStart(9, '0')}`;

  function object(depth: number): unknown {
    const entries: [string, unknown][] = [];
    while (peek() !== OBJECT_END) entries.push([peek() === SYMBOL ? (at++, symbol()) : text(), value(depth + 1)]);
    at++;
    return Object.fromEntries(entries);
  }

  function list(length: number, depth: number): unknown[] {
    const items: unknown[] = [];
    while (items.length < length) items.push(value(depth + 1));
    return items;
  }

  function bigInteger(): string {
    const raw = slice(int());
    return String(BigInt.asIntN(raw.length * 8, BigInt(`0x0${raw.toString('hex')}`)));
  }

  /** An int is given as a plain number, as JSON would. */
  function value(depth: number): unknown {
    if (depth > MAX_DEPTH) throw new RangeError('nested too deep');
    const code = peek();
    if (code >= 73) return code === SYMBOL ? (at++, symbol()) : text();
    if (code >= -16) return int();
    at++;
    if (code >= -40) return long(code + 32);
    if (code >= -56) return long(((code + 48) << 8) + byte());
    if (code >= -64) return long(((code + 60) << 16) + bytes.readUInt16BE(take(2)));
    if (code >= -108 && code <= -92) return list(code === -92 ? int() : code + 108, depth);
    const read = tagged.get(code);
    if (!read) throw new RangeError(`unknown code ${code}`);
    return read(depth);
  }

  const tagged = new Map<number, (depth: number) => unknown>([
    [-112, () => String.fromCharCode(int())],
    [-111, () => slice(int())],
    [-110, (depth) => (symbol(), value(depth + 1))],
    [-109, () => ({ $ref: (lastReference = text().replace(/^#-1$/, () => lastReference)) })],
    [-90, object],
    [-89, time],
    [-88, () => `${date()} ${time()}`],
    [-87, date],
    [-86, () => ({ zoned: `${date()} ${time()} ${text()}` })],
    [-85, () => new Moment(Number(bytes.readBigInt64BE(take(8))))],
    [-84, () => new Moment(bytes.readInt32BE(take(4)) * 1000)],
    [-83, () => new Moment(bytes.readInt32BE(take(4)) * 60_000)],
    [-82, (depth) => instant(Number(digits(depth)), int())],
    [-81, () => null],
    [-80, () => false],
    [-79, () => true],
    [-78, () => new JavaNumber('0', 'Double')],
    [-77, () => new JavaNumber('1', 'Double')],
    [-76, (depth) => new JavaNumber(digits(depth), 'Double')],
    [-75, () => new JavaNumber(String(bytes.readDoubleBE(take(8))), 'Double')],
    [-74, () => new JavaNumber(String(int()), 'Float')],
    [-73, () => new JavaNumber(String(bytes.readFloatBE(take(4))), 'Float')],
    [-72, (depth) => new JavaNumber(digits(depth), 'BigDecimal')],
    [-71, (depth) => decimal(int(), digits(depth))],
    [-70, (depth) => new JavaNumber(digits(depth), 'BigInteger')],
    [-69, () => new JavaNumber(bigInteger(), 'BigInteger')],
    [-68, () => bytes.readInt16BE(take(2))],
    [-67, () => bytes.readInt8(take(1))],
    [-66, () => long(bytes.readBigInt64BE(take(8)))],
    [-65, () => long(bytes.readInt32BE(take(4)))],
  ]);
  return value(0);
}

const instant = (seconds: number, nanos: number) => new Moment(seconds * 1000 + Math.floor(nanos / 1e6), nanos);
const decimal = (scale: number, unscaled: string) => new JavaNumber(`${unscaled}E${-scale}`, 'BigDecimal');
