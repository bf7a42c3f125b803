// Writes a value of an undo record the way the database would give it, so that the two can be compared.
import { hexOf, shortFloat, withoutPadding } from '../../database/cells.ts';
import type { ColumnKind } from '../../database/driver.ts';
import type { Field } from './record.ts';
import { JavaNumber, Moment, OPAQUE } from './values.ts';

const MAX_EXPONENT = 20_000;
const HOUR_NS = 3_600_000_000_000n;

/** For a column that the table no longer has, or has not been read yet. */
export const kindOfJdbcType = (code: number): ColumnKind =>
  ({ 91: 'date', 92: 'time', 93: 'datetime', 7: 'float', 8: 'double' } as const)[code] ?? 'text';

/** 1.5E+3 and 15E-4 with their digits written out. The scale stays. */
export function plainDecimal(digits: string): string {
  const [, sign, whole, fraction = '', exponent] = /^(-?)(\d+)(?:\.(\d*))?E([+-]?\d+)$/i.exec(digits) ?? [];
  if (!whole || Math.abs(Number(exponent)) > MAX_EXPONENT) return digits;
  const scale = fraction.length - Number(exponent);
  const all = String(BigInt(whole + fraction + '0'.repeat(Math.max(0, -scale)))).padStart(scale + 1, '0');
  return sign + (scale > 0 ? `${all.slice(0, -scale)}.${all.slice(-scale)}` : all);
}

function spellMoment({ epochNanoseconds }: Moment, kind: ColumnKind, zone: string): string {
  // A date is its midnight in the application's zone, so it can be read without knowing which that is.
  const isDate = kind === 'date' || kind === 'year';
  const time = new Temporal.Instant(epochNanoseconds + (isDate ? 13n * HOUR_NS : 0n)).toZonedDateTimeISO(
    isDate ? 'UTC' : zone,
  );
  return spellTime(time.toPlainDateTime().toString(), kind) + (kind === 'instant' ? time.offset : '');
}

function spellTime(text: string, kind: ColumnKind): string {
  if (kind === 'year') return text.slice(0, 4);
  if (kind === 'date') return text.slice(0, 10);
  const whole = withoutPadding(text.replace('T', ' ').replace(/(?<=(^| )\d\d:\d\d)$/, ':00'));
  return kind === 'time' ? whole.replace(/^.* /, '') : whole;
}

const timeKinds = new Set<ColumnKind>(['date', 'year', 'time', 'datetime', 'timestamp', 'instant']);

/** Undefined for a value that we cannot read. */
export function spell({ value, jdbcType }: Field, kind: ColumnKind, zone: string): string | null | undefined {
  if (value === null) return null;
  if (value === OPAQUE) return undefined;
  if (Buffer.isBuffer(value)) return hexOf(value);
  if (typeof value === 'boolean') {
    if (kind === 'bits') return `0x0${Number(value)}`;
    return String(kind === 'integer' ? Number(value) : value);
  }
  if (value instanceof JavaNumber) {
    if (value.type === 'Float' || kind === 'float') return shortFloat(Number(value.digits));
    return value.type === 'Double' || kind === 'double' ? String(Number(value.digits)) : plainDecimal(value.digits);
  }
  if (!(value instanceof Moment)) return timeKinds.has(kindOfJdbcType(jdbcType)) ? spellTime(value, kind) : value;
  try {
    return spellMoment(value, kind, zone);
  } catch {
    // It lies outside the years that a date can have.
    return undefined;
  }
}
