import { execFile } from 'node:child_process';
import { appendFileSync, readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { inTurns, peakMegabytes, tenfold, type Figure, type Reading } from './measure.ts';
import type { Setting } from './setting.ts';

/** A real coordinator's entries, over and over with other ids. */
function writeLog(path: string, megabytes: number): string {
  const recordings = JSON.parse(readFileSync('test/recorded/scenarios/tc2.0.0-db-client2.0.0.json', 'utf8'));
  const model = `${Object.values<{ coordinatorLog: string[] }>(recordings)
    .flatMap((one) => one.coordinatorLog)
    .join('\n')}\n`;
  const copies = Math.ceil((megabytes * 2 ** 20) / model.length);
  const copy = (number: number) => model.replaceAll('630590234173859', String(630_590_234_000_000 + number));
  for (let number = 0; number < copies; number++) appendFileSync(path, copy(number));
  return recordings['dirty-write'].xids[0].replace('630590234173859', 630_590_234_000_000 + (copies >> 1));
}

export async function* logs({ agent, folder }: Setting): AsyncGenerator<Figure> {
  const peaks: number[] = [];
  const smaller = new Map<string, Reading>();
  for (const megabytes of [100, 1000]) {
    const path = join(folder, 'large.log');
    const xid = writeLog(path, megabytes);
    const { ask, pid } = await agent({ 'seata.logs': path });
    const searches = [
      ['an xid', { xid }, xid],
      ['a keyword that is not there', { keyword: 'OutOfMemoryError' }, 'OutOfMemoryError'],
      ['a level', { level: 'ERROR' }, 'ERROR'],
    ] as const;
    for (const [what, filter, needle] of searches) {
      // It counts, so that its time is not that of printing.
      const grep = () =>
        promisify(execFile)('grep', ['-cF', needle, path], { env: { ...process.env, LC_ALL: 'C' } }).catch(
          (error) => error.code === 1 || Promise.reject(error),
        );
      const times = await inTurns(5, 1, () => ask('getServerLogFile', filter), grep);
      const reading = { times: times.ours, tokens: countTokens(await ask('getServerLogFile', filter)) };
      if (megabytes === 100) {
        smaller.set(what, reading);
        continue;
      }
      yield { measure: `${megabytes} MB of log, for ${what}`, ...times, beside: '`grep -cF`', unit: 'ms', target: 3 };
      yield* tenfold('The same', '100 MB', smaller.get(what)!, reading);
    }
    peaks.push(peakMegabytes(pid));
    rmSync(path);
  }
  yield { measure: 'Peak memory after those', ours: [peaks[1]], baseline: [peaks[0]], beside: '100 MB', unit: 'MB' };
}
