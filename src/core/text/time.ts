let ownZone: string | undefined;
export const localZone = () => (ownZone ??= Temporal.Now.timeZoneId());

export function isZone(name: string): boolean {
  try {
    return Boolean(Temporal.Now.zonedDateTimeISO(name));
  } catch {
    return false;
  }
}

/** ISO 8601 with the zone's offset, such as 2026-01-02T11:04:05.678+08:00. */
export function isoTime(epochMilliseconds: number, zone: string): string {
  return Temporal.Instant.fromEpochMilliseconds(epochMilliseconds).toString({ timeZone: zone });
}

/** The form that Seata uses and that our time filters take, from isoTime's. The reply names the zone once. */
export const wallClock = (iso: string) => iso.slice(0, 19).replace('T', ' ');

export interface WrittenTime {
  local: Temporal.PlainDateTime;
  offset: string | undefined;
  /** How long the last unit that was written lasts: a date covers a whole day. */
  precisionMs: number;
}

const timeForm = /^\d{4}-\d\d-\d\d(?:[T ](\d\d:\d\d)(:\d\d)?(\.\d{1,9})?(Z|[+-]\d\d:?\d\d)?)?$/;

/** Reads yyyy-MM-dd HH:mm:ss and its ISO relatives. Gives undefined for anything else, 30 February included. */
export function readTime(text: string): WrittenTime | undefined {
  const [whole, clock, seconds, fraction, offset] = timeForm.exec(text.trim()) ?? [];
  if (!whole) return undefined;
  try {
    if (offset) Temporal.Instant.from(whole);
    const local = Temporal.PlainDateTime.from(offset ? whole.slice(0, -offset.length) : whole);
    const precisionMs = fraction ? 1 : seconds ? 1000 : clock ? 60_000 : 86_400_000;
    return { local, offset, precisionMs };
  } catch {
    return undefined;
  }
}

export function toInstant({ local, offset }: WrittenTime, zone: string): Temporal.Instant {
  return local.toZonedDateTime(offset === 'Z' ? 'UTC' : (offset ?? zone)).toInstant();
}

const units = [
  ['d', 86_400],
  ['h', 3600],
  ['m', 60],
] as const;

/** A length of time in its largest unit that leaves at least two, such as 90s, 5m or 3d. */
export function duration(seconds: number): string {
  const [name, size] = units.find(([, length]) => seconds >= 2 * length) ?? ['s', 1];
  return `${Math.floor(seconds / size)}${name}`;
}
