import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { expect, inject, test } from 'vitest';
import { startProvider, startZooKeeper } from '../lab/dubbo/providers.ts';
import { freePort } from '../lab/processes.ts';
import { tcpServer } from '../stand-ins/listen.ts';
import { core, testOwner } from '../support/core.ts';
import { zooKeeperClient } from '../support/zookeeper.ts';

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
  await expect.poll(call, { timeout: 60_000 }).toContain('has no provider of lab.ArchiveService');
});

test('after a session that fell silent and expired, a new one sees what has changed', async () => {
  const owner = testOwner();
  const { registry, port } = await startZooKeeper(folder, owner, undefined, { maxSessionTimeout: 1500 });
  const zookeeper = zooKeeperClient(owner, registry);
  const links: [ours: Socket, theirs: Socket][] = [];
  const proxy = await tcpServer(owner, (ours) => {
    const theirs = connect(port, '127.0.0.1').on('error', () => {});
    links.push([ours, theirs]);
    ours.pipe(theirs).pipe(ours);
  });
  const { text } = core({ own: { registry: `127.0.0.1:${proxy.port}`, timeout: 2000 } });
  await zookeeper.write('/dubbo/a.First');
  expect(await text('dubbo_list_services')).toMatch(/^1 service/);

  // Like a firewall that has forgotten the connection: nothing passes, and nothing says so.
  const [[ours, theirs]] = links;
  ours.unpipe();
  theirs.unpipe().resume();
  await once(theirs, 'close');
  await zookeeper.write('/dubbo/a.Second');
  await expect.poll(() => text('dubbo_list_services')).toMatch(/^2 services/);
});

test('a bad entry is reported and hides no good one, inside a chroot too', async () => {
  const owner = testOwner();
  const { registry } = await startZooKeeper(folder, owner);
  const zookeeper = zooKeeperClient(owner, registry);
  const entries = ['dubbo://127.0.0.1:1/a.S?methods=get&application=a//b', 'junk%', 'dubbo://127.0.0.1:99999/a.S'];
  for (const entry of entries) await zookeeper.write(`/prod/dubbo/a.S/providers/${encodeURIComponent(entry)}`);
  await zookeeper.write('/prod/services/broken/1', '{"address": 7');
  await zookeeper.write('/prod/services/spring-cloud/1', '{"address": "127.0.0.1", "port": 1}');
  await zookeeper.write('/prod/dubbo/config/dubbo/a.S::.configurators', 'configs: [');

  const { value } = core({ own: { registry: `${registry}/prod` } });
  const unreadable = 'Registry entries of a.S that make no sense: 2.';
  expect(await value('dubbo_list_services')).toMatchObject({
    services: [{ service: 'a.S', providers: 1 }],
    incomplete: [unreadable, 'Registry entries of broken that make no sense: 1.'],
  });
  expect(await value('dubbo_get_service_detail', { service: 'a.S' })).toMatchObject({
    variants: [{ methods: [{ name: 'get' }] }],
    incomplete: [unreadable, 'The rule a.S::.configurators cannot be read, and is not applied.'],
  });
});

test('a registry with a digest login and a group of its own', async () => {
  const owner = testOwner();
  const { registry } = await startZooKeeper(folder, owner);
  const withLogin = registry.replace('//', '//ops:s3cret@');
  await startProvider(folder, owner, { application: 'shop', registry: `${withLogin}?group=orders` });
  await startProvider(folder, owner, { application: 'feed', registry: `${withLogin}?group=orders` });

  const keys = { registry: `${registry}?group=orders`, registry_username: 'ops', registry_password: 's3cret' };
  const { text, problem } = core({
    own: keys,
    inline: { registry: `${withLogin}?group=orders` },
    wrong: { ...keys, registry_password: 'x' },
  });
  for (const env of ['own', 'inline']) {
    expect(await text('dubbo_list_services', { env })).toContain(`4 services at ${registry}?group=orders.`);
    expect(await text('dubbo_invoke', { env, service: 'FeedService', method: 'getLatest' })).toContain('"news"');
    expect(await text('dubbo_invoke', { env, service: 'lab.OrderService:2.0.0', method: 'find', args: [7] })).toContain(
      '"long 7"',
    );
  }
  expect(await problem('dubbo_list_services', { env: 'wrong' })).toMatchObject({ kind: 'login' });
  expect(await text('dubbo_list_envs')).not.toContain('s3cret');
  expect(await text('dubbo_invoke', { service: 'FeedService', method: 'getLatest', provider: 'dubbo' })).toContain(
    'Choose from: tri://',
  );
  const open = core({ own: { ...keys, readonly: false } });
  expect(await open.text('dubbo_invoke', { service: 'FeedService', method: 'watch' })).toContain(
    'it is a streaming method',
  );
});

test('Dubbo 2.6, and Dubbo 2.7 by application with its signatures elsewhere', async () => {
  const owner = testOwner();
  const { registry } = await startZooKeeper(folder, owner);
  await Promise.all(
    (['ledger', 'coupon'] as const).map((application) => startProvider(folder, owner, { application, registry })),
  );
  const { text, value } = core({
    own: { registry, readonly: false },
    reports: { registry, metadata_report: `${registry}?group=reports` },
  });
  for (const env of ['own', 'reports']) {
    expect(
      (await value('dubbo_invoke', { env, service: 'StockService', method: 'countStock', args: 'abc' })).value,
    ).toBe(3);
  }

  const call = (method: string, ...args: unknown[]) => text('dubbo_invoke', { service: 'TypeService', method, args });
  expect(await call('showLong(long)', '1694000000000087810')).toContain('"Long:1694000000000087810"');
  expect(await call('showTime(LocalDateTime)', '2026-01-02 03:04:05')).toContain('"LocalDateTime:2026-01-02T03:04:05"');
  expect(await call('showItems(List<lab.Model.Item>)', [{ sku: 'A' }])).toContain('List[Item{sku=String:A,');
  expect(await call('showItems(List<lab.Model.Node>)', [{}])).toContain('List[Item{');
  const time = { class: 'LocalDateTime', value: '2026-01-02 03:04:05' };
  expect(await call('getBack(lab.Model.AllTypes)', { localDateTime: time })).toContain(
    '"localDateTime":"2026-01-02T03:04:05"',
  );
  const uuid = { class: 'UUID', value: crypto.randomUUID() };
  expect(await call('show(lab.Model.AllTypes)', { uuid })).toContain('args[0].uuid.value is a java.util.UUID');
  expect(await call('failChecked')).toContain('OrderException: Order 7 was not found');
});

test('a warm search sees a further provider and a further service', async () => {
  const owner = testOwner();
  const { registry } = await startZooKeeper(folder, owner);
  const zookeeper = zooKeeperClient(owner, registry);
  const register = (service: string, method: string) =>
    zookeeper.write(
      `/dubbo/${service}/providers/${encodeURIComponent(`dubbo://127.0.0.1:1/${service}?methods=${method}`)}`,
    );
  const { text } = core({ own: { registry } });
  const search = () => text('dubbo_list_services', { keyword: 'refund' });
  await register('a.Orders', 'get');
  expect([await search(), await search()]).toEqual(Array(2).fill(`0 services at ${registry}.`));
  await register('a.Orders', 'refund');
  await expect.poll(search).toMatch(/^1 service/);
  await register('a.Payments', 'refund');
  await expect.poll(search).toMatch(/^2 services/);
});
