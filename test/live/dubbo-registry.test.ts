import { expect, inject, test } from 'vitest';
import { startProvider, startZooKeeper } from '../lab/dubbo/providers.ts';
import { freePort } from '../lab/processes.ts';
import { core, testOwner } from '../support/core.ts';

const { folder, environment } = inject('lab');

test('a dead host in the list costs nothing, and a wrong root is named', async () => {
  const { value, problem } = core({
    hosts: { registry: `127.0.0.1:${await freePort()},${environment.registry}` },
    root: { registry: `${environment.registry}?group=other` },
  });
  expect(await value('dubbo_list_services')).toMatchObject({ total: 5 });
  expect((await problem('dubbo_list_services', { env: 'root' })).cause).toContain('has no node /other');
});

test('what is known follows a provider that comes and goes, and a ZooKeeper that restarts', async () => {
  const owner = testOwner();
  const { registry, port, server } = await startZooKeeper(folder, owner);
  const { text } = core({ own: { registry } });
  const call = () =>
    text('dubbo_invoke', { service: 'lab.ArchiveService', method: 'findArchived(long,int)', args: [1, 2] });
  expect(await call()).toContain('has no node /dubbo');

  const provider = await startProvider(folder, owner, { application: 'archive', registry });
  await expect.poll(call).toContain('"order 1 of 2"');

  await server[Symbol.asyncDispose]();
  await expect.poll(call).toContain('Cannot read ZooKeeper');
  await startZooKeeper(folder, owner, port);
  await expect.poll(call).toContain('"order 1 of 2"');

  await provider[Symbol.asyncDispose]();
  await expect.poll(call).toMatch(/Cannot connect to the provider at .*Nothing was sent/);
  await expect.poll(call, { timeout: 60_000 }).toContain('No provider has registered');
});
