// Turns a configured source of logs into streams of bytes.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createReadStream, globSync, statSync } from 'node:fs';
import { open } from 'node:fs/promises';
import { basename, dirname, join, resolve } from 'node:path';
import { pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { t } from '@vscode/l10n';
import { fromHome } from '../../config/home.ts';

const CHUNK_BYTES = 2 ** 20;

export interface LogStream {
  name: string;
  /** No entry is newer. */
  modifiedAt: number;
  /** Whether its entries are in the order of their times, which joined files need not be. */
  isOrdered: boolean;
  /** A chunk is good only until the next is asked for. */
  chunks(signal: AbortSignal): AsyncIterable<Buffer>;
}

/** Reads the next chunk while the last is searched. Two buffers in turn spare the allocator a gigabyte. */
async function* fileChunks(path: string, size: number, signal: AbortSignal): AsyncGenerator<Buffer> {
  const file = await open(path);
  const length = Math.min(CHUNK_BYTES, size + 4096);
  const buffers = [Buffer.allocUnsafeSlow(length), Buffer.allocUnsafeSlow(length)];
  try {
    for (let turn = 0, reading = file.read(buffers[0]!); ; turn++) {
      const { buffer, bytesRead } = await reading;
      if (bytesRead === 0) return;
      signal.throwIfAborted();
      reading = file.read(buffers[(turn + 1) % 2]!);
      // It is awaited on the next turn, unless the search ends first.
      reading.catch(() => {});
      yield buffer.subarray(0, bytesRead);
    }
  } finally {
    await file.close();
  }
}

function chunksOf(path: string, size: number, signal: AbortSignal): AsyncIterable<Buffer> {
  if (/\.(zip|bz2|xz|zst|7z|tgz|tar\.gz)$/i.test(path)) throw new Error(t`only plain and gzip files are read`);
  if (!/\.gz$/i.test(path)) return fileChunks(path, size, signal);
  // An error reaches the reader through the last stream.
  return pipeline(createReadStream(path, { signal }), createGunzip({ chunkSize: CHUNK_BYTES / 4 }), () => {});
}

/** Logback rolls order.log to order.log.2027-01-04.0.gz or order.2027-01-04.log, and Seata moves its own to history/. */
function withRolled(pattern: string): string[] {
  const path = resolve(fromHome(pattern));
  if (statSync(path, { throwIfNoEntry: false })?.isDirectory()) return withRolled(join(path, '*.{log,out}'));
  const file = basename(path);
  const names = [file, `${file}[._-]*`, file.replace(/\.log$/, '[._-][0-9]*.log*')];
  const folders = [dirname(path), ...globSync(join(dirname(path), 'history'))];
  return folders.flatMap((folder) => names.map((one) => join(folder, one)));
}

export function filesOf(pattern: string): LogStream[] {
  return [...new Set(globSync(withRolled(pattern)))].flatMap((path) => {
    const stats = statSync(path, { throwIfNoEntry: false });
    if (!stats?.isFile()) return [];
    return {
      name: path,
      modifiedAt: stats.mtimeMs,
      isOrdered: true,
      chunks: chunksOf.bind(undefined, path, stats.size),
    };
  });
}

/** The command is the user's own text and nothing else. It is never shown, as it may hold a password. */
async function* commandChunks(command: string, signal: AbortSignal): AsyncGenerator<Buffer> {
  // In a group of its own, it cannot prompt on our terminal, and what it starts can be ended with it.
  const detached = process.platform !== 'win32';
  const child = spawn(command, { shell: true, detached, stdio: ['ignore', 'pipe', 'pipe'], windowsHide: true });
  let complaint = '';
  child.stderr.setEncoding('utf8').on('data', (text: string) => (complaint = (complaint + text).slice(-300)));
  const closed = once(child, 'close', { signal });
  function end(): void {
    child.stdout.destroy();
    try {
      process.kill(detached ? -child.pid! : child.pid!, 'SIGKILL');
    } catch {
      // It has ended by itself.
    }
  }
  closed.catch(end);
  process.once('exit', end);
  try {
    yield* child.stdout;
    const [code, killedBy] = (await closed) as [number | null, string | null];
    if (code !== 0) throw new Error(t`the command ended with ${code ?? killedBy!}: ${complaint.trim()}`);
  } finally {
    process.off('exit', end);
    if (child.exitCode === null) end();
  }
}

export const outputOf = (name: string, command: string): LogStream => ({
  name,
  modifiedAt: Date.now(),
  isOrdered: false,
  chunks: commandChunks.bind(undefined, command),
});
