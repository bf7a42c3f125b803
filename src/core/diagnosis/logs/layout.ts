// What the first line of a log entry looks like, in the layouts that Java applications use.

export const levels = ['TRACE', 'DEBUG', 'INFO', 'WARN', 'ERROR'] as const;
export type Level = (typeof levels)[number];

/** How much of a line is enough to tell whether it starts an entry. */
export const HEAD_BYTES = 200;

// Before the time may come a byte order mark, a colour, a pod's name, a service's name or the level.
const lead = String.raw`(?:\xEF\xBB\xBF|\uFEFF|\x1B\[[\d;]*m|\[[^\]\n]{0,100}\] ?|[\w.-]{1,60} +\| |[A-Z]{4,5} +|\[){0,6}?`;
// A log that was copied from a web page may have a no-break space after the date.
const stamp = String.raw`(?:(\d{4})[-/](\d\d)[-/](\d\d)(?:[ T]|\xC2?\xA0))?(\d\d):(\d\d):(\d\d)(?:[.,](\d{1,3})\d*)?(Z|[+-]\d\d:?\d\d)?`;
const stamped = new RegExp(`^${lead}${stamp}`);
const stampInJson = new RegExp(`"(?:@timestamp|timestamp|time)": ?"${stamp}`);

export const hasHeader = (head: string) => stamped.test(head) || head.startsWith('{"');

/** For a log with no times in it. */
export const isUnindented = (head: string) => !/^(\s|Caused by|[\w$.]+(Exception|Error)\b|$)/.test(head);

export function levelOf(entry: string): Level | undefined {
  const [, found] = entry.startsWith('{"')
    ? (/"(?:log\.)?level": ?"(\w+)"/.exec(entry) ?? [])
    : (/(?<![A-Z_])(TRACE|DEBUG|INFO|WARN|ERROR|FATAL)(?![a-z_])/.exec(entry.slice(0, HEAD_BYTES)) ?? []);
  return found === 'FATAL' ? 'ERROR' : levels.find((level) => level === found);
}

/** Gives the function that reads an entry's time, in epoch milliseconds. A time with no date is none. */
export function timeReader(zone: string): (entry: string) => number | undefined {
  let last = { hour: '', start: 0 };
  return (entry) => {
    const [, year, month, day, hours, minutes, seconds, fraction = '', offset] =
      (entry.startsWith('{"') ? stampInJson : stamped).exec(entry) ?? [];
    if (!year) return undefined;
    // Neighbouring entries share their hour, and a zone is costly to apply.
    const hour = `${year}-${month}-${day}T${hours}:00${offset ?? ''}`;
    if (hour !== last.hour) {
      try {
        const start = offset ? Temporal.Instant.from(hour) : Temporal.PlainDateTime.from(hour).toZonedDateTime(zone);
        last = { hour, start: start.epochMilliseconds };
      } catch {
        return undefined;
      }
    }
    return last.start + Number(minutes) * 60_000 + Number(seconds) * 1000 + Number(fraction.padEnd(3, '0'));
  };
}
