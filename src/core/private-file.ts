import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import { homeFolder } from './config/home.ts';
import { codeOf, Problem } from './problem.ts';

/** Writes a new file under the home folder that only the user can read, and gives its path. */
export async function savePrivately(folder: string, subject: string, ending: string, content: string): Promise<string> {
  const time = new Date().toISOString().replace(/[-:]|\.\d+/g, '');
  const name = `${time}-${subject.replace(/\W/g, '').slice(0, 40)}-${crypto.randomUUID().slice(0, 6)}${ending}`;
  const path = join(homeFolder(), folder, name);
  try {
    await mkdir(join(homeFolder(), folder), { recursive: true, mode: 0o700 });
    await writeFile(path, content, { mode: 0o600, flag: 'wx', flush: true });
  } catch (error) {
    throw new Problem('config', t`Cannot write ${path} (${codeOf(error)}).`, t`Make its folder writable.`);
  }
  return path;
}
