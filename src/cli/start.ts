#!/usr/bin/env node
// Runs the bundle and its drivers, each with its code cache.
import { readFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { runCached } from './code-cache.ts';
import { limitYoungGeneration } from './young-generation.ts';

if (parseInt(process.versions.node) < 26) {
  // In both languages, as the translations are loaded by the bundle.
  const found = `${process.execPath} (${process.version})`;
  console.error(
    `TxLens needs Node.js 26 or later, and was started by ${found}. Upgrade it, or use the single executable.`,
  );
  console.error('TxLens 需要 Node.js 26 或更高版本。请升级 Node.js，或改用单文件可执行程序。');
  process.exit(1);
}

const drivers = new Map<string, unknown>();

/** What the bundle has for `require`. */
function load(name: string): unknown {
  if (!name.startsWith('./drivers/')) return require(name);
  if (!drivers.has(name)) {
    const file = join(import.meta.dirname, name);
    const source = `(function (module, exports, require, __filename, __dirname) {${readFileSync(file, 'utf8')}\n})`;
    const driver = { exports: {} };
    const run = runCached(basename(file, '.js'), file, source) as (...scope: unknown[]) => void;
    run(driver, driver.exports, require, file, dirname(file));
    drivers.set(name, driver.exports);
  }
  return drivers.get(name);
}

// These run the most code, and each its own. Their help runs none of it, and must not fill their caches.
const commands = 'mcp serve call health transactions locks diagnose services describe invoke doctor'.split(' ');
const asksForHelp = process.argv.some((word) => /^(-h|--help|help)$/.test(word));
const command = process.argv.find((word) => !asksForHelp && commands.includes(word)) ?? 'other';
if (command === 'mcp' || command === 'serve') limitYoungGeneration();
const bundle = join(import.meta.dirname, 'main.js');
const main = runCached(command, bundle, readFileSync(bundle, 'utf8')) as (...scope: unknown[]) => void;
main(load, import.meta.dirname);
