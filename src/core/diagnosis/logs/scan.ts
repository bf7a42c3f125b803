// Finds whole entries in a stream of bytes. Only the bytes around a hit are ever looked at line by line.
import { t } from '@vscode/l10n';
import { hasHeader, HEAD_BYTES, isUnindented } from './layout.ts';

const NEWLINE = 10;
/** A longer entry is taken in pieces, which keeps memory constant. */
const MAX_ENTRY_BYTES = 2 ** 20;
const LINES_SAMPLED = 200;

/** Gives the offsets in a region at which a wanted entry may be, in rising order. */
export type Finder = (region: Buffer) => number[];

export function literalFinder(needles: string[]): Finder {
  const wanted = needles.map((needle) => Buffer.from(needle));
  return (region) => {
    const hits: number[] = [];
    for (const needle of wanted) {
      for (let at = region.indexOf(needle); at >= 0; at = region.indexOf(needle, at + needle.length)) hits.push(at);
    }
    return wanted.length > 1 ? hits.sort((a, b) => a - b) : hits;
  };
}

const escapeRegExp = (text: string) => text.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&');

/** One pass for many needles, or for either case of ASCII letters. It matches bytes, so nothing is decoded. */
export function patternFinder(needles: string[], { anyCase = false } = {}): Finder {
  const sources = needles.map((needle) => escapeRegExp(Buffer.from(needle).toString('latin1')));
  const pattern = new RegExp(sources.join('|'), anyCase ? 'gi' : 'g');
  return (region) => {
    const text = region.toString('latin1');
    const hits: number[] = [];
    while (pattern.test(text)) hits.push(pattern.lastIndex - 1);
    return hits;
  };
}

export interface Scan {
  /** Without one, every entry is visited. */
  find?: Finder | undefined;
  /** Is shown each run of whole entries that is searched. */
  inspect?: ((run: Buffer) => void) | undefined;
  /** Is given the first and last line of a run of entries, and may rule the whole run out. */
  canSkip?: ((first: string, last: string) => boolean) | undefined;
  /** Gives whether the entry counts towards `enough`. `place` rises through the stream. */
  visit(entry: string, place: number): boolean;
  /** Entries come in runs, each from its end. The rest of a run is dropped once so many of it have counted. */
  enough?: number | undefined;
}

const headAt = (bytes: Buffer, at: number) => bytes.toString('latin1', at, at + HEAD_BYTES);

/** A search of either would find nothing, or all as one entry. A truncated log may begin with many zeros, and is fine. */
export function rejectUnreadable(start: Buffer): void {
  if (/^[^]?[^]?([^\0]\0){3}/.test(headAt(start, 0))) throw new Error(t`it is not UTF-8 text; save it as UTF-8`);
  if (!start.includes(NEWLINE) && /\r[^]/.test(start.toString('latin1'))) {
    throw new Error(t`its lines end in CR alone; save it with LF or CRLF`);
  }
}

export interface Scanner {
  push(chunk: Buffer): void;
  end(): void;
}

export function entryScanner(scan: Scan): Scanner {
  let startsEntry = isUnindented;
  let place = 0;

  /** The start of the first entry that begins after `at`, or the end. */
  function startAfter(bytes: Buffer, at: number, test = startsEntry, lines = Infinity): number {
    for (let line = bytes.indexOf(NEWLINE, at) + 1; line > 0 && lines-- > 0; line = bytes.indexOf(NEWLINE, line) + 1) {
      if (test(headAt(bytes, line))) return line;
    }
    return bytes.length;
  }

  /** The start of the entry that holds `at`. */
  function startOf(bytes: Buffer, at: number): number {
    const lineOf = (offset: number) => (offset > 0 ? bytes.lastIndexOf(NEWLINE, offset - 1) + 1 : 0);
    let line = lineOf(at);
    while (line > 0 && !startsEntry(headAt(bytes, line))) line = lineOf(line - 1);
    return line;
  }

  function scanRun(run: Buffer): void {
    const base = place;
    place += run.length;
    if (run.length === 0 || scan.canSkip?.(headAt(run, 0), headAt(run, startOf(run, run.length - 1)))) return;
    scan.inspect?.(run);
    const hits = scan.find?.(run);
    let counted = 0;
    for (let end = run.length; end > 0 && counted < (scan.enough ?? Infinity);) {
      const hit = hits ? hits.pop() : end - 1;
      if (hit === undefined) return;
      if (hit >= end) continue;
      end = startOf(run, hit);
      const entry = run.toString('utf8', end, startAfter(run, hit));
      if (scan.visit(entry.trimEnd(), base + end)) counted++;
    }
  }

  let carried = Buffer.alloc(0);
  function push(chunk: Buffer): void {
    if (place + carried.length === 0) rejectUnreadable(chunk);
    if (startsEntry !== hasHeader) {
      const sample = Buffer.concat([Buffer.from('\n'), carried, chunk.subarray(0, MAX_ENTRY_BYTES / 16)]);
      if (startAfter(sample, 0, hasHeader, LINES_SAMPLED) < sample.length) startsEntry = hasHeader;
    }
    // A line that the chunk cuts short cannot be judged yet.
    const whole = chunk.subarray(0, chunk.lastIndexOf(NEWLINE) + 1);
    const first = startAfter(whole, 0);
    if (first < whole.length) {
      const last = startOf(whole, whole.length - 1);
      scanRun(Buffer.concat([carried, chunk.subarray(0, first)]));
      scanRun(chunk.subarray(first, last));
      // A copy, as the chunk's memory is used again.
      carried = Buffer.from(chunk.subarray(last));
    } else {
      carried = Buffer.concat([carried, chunk]);
      if (carried.length < MAX_ENTRY_BYTES) return;
      const cut = carried.lastIndexOf(NEWLINE) + 1 || carried.length;
      scanRun(carried.subarray(0, cut));
      carried = carried.subarray(cut);
    }
  }
  return { push, end: () => scanRun(carried) };
}
