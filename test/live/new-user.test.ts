// From nothing to a diagnosis, as someone who has only the README.
import { mkdirSync, readFileSync, statSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { run } from '../support/cli.ts';
import { scratchFolder, testOwner } from '../support/core.ts';
import { launch } from '../support/mcp.ts';
import { installFromGit, installFromTarball } from '../support/packages.ts';

const { environment, evidenceSources, coordinator, xids } = inject('lab');

test.for([
  ['the tarball', installFromTarball],
  ['a git URL', installFromGit],
] as const)('installed from %s, it is set up and serves an agent', { timeout: 600_000 }, async ([, install]) => {
  const command = await install();
  const HOME = scratchFolder();
  mkdirSync(join(HOME, '.cursor'));
  const shell = { HOME, TXLENS_HOME: undefined, PATH: dirname(process.execPath) };
  const txlens = (args: string[], env = {}) => run(command, args, { env: { ...shell, ...env } });

  const addresses = [coordinator.url, environment.registry, evidenceSources['database.stock.url']];
  const logins = {
    TXLENS_TEST_SEATA_USERNAME: coordinator.username,
    TXLENS_TEST_SEATA_PASSWORD: coordinator.password,
    TXLENS_TEST_DATABASE_STOCK_USERNAME: evidenceSources['database.stock.username'],
    TXLENS_TEST_DATABASE_STOCK_PASSWORD: evidenceSources['database.stock.password'],
  };
  expect(await txlens(['init', 'test', ...addresses], logins)).toMatchObject({ code: 0, stderr: '' });
  expect(statSync(join(HOME, '.txlens/config.properties')).mode & 0o777).toBe(0o600);
  expect(await txlens(['doctor'])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Dubbo calls: available'),
  });
  expect(await txlens(['install'])).toMatchObject({ code: 0, stdout: expect.stringContaining('Cursor') });

  const entry = JSON.parse(readFileSync(join(HOME, '.cursor/mcp.json'), 'utf8')).mcpServers.txlens;
  const { call } = await launch(testOwner(), { ...entry, cwd: '/', env: { HOME, PATH: '', ...entry.env } });
  expect((await call('diagnoseTransaction', { xid: xids.dirty })).text).toMatch(/dirty-write[^]*100\|98\|148/);
  const order = { service: 'OrderService:2.0.0', method: 'getOrder', args: '[1694000000000087810]' };
  expect((await call('dubbo_invoke', order)).text).toContain('"id":1694000000000087810');
});
