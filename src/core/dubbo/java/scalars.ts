// JSON to Java for types without parts. Providers truncate and round silently, so whatever does not fit is refused.
import { textOrDigits } from '../../text/json.ts';
import { readTime, toInstant } from '../../text/time.ts';
import { Double, JavaObject, type Hessian } from '../hessian/values.ts';

export interface Scalar {
  /** What to write, for the error. It is Java's and JSON's vocabulary, so it is not translated. */
  form: string;
  /** Gives undefined for a value that does not fit. */
  convert(value: unknown, zone: string | undefined): Hessian | undefined;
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
    form: `${-limit}..${limit - 1n}`,
    convert(value) {
      const text = whole(value);
      if (text === undefined || BigInt(text) < -limit || BigInt(text) >= limit) return undefined;
      return bits === 64 ? BigInt(text) : Number(text);
    },
  };
}

const floating = (round: (value: number) => number): Scalar => ({
  form: '1.5',
  convert(value) {
    if (value === 'NaN' || value === 'Infinity' || value === '-Infinity') return new Double(Number(value));
    const number = Number(decimal(value));
    return Number.isFinite(round(number)) ? new Double(number) : undefined;
  },
});

const timeOf = (value: unknown) => (typeof value === 'string' ? readTime(value) : undefined);

const date = (wrap: (date: Date) => Hessian): Scalar => ({
  form: '"2026-01-02 03:04:05" | "2026-01-02T03:04:05.678+08:00"',
  convert(value, zone) {
    if (Number.isSafeInteger(value) && Math.abs(Number(value)) <= 8.64e15) return wrap(new Date(Number(value)));
    const time = timeOf(value);
    if (!time || time.local.microsecond || time.local.nanosecond) return undefined;
    const known = time.offset ?? zone;
    if (known) return wrap(new Date(toInstant(time, known).epochMilliseconds));
    // With no zone to go by, the provider reads the text in its own. It takes this one form, without a fraction.
    return time.local.millisecond ? undefined : time.local.toString().replace('T', ' ');
  },
});

const sqlDate = (name: string) => date((value) => new JavaObject(name, ['value', value]));

const boolean: Scalar = {
  form: 'true | false',
  convert: (value) => (typeof value === 'boolean' ? value : undefined),
};

const character: Scalar = {
  form: '"a"',
  convert: (value) => (typeof value === 'string' && value.length === 1 ? value : undefined),
};

export const bytes: Scalar = {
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
  ['float', 'Float', floating(Math.fround)],
  ['double', 'Double', floating(Number)],
];

const others: Record<string, Scalar> = {
  'java.lang.String': { form: '"text"', convert: (value) => (typeof value === 'string' ? value : undefined) },
  'java.math.BigInteger': { form: '"123"', convert: whole },
  'java.math.BigDecimal': {
    form: '"199.90"',
    convert(value) {
      const text = decimal(value);
      return text && new JavaObject('java.math.BigDecimal', ['value', text]);
    },
  },
  'java.util.Date': date((value) => value),
  'java.sql.Timestamp': sqlDate('java.sql.Timestamp'),
  'java.sql.Date': sqlDate('java.sql.Date'),
  'java.time.LocalDateTime': {
    form: '"2026-01-02 03:04:05"',
    convert(value) {
      const time = timeOf(value);
      return time?.offset ? undefined : time?.local.toString();
    },
  },
  'java.time.LocalDate': {
    form: '"2026-01-02"',
    convert: (value) => (String(value).length === 10 ? timeOf(value)?.local.toPlainDate().toString() : undefined),
  },
  'java.time.LocalTime': {
    form: '"03:04:05"',
    convert(value) {
      const time = typeof value === 'string' ? readTime(`2000-01-01T${value}`) : undefined;
      return time?.offset ? undefined : time?.local.toPlainTime().toString();
    },
  },
};

export const scalars = new Map<string, Scalar>([
  ...boxes.flatMap(([primitive, box, scalar]) => [[primitive, scalar] as const, [`java.lang.${box}`, scalar] as const]),
  ...Object.entries(others),
]);

/** For a number whose Java type is not declared: the narrowest of these that holds it exactly. */
export function untypedNumber(text: string): Hessian | undefined {
  const significant = text.replace(/[eE].*|\D/g, '').replace(/^0+|0+$/g, '').length;
  const decimalTypes = significant <= 15 || String(Number(text)) === text ? ['double'] : [];
  const candidates = [...(/^-?\d+$/.test(text) ? ['int', 'long'] : decimalTypes), 'java.math.BigDecimal'];
  return candidates.map((name) => scalars.get(name)!.convert(text, undefined)).find((value) => value !== undefined);
}
