import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createHost } from '../src/core/host.ts';
import { repairs } from '../src/core/operations/repairs.ts';
import { Client } from '../src/core/pipeline/client.ts';
import { execute } from '../src/core/pipeline/execute.ts';
import { toProperties } from '../test/lab/lab.ts';
import { sql } from '../test/lab/mariadb.ts';
import { databaseKeys } from '../test/lab/seata/coordinator.ts';
import { timed, type Figure } from './measure.ts';
import type { Setting } from './setting.ts';

/** In this process, as only here can the click be given at once. */
export async function* repair({
  environment,
  evidenceSources,
  store,
  folder,
  fillStore,
}: Setting): AsyncGenerator<Figure> {
  const config = join(folder, 'repair.properties');
  const keys = {
    ...environment,
    ...evidenceSources,
    ...databaseKeys('seata.store', store),
    'seata.store.repair': true,
  };
  writeFileSync(config, toProperties({ lab: keys }));
  const [host, client] = [createHost(async () => true, config), new Client('benchmark')];

  async function forceDelete(count: number): Promise<number[]> {
    const times: number[] = [];
    for (let run = 0; run < 3; run++) {
      fillStore(count);
      const xids = sql(store.port, 'SELECT xid FROM seata.global_table').split('\n');
      times.push(
        await timed(async () => {
          const outcome = await execute(host, repairs.deleteGlobalSession, { xids, force: true }, { client });
          if (outcome.isFailure) throw new Error(outcome.text('person'));
        }),
      );
    }
    return times;
  }
  const [fifty, one] = [await forceDelete(50), await forceDelete(1)];
  yield { measure: 'Force delete of 50 through the store', ours: fifty, baseline: one, beside: 'of one', unit: 'ms' };
  yield { measure: 'Of 500', ours: await forceDelete(500), baseline: fifty, beside: 'of 50', unit: 'ms' };
  fillStore(20);
}
