// Runs one search over every stream of the given sources, and names each that could not be read.
import { setMaxListeners } from 'node:events';
import { t } from '@vscode/l10n';
import type { LogSource } from '../../config/evidence-sources.ts';
import { codeOf } from '../../problem.ts';
import { scanInNextPass } from './passes.ts';
import type { Scan } from './scan.ts';
import { filesOf, outputOf, type LogStream } from './streams.ts';

const BUDGET_SECONDS = 30;
/** Clocks differ between hosts. */
const CLOCK_SLACK_MS = 3_600_000;

export interface Reading {
  /** A file that was last written before this holds nothing of interest. */
  since?: number | undefined;
  signal: AbortSignal;
  scanFor: (source: LogSource, stream: LogStream) => Scan;
}

export async function readLogs(sources: LogSource[], { since = -Infinity, signal, scanFor }: Reading) {
  const gaps: string[] = [];
  const late = new AbortController();
  const budget = setTimeout(() => late.abort(), BUDGET_SECONDS * 1000);
  const stop = AbortSignal.any([signal, late.signal]);
  // Each source listens.
  setMaxListeners(0, stop);
  let streamsRead = 0;

  function streamsOf({ key, from }: LogSource): LogStream[] {
    if ('command' in from) return [outputOf(key, from.command)];
    const files = from.paths.flatMap((pattern) => {
      let why = t`no file matches`;
      try {
        const found = filesOf(pattern);
        if (found.length > 0) return found;
      } catch (error) {
        why = codeOf(error);
      }
      gaps.push(t`${key} was not read at ${pattern} (${why}).`);
      return [];
    });
    // The newest first, so that running out of time loses the oldest.
    return [...new Map(files.map((file) => [file.name, file])).values()].sort((a, b) => b.modifiedAt - a.modifiedAt);
  }

  async function readSource(source: LogSource): Promise<void> {
    for (const stream of streamsOf(source)) {
      if (stream.modifiedAt < since - CLOCK_SLACK_MS) continue;
      try {
        await scanInNextPass(source, stream, scanFor(source, stream), stop);
        streamsRead++;
      } catch (error) {
        signal.throwIfAborted();
        if (stop.aborted) {
          gaps.push(
            t`${source.key} was not read to its end within ${BUDGET_SECONDS} s. Narrow it, and do not follow a log.`,
          );
          return;
        }
        gaps.push(t`${source.key} was not read at ${stream.name} (${codeOf(error)}).`);
      }
    }
  }
  await Promise.all(sources.map(readSource)).finally(() => clearTimeout(budget));
  return { gaps, streamsRead };
}

/** The part of an xid to search for. Some lines give only the transaction id, unless that is too short to be one. */
export const needleFor = (xid: string) => /:(\d{12,})$/.exec(xid)?.[1] ?? xid;

export function mentions(entry: string, id: string): boolean {
  for (let at = entry.indexOf(id); at >= 0; at = entry.indexOf(id, at + 1)) {
    if (!/\d/.test(entry.charAt(at - 1) + entry.charAt(at + id.length))) return true;
  }
  return false;
}
