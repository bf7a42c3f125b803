import { mkdir, realpath, rename, rm, writeFile } from 'node:fs/promises';
import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { homeFolder } from './config/home.ts';
import { codeOf, Problem } from './problem.ts';

/** The step after a write that failed. */
export function howToWrite(error: unknown): string {
  const code = codeOf(error);
  if (['ENOSPC', 'EDQUOT', 'EFBIG'].includes(code))
    return t`The disk is full, or a quota or size limit is reached. Make room there.`;
  if (['ENOTDIR', 'EEXIST'].includes(code)) return t`A part of that path is a file. Move it, or use another folder.`;
  return t`Make it and its folder writable.`;
}

export const cannotWrite = (path: string, error: unknown) =>
  new Problem('config', t`Cannot write ${path} (${codeOf(error)}).`, howToWrite(error));

/** Writes a file that only the user can read. A reader sees the old one or the new one, never a part. */
export async function writePrivately(path: string, content: string | Buffer): Promise<void> {
  // A process that is killed leaves this behind.
  const draft = `${path}.${crypto.randomUUID().slice(0, 8)}.partial`;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(draft, content, { mode: 0o600, flag: 'wx', flush: true });
    await rename(draft, path);
  } catch (error) {
    await rm(draft, { force: true }).catch(() => {});
    throw cannotWrite(path, error);
  }
}

/** For the user's own file. A link to it stays a link. */
export const rewritePrivately = async (path: string, content: string | Buffer) =>
  writePrivately(await realpath(path).catch(() => path), content);

/** Writes a new private file under the home folder, and gives its path. */
export async function savePrivately(folder: string, subject: string, ending: string, content: string): Promise<string> {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const name = `${time}-${subject.replace(/\W/g, '').slice(0, 40)}-${crypto.randomUUID().slice(0, 6)}${ending}`;
  const path = join(homeFolder(), folder, name);
  await writePrivately(path, content);
  return path;
}
