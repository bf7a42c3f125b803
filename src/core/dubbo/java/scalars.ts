// JSON to Java for types without parts. Providers truncate and round silently, so whatever does not fit is refused.
import { textOrDigits } from '../../text/json.ts';
import { Double, JavaObject, type Hessian } from '../hessian/values.ts';
import { timeScalars } from './times.ts';
import { ARRAY, type JavaType } from './types.ts';

export interface Setting {
  zone: string | undefined;
  /** The provider's Dubbo. */
  release: string | undefined;
  /** The provider may not know what class to expect, so it would leave text as text. */
  isOpen?: boolean;
}

export interface Scalar {
  sample: string | number | boolean;
  /** What to write, where the sample does not say it all. It is Java's and JSON's vocabulary, so it is not translated. */
  form?: string;
  /** Gives undefined for a value that does not fit. */
  convert(value: unknown, setting: Setting): Hessian | undefined;
}

function digits(value: unknown, form: RegExp): string | undefined {
  const text = textOrDigits(value);
  return text !== undefined && text.length <= 1000 && form.test(text) ? text : undefined;
}

const whole = (value: unknown) => digits(value, /^-?\d+(\.0+)?$/)?.replace(/\.0+$/, '');
const decimal = (value: unknown) => digits(value, /^-?\d+(\.\d+)?([eE][+-]?\d{1,4})?$/);

function integer(bits: number): Scalar {
  const limit = 2n ** BigInt(bits - 1);
  return {
    // In quotes, a long stays whole when someone writes a real id in its place.
    sample: bits === 64 ? '0' : 0,
    form: `${-limit}..${limit - 1n}`,
    convert(value) {
      const text = whole(value);
      if (text === undefined || BigInt(text) < -limit || BigInt(text) >= limit) return undefined;
      return bits === 64 ? BigInt(text) : Number(text);
    },
  };
}

/** A float travels as a double, which turns 0.1 into 0.10000000149011612. */
export function shortestFloat(value: number): number {
  for (let precision = 1; precision <= 9; precision++) {
    const candidate = Number(value.toPrecision(precision));
    if (Math.fround(candidate) === value) return candidate;
  }
  return value;
}

const significant = (text: string) => text.replace(/[eE].*|\D/g, '').replace(/^0+|0+$/g, '');

/** `held` gives the ways to write what the type would hold. One of them must have the digits that were asked for. */
const floating = (digitCount: number, held: (value: number) => number[]): Scalar => ({
  sample: 0,
  form: `1.5 (<= ${digitCount} digits)`,
  convert(value) {
    if (value === 'NaN' || value === 'Infinity' || value === '-Infinity') return new Double(Number(value));
    const text = decimal(value);
    const isExact = (number: number) => Number.isFinite(number) && significant(String(number)) === significant(text!);
    return text !== undefined && held(Number(text)).some(isExact) ? new Double(Number(text)) : undefined;
  },
});

const boolean: Scalar = {
  sample: false,
  form: 'true | false',
  convert: (value) => (typeof value === 'boolean' ? value : undefined),
};

const character: Scalar = {
  sample: 'a',
  convert: (value) => (typeof value === 'string' && value.length === 1 ? value : undefined),
};

const bytes: Scalar = {
  sample: '',
  form: '"base64" | [0, -1]',
  convert(value) {
    if (Array.isArray(value)) {
      const fits = value.every((item) => Number.isInteger(item) && item >= -128 && item <= 255);
      return fits ? Buffer.from(value as number[]) : undefined;
    }
    const decoded = typeof value === 'string' ? Buffer.from(value, 'base64') : undefined;
    return decoded?.toString('base64') === value ? decoded : undefined;
  },
};

const boxes: [primitive: string, box: string, Scalar][] = [
  ['boolean', 'Boolean', boolean],
  ['char', 'Character', character],
  ['byte', 'Byte', integer(8)],
  ['short', 'Short', integer(16)],
  ['int', 'Integer', integer(32)],
  ['long', 'Long', integer(64)],
  ['float', 'Float', floating(6, (value) => [Math.fround(value), shortestFloat(Math.fround(value))])],
  ['double', 'Double', floating(15, (value) => [value])],
];

const others: Record<string, Scalar> = {
  'java.lang.String': {
    sample: '',
    form: '"text"',
    convert: (value) => (typeof value === 'string' ? value : undefined),
  },
  'java.math.BigInteger': { sample: '0', convert: whole },
  'java.math.BigDecimal': {
    sample: '0.00',
    convert(value) {
      const text = decimal(value);
      return text && new JavaObject('java.math.BigDecimal', ['value', text]);
    },
  },
  ...timeScalars,
};

const scalars = new Map<string, Scalar>([
  ...boxes.flatMap(([primitive, box, scalar]) => [[primitive, scalar] as const, [`java.lang.${box}`, scalar] as const]),
  ...Object.entries(others),
]);

export const scalarFor = ({ name, args }: JavaType) =>
  name === ARRAY && args[0]!.name === 'byte' ? bytes : scalars.get(name);

/** Whether a value of this class arrives as one, even where the provider does not know what to expect. */
export const keepsItsClass = (name: string) =>
  Object.hasOwn(timeScalars, name) ||
  /^java\.(lang\.(Long|Integer|Double|String|Boolean)|math\.BigDecimal)$/.test(name);

/** For a number whose Java type is not declared: the narrowest of these that holds it exactly. */
export function untypedNumber(text: string, setting: Setting): Hessian | undefined {
  const candidates = [...(/^-?\d+$/.test(text) ? ['int', 'long'] : ['double']), 'java.math.BigDecimal'];
  return candidates.map((name) => scalars.get(name)!.convert(text, setting)).find((value) => value !== undefined);
}
