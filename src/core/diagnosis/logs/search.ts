import { isUtf8 } from 'node:buffer';
import { stripVTControlCharacters } from 'node:util';
import { t } from '@vscode/l10n';
import type { LogSource } from '../../config/evidence-sources.ts';
import { Problem } from '../../problem.ts';
import { within, type TimeRange } from '../../seata/time-range.ts';
import { levelOf, levels, timeReader, type Level } from './layout.ts';
import { mentions, needleFor, readLogs } from './read-logs.ts';
import { literalFinder, patternFinder, type Finder } from './scan.ts';

/** Threads write their entries a little out of order. */
const ORDER_SLACK_MS = 60_000;

export interface LogFilter {
  xid?: string | undefined;
  keyword?: string | undefined;
  /** This level and the more serious ones. */
  level?: Level | undefined;
  range?: TimeRange | undefined;
}

interface Found {
  source: string;
  file: string;
  text: string;
  time: number;
  place: number;
}

const notUtf8 = (file: string) =>
  t`${file} has text that is not UTF-8, which cannot be searched or shown. Convert it, as with iconv -f GBK in logs_command.`;

/** Looks for the rarest part of the filter first. */
function finderFor({ xid, keyword, level }: LogFilter): Finder | undefined {
  if (xid) return literalFinder([needleFor(xid)]);
  if (keyword) return /[a-z]/i.test(keyword) ? patternFinder([keyword], { anyCase: true }) : literalFinder([keyword]);
  if (level === 'ERROR' || level === 'WARN') return literalFinder([...new Set([level, 'ERROR', 'FATAL'])]);
  return undefined;
}

/** The newest first. A coordinator writes an error to two files, and it is kept once. */
function newest(found: Found[], count: number): Found[] {
  const files = new Map<string, string>();
  const isFirstFile = ({ text, file }: Found) => (files.has(text) ? files : files.set(text, file)).get(text) === file;
  return found
    .sort((a, b) => b.time - a.time || a.file.localeCompare(b.file) || b.place - a.place)
    .filter(isFirstFile)
    .slice(0, count);
}

export async function searchLogs(
  sources: LogSource[],
  filter: LogFilter,
  { limit, zone, signal }: { limit: number; zone: string; signal: AbortSignal },
) {
  const { level, range } = filter;
  const [id, keyword] = [filter.xid && needleFor(filter.xid), filter.keyword?.toLowerCase()];
  const timeOf = timeReader(zone);
  const doubts = new Set<string>();
  let found: Found[] = [];

  const isOutside = (first = NaN, last = NaN) =>
    range !== undefined && (last < range.from - ORDER_SLACK_MS || first > range.to + ORDER_SLACK_MS) && first <= last;

  const { gaps, streamsRead } = await readLogs(sources, {
    since: range?.from,
    signal,
    scanFor: ({ key, application = 'coordinator' }, { name: file, modifiedAt, isOrdered }) => ({
      find: finderFor(filter),
      canSkip: range && isOrdered ? (first, last) => isOutside(timeOf(first), timeOf(last)) : undefined,
      // In a log that is saved as GBK, a Chinese keyword matches nothing.
      inspect: /\P{ASCII}/u.test(keyword ?? '') ? (run) => isUtf8(run) || doubts.add(notUtf8(file)) : undefined,
      enough: limit + 1,
      visit(text, place) {
        if ((id && !mentions(text, id)) || (keyword && !text.toLowerCase().includes(keyword))) return false;
        if (level && levels.indexOf(levelOf(text) ?? 'INFO') < levels.indexOf(level)) return false;
        const time = timeOf(text);
        if (time !== undefined && !within(range, time)) return false;
        if (range && time === undefined) doubts.add(t`Entries of ${key} that carry no date were not filtered by time.`);
        if (text.includes('\uFFFD')) doubts.add(notUtf8(file));
        found.push({ source: application, file, text, time: time ?? modifiedAt, place });
        if (found.length > 4 * limit) found = newest(found, limit + 1);
        return true;
      },
    }),
  });
  if (streamsRead === 0 && found.length === 0 && gaps.length > 0) {
    throw new Problem('unreachable', t`No log could be read.`, t`Check those settings.`, gaps.join('\n'));
  }
  found = newest(found, limit + 1);
  const entries = found.slice(0, limit).map(({ source, file, text }) => ({
    source,
    file,
    text: stripVTControlCharacters(text)
      .replaceAll('\r\n', '\n')
      .replace(/^\uFEFF/, ''),
  }));
  return { entries, more: found.length > limit, filesSearched: streamsRead, incomplete: [...gaps, ...doubts] };
}
