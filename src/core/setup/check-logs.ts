import { t } from '@vscode/l10n';
import type { LogSource } from '../config/evidence-sources.ts';
import { rejectUnreadable } from '../diagnosis/logs/scan.ts';
import { filesOf, outputOf, type LogStream } from '../diagnosis/logs/streams.ts';
import { codeOf, Problem } from '../problem.ts';
import { check, type Check } from './check.ts';

const WAIT_SECONDS = 10;

/** Reads no further than the first bytes. */
async function hasText(open: () => LogStream, signal: AbortSignal): Promise<boolean> {
  const late = AbortSignal.timeout(WAIT_SECONDS * 1000);
  try {
    for await (const chunk of open().chunks(AbortSignal.any([signal, late]))) {
      rejectUnreadable(chunk);
      return chunk.length > 0;
    }
    return false;
  } catch (error) {
    signal.throwIfAborted();
    const why = late.aborted ? t`nothing came within ${WAIT_SECONDS} s` : codeOf(error);
    const next = t`Check the path or the command, and its permissions, on the machine where TxLens runs.`;
    throw new Problem('config', t`The log cannot be read (${why}).`, next);
  }
}

function newestFile(pattern: string): LogStream {
  const [newest] = filesOf(pattern).sort((a, b) => b.modifiedAt - a.modifiedAt);
  if (!newest) throw new Error(t`no file matches`);
  return newest;
}

export async function checkLogs({ key, from }: LogSource, signal: AbortSignal): Promise<Check[]> {
  const one = (target: string, open: () => LogStream) =>
    check({ part: 'logs', setting: key, target }, async () =>
      (await hasText(open, signal))
        ? { status: 'works', found: t`It can be read.` }
        : { status: 'partly', found: t`It is empty.`, next: t`Check that this is the log that is written to.` },
    );
  // A command is never shown, as it may hold a password.
  if ('command' in from) return [await one(key, () => outputOf(key, from.command))];
  return Promise.all(from.paths.map((pattern) => one(pattern, () => newestFile(pattern))));
}
