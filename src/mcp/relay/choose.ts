import { realpathSync } from 'node:fs';
import { isAbsolute, relative, sep } from 'node:path';
import { orUndefined } from '../../core/problem.ts';
import type { Announcement } from './announcements.ts';

export interface Wishes {
  /** The id of the window that registered the client. */
  own?: string | undefined;
  /** The window that was in use until it closed or reloaded. */
  previous?: Announcement | undefined;
  cwd: string;
}

export const hasSameWorkspace = (one: Announcement, other: Announcement | undefined) =>
  JSON.stringify(one.folders) === JSON.stringify(other?.folders);

/** Greater for a folder that holds the path more closely, and 0 for one that does not hold it. */
function closeness(folder: string, path: string): number {
  // A working directory has its links resolved, and a workspace folder has not.
  const real = orUndefined(() => realpathSync(folder));
  if (real === undefined) return 0;
  const way = relative(real, path);
  return way.split(sep)[0] === '..' || isAbsolute(way) ? 0 : real.length;
}

export function bestFirst(windows: Announcement[], { own, previous, cwd }: Wishes): Announcement[] {
  const merits: ((window: Announcement) => number)[] = [
    ({ id }) => Number(id === own),
    (window) => Number(hasSameWorkspace(window, previous)),
    ({ folders }) => Math.max(0, ...folders.map((folder) => closeness(folder, cwd))),
    ({ focusedAt }) => focusedAt,
  ];
  return windows.toSorted((one, other) => merits.map((merit) => merit(other) - merit(one)).find(Boolean) ?? 0);
}
