// Many editors empty a file before they write it. Read in between, it lacks its guards and its active environment.
import { statSync } from 'node:fs';
import { orUndefined } from '../problem.ts';
import type { Source } from './source.ts';

/** A file that has not changed for this long is taken to be saved. */
export const QUIET_MS = 1000;
const POLL_MS = 10;

/** Whether it could be the earlier file, cut short. */
export function hasLost(now: Source | undefined, before: Source | undefined): boolean {
  const isLost = ([key, { value }]: [string, { value: string }]) => {
    const left = now?.settings.get(key)?.value;
    return left === undefined || (left !== value && value.startsWith(left));
  };
  return before?.settings.entries().some(isLost) ?? false;
}

/** Holds the thread, as no caller may go on without the guards. It returns at once for a file that has been quiet. */
export function changesAgain(path: string, hasChanged: () => boolean): boolean {
  const age = Date.now() - (orUndefined(() => statSync(path).ctimeMs) ?? Date.now());
  const neverWoken = new Int32Array(new SharedArrayBuffer(4));
  for (let quiet = Math.max(0, age); quiet < QUIET_MS && !hasChanged(); quiet += POLL_MS) {
    Atomics.wait(neverWoken, 0, 0, POLL_MS);
  }
  return hasChanged();
}
