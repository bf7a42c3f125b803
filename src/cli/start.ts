#!/usr/bin/env node
// Runs the bundle with V8's code from an earlier run. module.enableCompileCache keeps only top-level code, and most of
// start-up is compiling the functions that then run. This cache is taken after they have.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { homeFolder } from '../core/config/home.ts';

declare const BUNDLE_HASH: string;
const SAVE_AFTER_MS = 3000;

if (parseInt(process.versions.node) < 26) {
  // In both languages, as the translations are loaded by the bundle.
  const found = `${process.execPath} (${process.version})`;
  console.error(
    `TxLens needs Node.js 26 or later, and was started by ${found}. Upgrade it, or use the single executable.`,
  );
  console.error('TxLens 需要 Node.js 26 或更高版本。请升级 Node.js，或改用单文件可执行程序。');
  process.exit(1);
}

const bundle = join(import.meta.dirname, 'main.js');
// Each command runs other functions. The home folder, unlike a temporary one, is closed to others on a jump host.
const command = process.argv.find((word) => ['mcp', 'serve', 'call'].includes(word)) ?? 'other';
const cacheFile = () => join(homeFolder(), 'cache', `${command}.v8`);
// V8 checks its own version, but of the source only the length.
const build = Buffer.from(BUNDLE_HASH);

/** A missing or unwritable cache costs time and nothing else. */
function optional<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

const saved = optional(() => readFileSync(cacheFile()));
const cachedData = saved?.subarray(0, build.length).equals(build) ? saved.subarray(build.length) : undefined;
const script = new Script(`(function (require, __dirname) {${readFileSync(bundle, 'utf8')}\n})`, {
  filename: bundle,
  cachedData,
});

function save(): void {
  process.off('exit', save);
  const draft = optional(() => `${cacheFile()}.${process.pid}`);
  if (!draft) return;
  optional(() => {
    mkdirSync(dirname(draft), { recursive: true, mode: 0o700 });
    writeFileSync(draft, Buffer.concat([build, script.createCachedData()]), { flush: true });
    renameSync(draft, cacheFile());
  });
  // A full disk leaves a part of it.
  optional(() => rmSync(draft, { force: true }));
}
if (!cachedData || script.cachedDataRejected) {
  process.on('exit', save);
  // A server is often ended by a signal, which runs no exit handler.
  setTimeout(save, SAVE_AFTER_MS).unref();
}

(script.runInThisContext() as (load: unknown, folder: string) => void)(require, import.meta.dirname);
