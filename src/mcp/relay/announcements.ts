// Each editor window has a private file that tells of it, and a socket that speaks MCP as stdio does.
import { readdir, readFile, rm } from 'node:fs/promises';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { homeFolder } from '../../core/config/home.ts';
import { codeOf, orUndefined } from '../../core/problem.ts';

export interface Announcement {
  v: 1;
  id: string;
  host: string;
  pid: number;
  /** The workspace's. */
  folders: string[];
  /** When it was opened or last took the focus. */
  focusedAt: number;
}

export const windowsFolder = () => join(homeFolder(), 'windows');
export const announcementPath = (id: string) => join(windowsFolder(), `${id}.json`);
export const socketPath = (id: string) =>
  process.platform === 'win32' ? `\\\\.\\pipe\\txlens-${id}` : join(windowsFolder(), `${id}.sock`);

async function read(name: string): Promise<Announcement[]> {
  const text = await readFile(join(windowsFolder(), name), 'utf8').catch(() => '');
  const found = orUndefined(() => JSON.parse(text) as Announcement | null);
  const isWhole = found?.v === 1 && name === `${found.id}.json` && Array.isArray(found.folders);
  return isWhole ? [found] : [];
}

/** Some may be of windows that are gone. Only connecting tells. */
export async function readAnnouncements(): Promise<Announcement[]> {
  const names = await readdir(windowsFolder()).catch(() => []);
  return (await Promise.all(names.filter((name) => name.endsWith('.json')).map(read))).flat();
}

/** A home folder can be shared with other machines, whose processes we cannot see. */
function hasEnded({ host, pid }: Announcement): boolean {
  try {
    return host === hostname() && !process.kill(pid, 0);
  } catch (error) {
    return codeOf(error) === 'ESRCH';
  }
}

/** Removes what windows that were killed have left. */
export async function removeStaleAnnouncements(): Promise<void> {
  for (const { id } of (await readAnnouncements()).filter(hasEnded)) {
    for (const ending of ['sock', 'json']) await rm(join(windowsFolder(), `${id}.${ending}`), { force: true });
  }
}
