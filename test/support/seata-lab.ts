import { beforeAll, vi } from 'vitest';
import { sql } from '../lab/mariadb.ts';
import { temporaryFolder } from '../lab/processes.ts';
import { startSeataLab } from '../lab/seata/lab.ts';
import { createShopDatabases, startShop } from '../lab/seata/shop.ts';
import { fileOwner } from './core.ts';

/** A coordinator, databases and a shop that belong to one test file, which may break and empty them as it likes. */
export function ownSeataLab() {
  const owner = fileOwner();
  const lab = {} as Awaited<ReturnType<typeof startSeataLab>>;
  /** All the keys of an environment on it. Like `lab`, it is filled in before the first test. */
  const keys: Record<string, string> = {};
  beforeAll(async () => {
    Object.assign(lab, await startSeataLab(temporaryFolder(owner), owner));
    Object.assign(keys, lab.environment, lab.evidenceSources);
  });

  const run = (statements: string) => sql(lab.databasePort, statements);
  const statusOf = (xid: string) => run(`SELECT status FROM seata.global_table WHERE xid = '${xid}'`);

  function reset(): void {
    run('USE seata; DELETE FROM global_table; DELETE FROM branch_table; DELETE FROM lock_table');
    createShopDatabases(lab.databasePort);
  }

  /** Gives the xids that the scenario began. One in which the application dies gets an application of its own. */
  async function play(scenario: string, name = 'shipping-service'): Promise<string[]> {
    const dies = scenario.startsWith('rm-gone');
    const shop = dies ? await startShop(lab.folder, owner, { ...lab, rpc: lab.coordinator.rpc, name }) : lab.shop;
    const xids = await shop.playAll(scenario);
    if (dies) await vi.waitUntil(() => statusOf(xids[0]) !== '1', 30_000);
    // The coordinator ends these on a round of its own, after the application has finished.
    if (['commit', 'late-branch'].includes(scenario)) await vi.waitUntil(() => statusOf(xids[0]) === '', 30_000);
    return xids;
  }
  return { lab, keys, run, statusOf, reset, play };
}
