import { join } from 'node:path';
import { appendFileSync } from 'node:fs';
import { expect, inject, test } from 'vitest';
import { LiveConfiguration } from '../../src/core/config/live-configuration.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { txlens } from '../support/cli.ts';
import { scratchFolder } from '../support/core.ts';
import { converse } from '../support/terminal.ts';

const { environment, store, xids } = inject('lab');
const keys: Record<string, string> = environment;
const jdbc = (database: string) => databaseKeys('db', { ...store, database })['db.url'];

test('init makes a configuration that diagnoses, and doctor says what Seata 2.0 allows', async () => {
  const file = join(scratchFolder(), 'config.properties');
  const run = (args: string[], env = {}) => txlens(['--config', file, ...args], { env });
  const made = await run(['init', 'lab', keys['seata.url'], keys.registry, jdbc('stock'), jdbc(store.database)], {
    TXLENS_LAB_SEATA_USERNAME: keys['seata.username'],
    TXLENS_LAB_SEATA_PASSWORD: keys['seata.password'],
    TXLENS_LAB_DATABASE_STOCK_USERNAME: 'lab',
    TXLENS_LAB_DATABASE_STOCK_PASSWORD: 'lab',
    TXLENS_LAB_SEATA_STORE_USERNAME: 'lab',
    TXLENS_LAB_SEATA_STORE_PASSWORD: 'lab',
  });
  expect(made).toMatchObject({ code: 0, stderr: '' });
  const diagnosis = await run(['call', 'diagnoseTransaction', JSON.stringify({ xid: xids.dirty })]);
  expect(diagnosis).toMatchObject({ code: 0, stdout: expect.stringContaining('quantity') });

  const { code, stdout } = await run(['doctor']);
  expect(code).toBe(0);
  expect(stdout).toMatch(/Seata 1\.5-2\.3\. It keeps its transactions in a database.*Dubbo calls: available\n/s);
  expect(stdout).toMatch(/Repairs: not available\n.*set env\.lab\.seata\.store\.repair=true/);
  appendFileSync(file, 'env.lab.seata.store.repair=true\n');
  expect((await run(['doctor'])).stdout).toMatch(/Repairs: available in part\n.*Through the store/);
});

test("on a terminal, Seata's store is told from a business database", async () => {
  const file = join(scratchFolder(), 'config.properties');
  const { code, shown } = await converse(
    ['--config', file, 'init', 'lab', jdbc(store.database), jdbc('stock')],
    [
      ['User name:', 'lab\r'],
      ['Password of', 'lab\r'],
      ['User name:', 'lab\r'],
      ['Password of', 'lab\r'],
    ],
  );
  expect([code, shown]).toEqual([0, expect.stringContaining('Saved in')]);
  expect(new LiveConfiguration(file).current().environment('lab')).toMatchObject({
    seata: { stores: [{ address: { database: store.database } }] },
    databases: [{ name: 'stock' }],
  });
});
