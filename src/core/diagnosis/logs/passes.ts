// Searches that wait for one log are served by one pass over it, so a crowd of calls starts few commands.
import pLimit, { type LimitFunction } from 'p-limit';
import type { LogSource } from '../../config/evidence-sources.ts';
import { SharedReads } from '../../shared-reads.ts';
import { entryScanner, type Scan, type Scanner } from './scan.ts';
import type { LogStream } from './streams.ts';

/** Two, so that one slow pass does not hold up the next call. */
const AT_ONCE = 2;

const bySource = new WeakMap<LogSource, { turn: LimitFunction; passes: SharedReads<void, Scanner> }>();

/** A pass that has begun is never joined: it has gone by lines, and may not hold the newest. */
export function scanInNextPass(source: LogSource, stream: LogStream, scan: Scan, stop: AbortSignal): Promise<void> {
  if (!bySource.has(source)) bySource.set(source, { turn: pLimit(AT_ONCE), passes: new SharedReads() });
  const { turn, passes } = bySource.get(source)!;
  return passes.join(
    stream.name,
    ({ signal, close, readers }) =>
      turn(async () => {
        signal.throwIfAborted();
        close();
        for await (const chunk of stream.chunks(signal)) for (const scanner of readers()) scanner.push(chunk);
        for (const scanner of readers()) scanner.end();
      }),
    { signal: stop, reader: entryScanner(scan) },
  );
}
