// The Java and XML files of a workspace. A scan reads again only those that have changed.
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { setImmediate } from 'node:timers/promises';
import { codeOf } from '../problem.ts';
import type { JavaFile } from './outline.ts';

/** Larger files are generated ones. */
export const MAX_SOURCE = 2_000_000;

/** Only files with one of these are searched. The others are read when a name leads to them. */
const marks = /GlobalTransactional|Dubbo(?:Service|Reference)|dubbo\.config\.annotation|<dubbo:/;

export interface SourceFile {
  path: string;
  stamp: string;
  /** Kept for a file with a mark, and for an unsaved one. */
  text?: string | undefined;
  outline?: JavaFile;
}

export interface Scan {
  files: Map<string, SourceFile>;
  /** What could not be read, each with the reason. */
  unread: string[];
}

export const readSource = (path: string) => new TextDecoder().decode(readFileSync(path));

/** Gives a function to await in a long loop, so that the thread's other calls get their turn. */
export function takingTurns(): () => Promise<void> | undefined {
  let began = performance.now();
  return () =>
    performance.now() - began < 20 ? undefined : setImmediate().then(() => void (began = performance.now()));
}

/** Under src, these can be packages. */
const isOutput = (name: string) => /^(target|build|out|bin)$/.test(name);

export async function scanFolders(folders: string[], before: Scan | undefined): Promise<Scan> {
  const scan: Scan = { files: new Map(), unread: [] };
  const turn = takingTurns();

  function addFile(path: string): void {
    const { size, ctimeMs, mtimeMs } = statSync(path);
    if (size > MAX_SOURCE) return;
    const stamp = `${size} ${ctimeMs} ${mtimeMs}`;
    const known = before?.files.get(path);
    if (known?.stamp === stamp) return void scan.files.set(path, known);
    const text = readSource(path);
    if (text.includes('\0')) scan.unread.push(`${path} (UTF-16)`);
    else scan.files.set(path, { path, stamp, text: marks.test(text) ? text : undefined });
  }

  async function add(path: string, isFolder: boolean, isInSource: boolean): Promise<void> {
    try {
      if (!isFolder) return addFile(path);
      for (const entry of readdirSync(path, { withFileTypes: true })) {
        const { name } = entry;
        const isWanted = entry.isDirectory()
          ? !name.startsWith('.') && name !== 'node_modules' && (isInSource || !isOutput(name))
          : entry.isFile() && /\.(java|xml)$/.test(name);
        if (isWanted) await add(join(path, name), entry.isDirectory(), isInSource || name === 'src');
        await turn();
      }
    } catch (error) {
      scan.unread.push(`${path} (${codeOf(error)})`);
    }
  }

  for (const folder of folders) await add(folder, true, false);
  return scan;
}
