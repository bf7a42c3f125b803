// When Seata's client takes a saved value and a live one for different, and which values it cannot write back.
import type { Column } from '../../database/driver.ts';
import { orUndefined } from '../../problem.ts';
import type { Difference } from '../evidence.ts';
import type { Field } from './record.ts';
import { plainDecimal, spell } from './spelling.ts';
import { JavaNumber, Moment } from './values.ts';

export interface Zones {
  /** The zone that times are read in. */
  application: string;
  /** False where that is only this machine's. */
  isKnown: boolean;
  driver: string | undefined;
}

export interface Setting {
  serializer: string;
  zones: Zones;
}

const QUARTER_HOUR_MS = 900_000;
const MAX_OFFSET_MS = 26 * 3_600_000;

const withoutScale = (digits: string) => plainDecimal(digits).replace(/\.0*$|(\.\d*?)0+$/, '$1');
const hasOffset = /[+-]\d\d(:\d\d){0,2}$/;

const nanosOf = (time: string) =>
  orUndefined(() => Temporal.Instant.from(hasOffset.test(time.slice(10)) ? time : `${time}Z`).epochNanoseconds);

function compareMoments(
  field: Field,
  saved: string,
  live: string,
  column: Column,
  zones: Zones,
): Difference | undefined {
  const [then, now] = [nanosOf(saved), nanosOf(live)];
  if (then === undefined || now === undefined) return 'value';
  if (then === now || (zones.driver && spell(field, column.kind, zones.driver) === live)) return undefined;
  // Java's old calendar and old zone rules move such times by minutes or days.
  if (saved < '1902' && live < '1902') return 'unreadable';
  if (zones.isKnown || column.kind === 'instant') return 'value';
  const apart = Math.abs(Number(then - now)) / 1e6;
  return apart % QUARTER_HOUR_MS === 0 && apart <= MAX_OFFSET_MS ? 'zone' : 'value';
}

/** Undefined where the two mean the same. */
function compareValues(field: Field, live: string | null, column: Column, { serializer, zones }: Setting) {
  const { value } = field;
  const saved = spell(field, column.kind, zones.application);
  if (saved === live) return undefined;
  // The driver can be told to give MySQL's zero date as null.
  if (saved === null || live === null) return live?.startsWith('0000-00-00') ? undefined : 'value';
  if (saved === undefined || column.kind === 'other') return 'unreadable';
  if (Buffer.isBuffer(value) && column.kind === 'text') return 'unreadable';
  // The driver gives any TINYINT(1) but 0 as true.
  if (value === true && column.kind === 'integer') return live === '0' ? 'value' : undefined;
  if (value instanceof JavaNumber) {
    if (column.kind === 'double') return Number(saved) === Number(live) ? undefined : 'value';
    // MySQL sends a FLOAT as text with six digits.
    if (column.kind === 'float')
      return Number(saved).toPrecision(6) === Number(live).toPrecision(6) ? undefined : 'value';
    return withoutScale(saved) === withoutScale(live) ? 'scale' : 'value';
  }
  if (value instanceof Moment) {
    return column.kind === 'date' || column.kind === 'year'
      ? 'value'
      : compareMoments(field, saved, live, column, zones);
  }
  const isTime = column.kind === 'timestamp' || column.kind === 'datetime';
  // fastjson drops a java.sql.Timestamp's fraction of a second, and java.sql.Time never had one.
  if (live.startsWith(`${saved}.`) && column.kind === 'time') return 'unreadable';
  if (live.startsWith(`${saved}.`) && isTime && serializer === 'fastjson') return 'serializer';
  return column.kind === 'instant' ? 'unreadable' : 'value';
}

/** For equal values: whether the client reads the saved one back as another class than the driver gives. */
function compareForms({ value, jdbcType }: Field, column: Column, serializer: string): Difference | undefined {
  if (column.jdbcTypes.length > 0 && !column.jdbcTypes.includes(jdbcType)) return 'type';
  if (value === null) return undefined;
  if (serializer === 'fastjson2' && (column.kind === 'time' || column.kind === 'timestamp')) return 'serializer';
  const isShortened = value instanceof JavaNumber && jdbcType === -5 && column.unsigned && value.type !== 'BigInteger';
  return serializer === 'fastjson' && isShortened ? 'serializer' : undefined;
}

export function compareCell(
  field: Field,
  live: string | null,
  column: Column,
  setting: Setting,
): Difference | undefined {
  return compareValues(field, live, column, setting) ?? compareForms(field, column, setting.serializer);
}

/** Whether the client fails to write this value of a before image. It sends each as its signed JDBC type. */
export function isUnwritable({ value, jdbcType }: Field, column: Column, serializer: string): boolean {
  if (value === null) return false;
  if (column.kind === 'year') return jdbcType === 91;
  if (value instanceof JavaNumber && column.unsigned && /^\d+$/.test(value.digits)) {
    return BigInt(value.digits) >= 2n ** (jdbcType === -5 ? 63n : 31n);
  }
  // fastjson reads a LocalDateTime back as text, which the client then takes for a Timestamp's.
  return serializer === 'fastjson' && jdbcType === 93 && typeof value === 'string' && value.includes('T');
}
