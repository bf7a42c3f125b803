// Changing a file that belongs to another program, which may be running.
import { isUtf8 } from 'node:buffer';
import * as fs from 'node:fs';
import { dirname, extname } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import { cannotWrite, savePrivately } from '../../core/private-file.ts';
import { codeOf, Problem } from '../../core/problem.ts';
import type { Client } from './clients.ts';
import { placeOf } from './format.ts';

const BYTE_ORDER_MARK = '\uFEFF';
const ATTEMPTS = 5;
const LOCK_WAITS = 30;
const LOCK_WAIT_MS = 100;

type Target = Pick<Client, 'name' | 'file' | 'takesLock'>;

/** Undefined when there is no such file. */
function readText(file: string): string | undefined {
  let bytes: Buffer;
  try {
    bytes = fs.readFileSync(file);
  } catch (error) {
    const code = codeOf(error);
    // A link that leads nowhere is not ours to replace.
    if (code === 'ENOENT' && !fs.lstatSync(file, { throwIfNoEntry: false })) return undefined;
    throw new Problem('config', t`Cannot read ${file} (${code}).`, t`Check the path and its permissions.`);
  }
  const text = bytes.toString();
  if (isUtf8(bytes) && !bytes.includes(0)) return text;
  const where = placeOf(file, text, text.indexOf(isUtf8(bytes) ? '\0' : '\uFFFD'));
  throw new Problem('config', t`${where} is not UTF-8 text.`, t`Save the file as UTF-8.`);
}

/** Gives false, and writes nothing, if the file is no longer as it was read. */
function replace(file: string, before: string | undefined, after: string): boolean {
  const stats = fs.statSync(file, { throwIfNoEntry: false });
  const real = stats ? fs.realpathSync(file) : file;
  const draft = `${real}.${crypto.randomUUID()}`;
  try {
    fs.writeFileSync(draft, after, { mode: 0o600, flag: 'wx', flush: true });
    if (stats) {
      // Under sudo the file must stay its owner's.
      if (process.getuid?.() === 0) fs.chownSync(draft, stats.uid, stats.gid);
      fs.chmodSync(draft, stats.mode);
    }
    if (readText(file) !== before) return false;
    fs.renameSync(draft, real);
    return true;
  } finally {
    fs.rmSync(draft, { force: true });
  }
}

async function lock(file: string): Promise<Disposable> {
  const folder = `${file}.lock`;
  for (let waits = 0; waits < LOCK_WAITS; waits++) {
    // With this option it gives the path only if it made the folder.
    if (fs.mkdirSync(folder, { recursive: true })) return { [Symbol.dispose]: () => fs.rmdirSync(folder) };
    await pause(LOCK_WAIT_MS);
  }
  const next = t`Close the client and run this command again. If it is not running, delete ${folder}.`;
  throw new Problem('config', t`${file} is locked by its client.`, next);
}

async function save({ file, takesLock }: Target, before: string | undefined, after: string): Promise<boolean> {
  try {
    fs.mkdirSync(dirname(file), { recursive: true, mode: 0o700 });
    using _held = takesLock ? await lock(file) : undefined;
    return replace(file, before, after);
  } catch (error) {
    if (error instanceof Problem) throw error;
    throw cannotWrite(file, error);
  }
}

/** `edit` is called again if the client writes meanwhile. It gets and gives text with no byte order mark. */
export async function editFile<Edit extends { text: string }>(
  target: Target,
  isDryRun: boolean,
  edit: (text: string) => Edit,
): Promise<Edit & { isChanged: boolean; backup?: string | undefined }> {
  const { name, file } = target;
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const before = readText(file);
    const mark = before?.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK : '';
    const edited = edit(before?.slice(mark.length) ?? '');
    const after = mark + edited.text;
    if (after === (before ?? '')) return { ...edited, isChanged: false };
    if (before !== undefined && !(fs.statSync(file).mode & fs.constants.S_IWUSR)) {
      throw new Problem('config', t`${file} is read-only.`, t`Make it writable, or change what generates it.`);
    }
    if (isDryRun) return { ...edited, isChanged: true };
    const backup = before ? await savePrivately('backups', name, extname(file), before) : undefined;
    let isSaved = false;
    try {
      isSaved = await save(target, before, after);
    } finally {
      if (backup && !isSaved) fs.rmSync(backup);
    }
    if (isSaved) return { ...edited, isChanged: true, backup };
  }
  throw new Problem('config', t`${file} keeps changing.`, t`Close the client and run this command again.`);
}
