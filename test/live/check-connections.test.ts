import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { checkConnections } from '../../src/core/operations/check-connections.ts';
import { Client } from '../../src/core/pipeline/client.ts';
import { execute } from '../../src/core/pipeline/execute.ts';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { standInAdmin } from '../stand-ins/admin.ts';
import { tcpServer } from '../stand-ins/listen.ts';
import { generatedStore, seataAt, standInCoordinator, standInNamingServer } from '../stand-ins/seata.ts';
import { core, testOwner } from '../support/core.ts';

const { environment, evidenceSources, store, folder } = inject('lab');

async function checked(keys: Record<string, unknown>) {
  const outcome = await execute(core({ lab: keys }).host, checkConnections, {}, { client: new Client('test') });
  if (!outcome.ok) throw new Error(outcome.text('person'));
  const rows = outcome.value.checks.map(({ part, status }) => `${part} ${status}`);
  return { rows, text: outcome.text('person'), isFailure: outcome.isFailure };
}

test('every part of the lab works', async () => {
  const { rows, text, isFailure } = await checked({
    ...environment,
    ...evidenceSources,
    ...databaseKeys('seata.store', store),
    'seata.logs_command': 'yes',
  });
  const parts = ['configuration', 'coordinator', 'login', 'store', 'database', 'undo', 'logs', 'registry'];
  expect([...new Set(rows)]).toEqual(parts.map((part) => `${part} works`));
  expect(text).toMatch(/^All that is configured works\.[^]*Seata 1\.5-2\.3[^]*MariaDB, as lab[^]*Services: \d/);
  expect(isFailure).toBe(false);
});

test('each fault has its own cause and mend, and no secret is shown', async () => {
  const { rows, text, isFailure } = await checked({
    ...environment,
    'seata.password': 'sesame',
    ...databaseKeys('seata.store', { ...store, database: 'stock' }),
    ...databaseKeys('database.plain', store),
    'database.denied.url': `jdbc:mysql://127.0.0.1:${store.port}/stock?user=lab&password=sesame`,
    'seata.logs': join(folder, 'no-such.log'),
    'seata.logs_command': 'exit 3 # sesame',
  });
  expect(rows.join(', ')).toBe(
    'configuration works, login fails, store fails, database works, undo partly, database fails, logs fails, logs fails, registry works',
  );
  const causes = [
    'Correct seata.username',
    'global_table',
    'database.plain.undo_table',
    'denied access',
    'no file matches',
    'ended with 3',
  ];
  expect(causes.filter((cause) => !text.includes(cause))).toEqual([]);
  expect(text).not.toContain('sesame');
  expect(isFailure).toBe(true);
});

test('silent servers are waited for together', async () => {
  const { port } = await tcpServer(testOwner(), () => {});
  const started = performance.now();
  const { rows } = await checked({
    timeout: 1000,
    'seata.url': `127.0.0.1:${port}`,
    registry: `dubbo://127.0.0.1:${port}`,
    ...databaseKeys('seata.store', { ...store, port }),
    ...databaseKeys('database.stock', { ...store, port }),
  });
  expect(rows.slice(1)).toEqual(['seata fails', 'store fails', 'database fails', 'logs unset', 'registry fails']);
  expect(performance.now() - started).toBeLessThan(3500);
});

test("a NamingServer's clusters and a dubbo-admin are checked too", async () => {
  const owner = testOwner();
  const nodes = [await standInCoordinator(owner, generatedStore('db', 1))];
  const naming = await standInNamingServer(owner, { orders: { nodes }, empty: { nodes: [] } });
  const admin = { admin_url: (await standInAdmin(owner, 'java')).url };
  const { rows, text } = await checked({ ...seataAt(naming), ...admin });
  expect(rows.filter((row) => !row.endsWith('unset')).slice(1)).toEqual([
    'naming-server works',
    'login works',
    'coordinator works',
    'coordinator fails',
    'admin fails',
  ]);
  expect(text).toMatch(/public\/orders: works\n +Seata 2\.\d/);
  expect((await checked({ ...admin, admin_username: 'root', admin_password: 'root' })).rows).toContain('admin works');
});

test('a mistake in the configuration is the only row', async () => {
  const { rows, text } = await checked({ ...environment, read_only: true });
  expect(rows).toEqual(['configuration fails']);
  expect(text).toMatch(/Unknown key read_only at .*config\.properties:\d/);
});
