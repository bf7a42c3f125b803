// The built command, ended in the middle of a change to a real store and of a write to a real provider.
import { expect, inject, test } from 'vitest';
import { sql } from '../lab/mariadb.ts';
import { createStore, databaseKeys } from '../lab/seata/coordinator.ts';
import { willingPerson } from '../support/approval-links.ts';
import { configFile, core, testOwner } from '../support/core.ts';
import { filesUnder, Planted } from '../support/planted.ts';
import { gate, ownHome } from '../support/stopping.ts';

const { databasePort, environment, evidenceSources, xids } = inject('lab');
const run = (statements: string) => sql(databasePort, statements);
const tables = ['global_table', 'branch_table', 'lock_table'];
let copies = 0;

/** A store that holds the coordinator's own rows of a failed transaction, which other files still need. */
function copyOfStore() {
  const store = createStore(databasePort, `killed${++copies}`);
  const { database } = store;
  testOwner().defer(() => void run(`DROP DATABASE ${database}`));
  for (const table of tables)
    run(`INSERT INTO ${database}.${table} SELECT * FROM seata.${table} WHERE xid = '${xids.dirty}'`);
  // FOR UPDATE fails at once on a row that an open transaction has locked or deleted.
  const rows = () => tables.map((table) => run(`SELECT COUNT(*) FROM ${database}.${table} FOR UPDATE NOWAIT`)).join();
  return { store, rows };
}

test.for([
  ['SIGKILL', 'reply', 'FOR UPDATE', 'whole', 'unknown'],
  ['SIGKILL', 'reply', 'DELETE FROM `branch_table`', 'whole', 'unknown'],
  ['SIGKILL', 'request', 'COMMIT', 'whole', 'unknown'],
  ['SIGKILL', 'reply', 'COMMIT', 'gone', 'unknown'],
  ['SIGTERM', 'reply', 'DELETE FROM `branch_table`', 'gone', 'done'],
] as const)('%s at the %s of %s leaves the transaction %s', async ([signal, part, statement, left, outcome]) => {
  const owner = testOwner();
  const { store, rows } = copyOfStore();
  const whole = rows();
  expect(whole).toMatch(/^1,[1-9],[1-9]$/);
  const door = await gate(owner, databasePort);
  const lab = {
    ...databaseKeys('seata.store', store),
    'seata.store.url': `jdbc:mysql://127.0.0.1:${door.port}/${store.database}?useSSL=false`,
    'seata.store.repair': true,
    timeout: 20_000,
  };
  const home = ownHome(owner, configFile({ lab }), { BROWSER: willingPerson(owner).BROWSER });
  const held = door.hold(part, (request) => home.hasLogged('intent') && request.includes(statement));
  const command = home.start(['repair', 'delete', xids.dirty, '--force']);
  await held;
  await command.stop(signal, door.release);

  await expect.poll(rows).toBe(left === 'whole' ? whole : '0,0,0');
  expect((await home.run('audit')).stdout).toContain(`  ${outcome}  [lab] deleteGlobalSession ${xids.dirty} force`);
});

test.for([
  ['SIGKILL', 'request', 0, /  unknown  [^]*It may have been sent/],
  ['SIGKILL', 'reply', 1, /  unknown  [^]*It may have been sent/],
  ['SIGTERM', 'reply', 1, /  cancelled  [^]*The call may have run/],
] as const)('%s at the %s of a Dubbo write: it runs %i times', async ([signal, part, count, story]) => {
  const owner = testOwner();
  const { registry } = environment;
  const { value } = core({ lab: { registry } });
  const service = 'OrderService:1.0.0';
  const read = () => value('dubbo_invoke', { service, method: 'getWriteCount' });
  const { provider, value: before } = await read();
  const door = await gate(owner, Number(provider.split(':')[1]));
  const lab = { registry, address_map: `${provider}=127.0.0.1:${door.port}`, timeout: 20_000 };
  const home = ownHome(owner, configFile({ lab }), { BROWSER: willingPerson(owner).BROWSER });
  const held = door.hold(part, (request) => request.includes('createSlowly'));
  const server = home.startCall('dubbo_invoke', { service, method: 'createSlowly', args: [1], provider });
  await held;
  await server.stop(signal);

  expect((await home.run('audit')).stdout).toMatch(story);
  const { stdout } = await home.run('invoke', service, 'getWriteCount', '--provider', provider);
  expect(Number(stdout)).toBe(before + count);
});

test('passwords that real servers accept or refuse are in no output and no file', async () => {
  const [owner, planted] = [testOwner(), new Planted()];
  const password = planted.secret('the database', '+"');
  run(`CREATE USER planted@'127.0.0.1' IDENTIFIED BY '${password}'; GRANT ALL ON *.* TO planted@'127.0.0.1'`);
  owner.defer(() => void run(`DROP USER planted@'127.0.0.1'`));
  const keys = { ...evidenceSources, ...databaseKeys('seata.store', copyOfStore().store) };
  const loggingInWith = (given: string) => ({
    ...Object.fromEntries(
      Object.entries(keys).map(([key, value]) => [
        key,
        key.endsWith('password') ? given : key.endsWith('username') ? 'planted' : value,
      ]),
    ),
    registry: environment.registry,
    registry_username: 'planted',
    registry_password: planted.secret('ZooKeeper'),
    'seata.store.repair': true,
    data_masking: false,
  });
  const wrong = {
    ...loggingInWith(planted.secret('a wrong one')),
    ...environment,
    'seata.password': planted.secret('Seata'),
  };
  const { BROWSER, pages } = willingPerson(owner);
  const home = ownHome(owner, configFile({ right: loggingInWith(password), wrong }), { BROWSER });

  let said = (await home.run('doctor')).stdout;
  for (const env of ['wrong', 'right']) {
    for (const words of [
      ['diagnose', xids.dirty, '--save-unmasked'],
      ['repair', 'delete', xids.dirty, '--force'],
    ]) {
      const { stdout, stderr } = await home.run(...words, '--env', env);
      said += stdout + stderr;
    }
  }
  expect(said).toMatch(/Access denied for[^]*done: /);
  expect(planted.leaksIn([['the output', said], ['the page', pages.join()], ...filesUnder(home.home)])).toEqual([]);
});
