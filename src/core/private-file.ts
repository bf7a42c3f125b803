import { mkdir, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { homeFolder } from './config/home.ts';
import { codeOf, Problem } from './problem.ts';

/** Writes a file that only the user can read. A reader sees the old one or the new one, never a part. */
export async function writePrivately(path: string, content: string | Buffer): Promise<void> {
  const draft = `${path}.${crypto.randomUUID()}`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(draft, content, { mode: 0o600, flag: 'wx', flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw new Problem('config', t`Cannot write ${path} (${codeOf(error)}).`, t`Make its folder writable.`);
  }
}

/** Writes a new private file under the home folder, and gives its path. */
export async function savePrivately(folder: string, subject: string, ending: string, content: string): Promise<string> {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const name = `${time}-${subject.replace(/\W/g, '').slice(0, 40)}-${crypto.randomUUID().slice(0, 6)}${ending}`;
  const path = join(homeFolder(), folder, name);
  await writePrivately(path, content);
  return path;
}
