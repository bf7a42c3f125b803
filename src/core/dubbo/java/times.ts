// Dates, times and UUIDs, both ways. Dubbo converts few of them, so they go as Hessian's own stand-in classes and
// come back as maps of their getters.
import { orUndefined } from '../../problem.ts';
import { readTime, toInstant, type WrittenTime } from '../../text/time.ts';
import { JavaObject, type Hessian, type HessianMap } from '../hessian/values.ts';
import { isAtLeast } from '../registry/provider.ts';
import type { Scalar, Setting } from './scalars.ts';

const handle = (name: string, fields: Record<string, Hessian>) =>
  new JavaObject(`com.alibaba.com.caucho.hessian.io.java8.${name}Handle`, Object.entries(fields).flat(1));

const NANOS = 1_000_000_000n;

function secondsAndNanos(name: string, total: bigint): Hessian {
  const nanos = ((total % NANOS) + NANOS) % NANOS;
  return handle(name, { seconds: (total - nanos) / NANOS, nanos: Number(nanos) });
}

const dateHandle = ({ year, month, day }: Temporal.PlainDateTime) => handle('LocalDate', { year, month, day });
const timeHandle = ({ hour, minute, second, millisecond, microsecond, nanosecond }: Temporal.PlainDateTime) =>
  handle('LocalTime', { hour, minute, second, nano: millisecond * 1e6 + microsecond * 1e3 + nanosecond });
const dateTimeHandle = (local: Temporal.PlainDateTime) =>
  handle('LocalDateTime', { date: dateHandle(local), time: timeHandle(local) });

const timeOf = (value: unknown) => (typeof value === 'string' ? readTime(value) : undefined);

/** Whether the provider's Hessian can read the type. An older one would take a UUID for all zeros. */
export function canRead(release: string | undefined, type: string): boolean {
  if (type === 'java.util.UUID') return isAtLeast(release, '2.7.8');
  return !type.startsWith('java.time.') || !release || isAtLeast(release, '2.5.6');
}

const convertsDates = (release: string | undefined) => isAtLeast(release, '2.7.10');
const convertsTimes = (release: string | undefined) =>
  isAtLeast(release, release?.startsWith('2') ? '2.7.18' : '3.1.1');

function withoutZone(
  sample: string,
  convertsText: (release: string | undefined) => boolean,
  read: (value: string) => WrittenTime | undefined,
  asText: (time: Temporal.PlainDateTime) => string,
  asHandle: (time: Temporal.PlainDateTime) => Hessian,
): Scalar {
  return {
    sample,
    convert(value, { release, isOpen }) {
      const time = typeof value === 'string' ? read(value) : undefined;
      if (!time || time.offset) return undefined;
      // Text is what dubbo-admin can carry too, but older providers do not convert it.
      return !isOpen && convertsText(release) ? asText(time.local) : asHandle(time.local);
    },
  };
}

const isEpochMilliseconds = (value: unknown): value is number =>
  Number.isSafeInteger(value) && Math.abs(Number(value)) <= 8.64e15;

const date = (wrap: (date: Date) => Hessian): Scalar => ({
  sample: '2026-01-02 03:04:05',
  form: '"2026-01-02 03:04:05" | "2026-01-02T03:04:05.678+08:00"',
  convert(value, { zone, isOpen }) {
    if (isEpochMilliseconds(value)) return wrap(new Date(value));
    const time = timeOf(value);
    if (!time || time.local.microsecond || time.local.nanosecond) return undefined;
    const known = time.offset ?? zone;
    if (known) return wrap(new Date(toInstant(time, known).epochMilliseconds));
    // With no zone to go by, the provider reads the text in its own. It takes this one form, without a fraction.
    return isOpen || time.local.millisecond ? undefined : time.local.toString().replace('T', ' ');
  },
});

const sqlDate = (name: string) => date((value) => new JavaObject(name, ['value', value]));

/** The zone is the one in brackets, else the offset, else the environment's. */
function zoned(value: unknown, { zone }: Setting): Temporal.ZonedDateTime | undefined {
  const [, written, region] = typeof value === 'string' ? (/^([^[]*)(?:\[(.+)\])?$/.exec(value) ?? []) : [];
  const time = timeOf(written);
  const id = region ?? (time?.offset === 'Z' ? '+00:00' : time?.offset) ?? zone;
  return time && id
    ? orUndefined(() => Temporal.ZonedDateTime.from(`${time.local.toString()}${time.offset ?? ''}[${id}]`))
    : undefined;
}

const offsetFields = (time: Temporal.ZonedDateTime) => ({
  dateTime: dateTimeHandle(time.toPlainDateTime()),
  offset: handle('ZoneOffset', { seconds: time.offsetNanoseconds / 1e9 }),
});

const withZone = (sample: string, wrap: (time: Temporal.ZonedDateTime) => Hessian): Scalar => ({
  sample,
  convert(value, setting) {
    const time = zoned(value, setting);
    return time && wrap(time);
  },
});

export const timeScalars: Record<string, Scalar> = {
  'java.util.Date': date((value) => value),
  'java.sql.Timestamp': sqlDate('java.sql.Timestamp'),
  'java.sql.Date': sqlDate('java.sql.Date'),
  'java.sql.Time': sqlDate('java.sql.Time'),
  'java.time.LocalDateTime': withoutZone('2026-01-02 03:04:05', convertsDates, readTime, String, dateTimeHandle),
  'java.time.LocalDate': withoutZone(
    '2026-01-02',
    convertsDates,
    (value) => (value.length === 10 ? readTime(value) : undefined),
    (time) => time.toPlainDate().toString(),
    dateHandle,
  ),
  'java.time.LocalTime': withoutZone(
    '03:04:05',
    convertsTimes,
    (value) => readTime(`2000-01-01T${value}`),
    (time) => time.toPlainTime().toString(),
    timeHandle,
  ),
  'java.time.Instant': withZone('2026-01-02T03:04:05Z', (time) => secondsAndNanos('Instant', time.epochNanoseconds)),
  'java.time.OffsetDateTime': withZone('2026-01-02T03:04:05+08:00', (time) =>
    handle('OffsetDateTime', offsetFields(time)),
  ),
  'java.time.ZonedDateTime': withZone('2026-01-02T03:04:05+08:00[Asia/Shanghai]', (time) =>
    handle('ZonedDateTime', { ...offsetFields(time), zoneId: time.timeZoneId }),
  ),
  'java.time.YearMonth': {
    sample: '2026-01',
    convert(value) {
      const month = typeof value === 'string' && value.length === 7 ? readTime(`${value}-01`)?.local : undefined;
      return month && handle('YearMonth', { year: month.year, month: month.month });
    },
  },
  'java.time.Duration': {
    sample: 'PT1M30S',
    convert(value) {
      const start = Temporal.Instant.fromEpochMilliseconds(0).toZonedDateTimeISO('UTC');
      // As in Java, it has days but no weeks, months or years.
      const end =
        typeof value === 'string' && /^-?P(\d+D)?(T.*)?$/i.test(value)
          ? orUndefined(() => start.add(value))
          : undefined;
      return end && secondsAndNanos('Duration', end.epochNanoseconds);
    },
  },
  'java.util.UUID': {
    sample: '123e4567-e89b-12d3-a456-426614174000',
    convert: (value) =>
      typeof value === 'string' && /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i.test(value)
        ? new JavaObject('java.util.UUID', ['value', value])
        : undefined,
  },
};

type Get = (name: string) => Hessian | undefined;

const nanosOf = (get: Get, seconds: string) => BigInt(get(seconds) as bigint) * NANOS + BigInt(get('nano') as number);
const idOf = (zone: Hessian | undefined) => (zone as HessianMap).get('id') as string;

const dateOf = (get: Get) =>
  new Temporal.PlainDate(Number(get('year')), Number(get('monthValue')), Number(get('dayOfMonth')));
const clockOf = (get: Get) =>
  new Temporal.PlainTime(Number(get('hour')), Number(get('minute')), Number(get('second'))).add({
    nanoseconds: Number(get('nano')),
  });
const dateTimeOf = (get: Get) => dateOf(get).toPlainDateTime(clockOf(get)).toString();

const readers = new Map<Hessian | undefined, (get: Get) => { toString(): string }>([
  ['java.time.Instant', (get) => Temporal.Instant.fromEpochNanoseconds(nanosOf(get, 'epochSecond'))],
  ['java.time.LocalDate', dateOf],
  ['java.time.LocalTime', clockOf],
  ['java.time.LocalDateTime', dateTimeOf],
  ['java.time.OffsetDateTime', (get) => dateTimeOf(get) + idOf(get('offset'))],
  [
    'java.time.ZonedDateTime',
    (get) => {
      const [offset, zone] = [idOf(get('offset')), idOf(get('zone'))];
      return dateTimeOf(get) + offset + (zone === offset ? '' : `[${zone}]`);
    },
  ],
  ['java.time.YearMonth', (get) => new Temporal.PlainYearMonth(Number(get('year')), Number(get('monthValue')))],
  [
    'java.time.Duration',
    (get) => {
      const nanos = nanosOf(get, 'seconds');
      const parts = { seconds: Number(nanos / NANOS), nanoseconds: Number(nanos % NANOS) };
      return Temporal.Duration.from(parts).round({ largestUnit: 'hours' });
    },
  ],
  [
    'java.util.UUID',
    (get) =>
      ['most', 'least']
        .map((half) =>
          BigInt.asUintN(64, get(`${half}SignificantBits`) as bigint)
            .toString(16)
            .padStart(16, '0'),
        )
        .join('')
        .replace(/(.{8})(.{4})(.{4})(.{4})/, '$1-$2-$3-$4-'),
  ],
]);

/** The text of a map of getters. Undefined for any other map, and for a time that Temporal cannot hold. */
export function textOfGetters(map: HessianMap, className: Hessian | undefined): string | undefined {
  const read = readers.get(className);
  return read && orUndefined(() => read((name) => map.get(name)).toString());
}
