// Sources that fail beside one that works, or all at once.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { freePort } from '../lab/processes.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { generatedStore, seataAt, standInCoordinator } from '../stand-ins/seata.ts';
import { core, scratchFolder, testOwner } from '../support/core.ts';

const closed = async () => ({ url: `http://127.0.0.1:${await freePort()}` });
const idle = async () => seataAt(await standInCoordinator(testOwner(), generatedStore('db', 0)));
const deadStore = async () =>
  databaseKeys('seata.store', { port: await freePort(), database: 'seata', dialect: 'mysql' });

test('when every coordinator is down, each is named, and so is a store that is down too', async () => {
  const nodes = [await closed(), await closed()];
  const { cause } = await core({ lab: seataAt(...nodes) }).problem('queryGlobalLock');
  expect(cause).toBe(nodes.map(({ url }) => `Cannot reach ${url} (ECONNREFUSED).`).join(' '));
  const both = await core({ lab: { ...seataAt(nodes[0]), ...(await deadStore()) } }).problem('queryGlobalLock');
  expect(both.cause).toMatch(/^Cannot reach http.* Cannot reach seata.store/);
});

test('a store that is down is not healthy, though the coordinator answers', async () => {
  const { text } = core({ lab: { ...(await idle()), ...(await deadStore()) } });
  expect(await text('healthCheck')).toMatch(/^Unknown[^]*INCOMPLETE[^]*Cannot reach seata.store/);
});

test('a database that TxLens has no driver for does not keep a cluster from being healthy', async () => {
  const { text } = core({ lab: { ...(await idle()), 'database.old.url': 'jdbc:oracle:thin:@127.0.0.1:1:old' } });
  expect(await text('healthCheck')).toMatch(/^Healthy/);
});

test('a log command that is killed halfway is not healthy, and is run again', async () => {
  const script = join(scratchFolder(), 'logs.sh');
  const { text } = core({ lab: { ...(await idle()), 'seata.logs_command': `sh ${script}` } });
  writeFileSync(script, 'echo started; kill -9 $$');
  expect(await text('healthCheck')).toMatch(/^Unknown[^]*INCOMPLETE[^]*logs_command/);
  writeFileSync(script, 'echo started');
  expect(await text('healthCheck')).toMatch(/^Healthy/);
});
