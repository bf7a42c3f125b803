// Runs scripts with V8's code from an earlier run. module.enableCompileCache keeps only top-level code, and most of
// start-up is compiling the functions that then run. This cache is taken after they have.
import { mkdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { Script } from 'node:vm';
import { homeFolder } from '../core/config/home.ts';
import { withStartingFlags } from './young-generation.ts';

/** Of all the scripts. V8 checks its own version, but of the source only the length. */
declare const BUILD_HASH: string;
const SAVE_AFTER_MS = 3000;

/** A missing or unwritable cache costs time and nothing else. */
function optional<T>(action: () => T): T | undefined {
  try {
    return action();
  } catch {
    return undefined;
  }
}

/** Gives the script's value. Scripts that run other functions of one source take other names. */
export function runCached(name: string, filename: string, source: string): unknown {
  // The home folder, unlike a temporary one, is closed to others on a jump host.
  const cacheFile = () => join(homeFolder(), 'cache', `${name}.v8`);
  const build = Buffer.from(BUILD_HASH);
  const saved = optional(() => readFileSync(cacheFile()));
  const cachedData = saved?.subarray(0, build.length).equals(build) ? saved.subarray(build.length) : undefined;
  const script = withStartingFlags(() => new Script(source, { filename, cachedData }));

  function save(): void {
    process.off('exit', save);
    const draft = () => `${cacheFile()}.${process.pid}`;
    optional(() => {
      mkdirSync(dirname(draft()), { recursive: true, mode: 0o700 });
      writeFileSync(draft(), Buffer.concat([build, withStartingFlags(() => script.createCachedData())]), {
        flush: true,
      });
      renameSync(draft(), cacheFile());
    });
    // A full disk leaves a part of it.
    optional(() => rmSync(draft(), { force: true }));
  }
  if (!cachedData || script.cachedDataRejected) {
    process.on('exit', save);
    // A server is often ended by a signal, which runs no exit handler.
    setTimeout(save, SAVE_AFTER_MS).unref();
  }
  return script.runInThisContext();
}
