// Values of the lab's AllTypes, each written as TxLens gives it back in the zone +08:00.
import * as fc from 'fast-check';

const number = (digits: bigint | string) => JSON.rawJSON(String(digits));
const whole = (bits: bigint) => fc.bigInt(-(2n ** (bits - 1n)), 2n ** (bits - 1n) - 1n).map(number);
const text = fc.string({ unit: 'binary' });
const status = fc.constantFrom('CREATED', 'PAID', 'SHIPPED');
// As a bare number, one that a double would print the same is refused.
const long = whole(64n).filter(
  ({ rawJSON }) => Number.isSafeInteger(Number(rawJSON)) || String(Number(rawJSON)) !== rawJSON,
);

const instant = (unit: bigint) =>
  fc
    .bigInt(8n * 10n ** 17n, 4n * 10n ** 18n)
    .map((nanos) => Temporal.Instant.fromEpochNanoseconds(nanos - (nanos % unit)));
const date = instant(10n ** 6n).map((time) => time.toString({ timeZone: '+08:00' }));
const zoned = instant(1n).chain((time) =>
  fc.constantFrom('Europe/Paris', 'America/St_Johns').map((zone) => time.toZonedDateTimeISO(zone)),
);

export const allTypes = fc.record(
  {
    flag: fc.boolean(),
    tiny: whole(8n),
    small: whole(16n),
    count: whole(32n),
    big: long,
    ratio: fc.integer({ min: -999_999, max: 999_999 }).map((digits) => digits / 100),
    measure: fc.double({ noNaN: true, noDefaultInfinity: true }).filter((value) => value !== 0),
    letter: fc.constantFrom('a', '中', '\0'),
    text,
    decimal: fc.tuple(fc.bigInt(1n, 10n ** 30n), fc.nat(999)).map(([units, cents]) => number(`${units}.${cents}0`)),
    huge: fc.bigInt(10n ** 30n, 10n ** 60n).map((digits) => number(-digits)),
    status,
    date,
    timestamp: date,
    localDate: zoned.map((time) => time.toPlainDate().toString()),
    instant: instant(1n).map(String),
    zonedDateTime: zoned.map(String),
    offsetDateTime: zoned.map((time) => time.toString({ timeZoneName: 'never' })),
    duration: fc
      .integer()
      .map((milliseconds) => Temporal.Duration.from({ milliseconds }).round({ largestUnit: 'hours' }).toString()),
    month: zoned.map((time) => time.toPlainDate().toPlainYearMonth().toString()),
    uuid: fc.uuid(),
    bytes: fc.uint8Array().map((bytes) => bytes.toBase64()),
    ints: fc.array(whole(32n)),
    strings: fc.array(fc.option(text)),
    longs: fc.array(long),
    byId: fc.dictionary(
      whole(64n).map(({ rawJSON }) => rawJSON),
      text,
    ),
    byStatus: fc.dictionary(status, whole(32n)),
    anything: fc.oneof(text, long, fc.array(fc.boolean()), fc.dictionary(fc.constantFrom('a', 'b'), text)),
  },
  { requiredKeys: [] },
);
