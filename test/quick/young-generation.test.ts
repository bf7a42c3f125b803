// Leans on a flag of V8's, so a new Node may end it without a word.
import { execFileSync } from 'node:child_process';
import { statSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { scratchFolder } from '../support/core.ts';

const source = (file: string) => JSON.stringify(new URL(`../../src/cli/${file}`, import.meta.url).href);

/** Makes short-lived objects, then loads a script, and gives the young generation's size in MB. */
function churn(home: string, isLimited: boolean): number {
  const script = `
    import { setImmediate, setTimeout } from 'node:timers/promises';
    import { getHeapSpaceStatistics } from 'node:v8';
    import { runCached } from ${source('code-cache.ts')};
    import { limitYoungGeneration } from ${source('young-generation.ts')};
    globalThis.BUILD_HASH = 'test';
    if (${isLimited}) limitYoungGeneration(), await setTimeout(1100);
    // Parsed, as V8 learns to put a literal's objects straight into the old generation.
    const [recent, text] = [[], JSON.stringify(Array.from({ length: 2000 }, (_, n) => ({ n })))];
    for (let turn = 0; turn < 2000; turn++, await setImmediate()) {
      recent[turn % 150] = JSON.parse(text);
    }
    runCached('late', 'late.js', '1 + 1');
    console.log(getHeapSpaceStatistics().find((space) => space.space_name === 'new_space').space_size);`;
  const options = { input: script, encoding: 'utf8', env: { ...process.env, TXLENS_HOME: home } } as const;
  return parseInt(execFileSync(process.execPath, ['--input-type=module'], options)) / 2 ** 20;
}

test('the young generation stays small, and a driver that loads then keeps its code cache', () => {
  const home = scratchFolder();
  const cache = () => statSync(join(home, 'cache', 'late.v8')).mtimeMs;
  expect(churn(home, true)).toBeLessThan(40);
  const saved = cache();
  expect(churn(home, false)).toBeGreaterThan(40);
  churn(home, true);
  expect(cache()).toBe(saved);
});
