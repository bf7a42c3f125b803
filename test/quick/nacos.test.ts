import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { registryAddress, type NacosAddress } from '../../src/core/config/registry-address.ts';
import { openNacos } from '../../src/core/dubbo/nacos/nacos.ts';
import { httpServer, tcpServer, type Answer } from '../stand-ins/listen.ts';
import { releases, standInNacos, type Release } from '../stand-ins/nacos.ts';
import { core, testOwner } from '../support/core.ts';

const at = ({ port }: { port: number }, query = '', login = '') =>
  `nacos://${login && `${login}@`}127.0.0.1:${port}${query && `?${query}`}`;
const open = (address: string, timeout = 10_000) => openNacos(registryAddress.read(address) as NacosAddress, timeout);
const start = (release: Release, guards?: 'all' | 'admin') => standInNacos(testOwner(), release, guards);
const lab = (registry: string, more = {}) => core({ lab: { registry, ...more } });
const ports = async (store: ReturnType<typeof open>, service: string) =>
  (await store.providers(service)).entries.map(({ port }) => port);

async function recorded(release: Release, guards?: 'all' | 'admin') {
  const nacos = await start(release, guards);
  nacos.dev.load(release);
  // TxLens would ask these providers for their services, and they are not running.
  for (const [name, [host]] of nacos.dev.services) {
    if (host?.metadata['dubbo.metadata.storage-type'] === 'local') nacos.dev.services.delete(name);
  }
  return nacos;
}

/** Moves the clock that ages answers. Timers and sockets stay real. */
function clock() {
  vi.useFakeTimers({ toFake: ['performance'] });
  onTestFinished(() => void vi.useRealTimers());
  return (milliseconds: number) => vi.advanceTimersByTime(milliseconds);
}

const definition = JSON.stringify({
  methods: [{ name: 'find', parameterTypes: ['long'], returnType: 'int' }],
  types: [],
});

describe.for(releases)('Nacos %s', (release) => {
  test('what real providers wrote gives services and signatures', async () => {
    const nacos = await recorded(release, 'all');
    const { text } = lab(at(nacos, 'namespace=dev-id'), { registry_username: 'reader', registry_password: 'secret' });
    expect(await text('dubbo_list_services', { keyword: 'getSecret' })).toContain('lab.VaultService');
    const detail = await text('dubbo_get_service_detail', { interfaceName: 'lab.VaultService:1.0.0' });
    expect(detail).toContain('shop-legacy Dubbo 2.7.23');
    expect(detail).toContain('String getSecret(String)');
  });

  test('old, new and nested names are one interface each, and consumers are nothing', async () => {
    const nacos = await start(release);
    const old = (port: number, more = {}) => ({ port, metadata: { protocol: 'dubbo', dubbo: '2.6.12', ...more } });
    nacos.public.provide('lab.A', { port: 1, metadata: { version: '1', group: 'blue' } });
    nacos.public.register('providers:lab.A', old(2));
    nacos.public.register('providers:lab.A:blue', old(3, { group: 'blue' }));
    nacos.public.register('providers:lab.A::blue', old(3, { group: 'blue' }));
    nacos.public.provide('lab.AB$Inner', { port: 4 });
    nacos.public.register('consumers:lab.C::', { port: 0 });
    nacos.public.provide('lab.A', { port: 5 }, 'DEFAULT_GROUP_2');
    nacos.public.register('shop');
    const store = open(at(nacos));
    expect(await store.interfaces()).toEqual(['lab.A', 'lab.AB$Inner']);
    expect(await store.applications()).toEqual(['shop']);
    expect((await store.providers('lab.A')).entries).toMatchObject([
      { port: 1, version: '1', group: 'blue' },
      { port: 2, path: 'lab.A', release: '2.6.12' },
      { port: 3, version: undefined, group: 'blue' },
    ]);
    expect(await ports(store, 'lab.AB$Inner')).toEqual([4]);
    expect((await store.instances('shop'))?.entries).toHaveLength(1);
    expect(await store.instances('sho')).toBeUndefined();
  });

  test('unhealthy, disabled and broken instances', async () => {
    const nacos = await start(release);
    const hosts = [{ port: 1 }, { port: 2, enabled: false }, { port: 3, healthy: false }, { port: 'x' }];
    for (const host of [...hosts, { port: 5, metadata: { protocol: undefined } }]) nacos.public.provide('lab.A', host);
    expect(await open(at(nacos)).providers('lab.A')).toMatchObject({
      entries: [
        { port: 1, disabled: false },
        { port: 2, disabled: true },
      ],
      unreadable: 2,
    });
  });

  test('signatures follow the group, unless the metadata report has its own', async () => {
    const nacos = await start(release);
    for (const service of ['lab.A', 'lab.B']) nacos.public.provide(service, {}, 'SHOP');
    nacos.public.configs.set('SHOP@@lab.A:::provider:shop', definition).set('META@@lab.B:::provider:shop', definition);
    const typed = async (more = {}) => {
      const { text } = lab(at(nacos, 'group=SHOP'), more);
      const details = ['lab.A', 'lab.B'].map((interfaceName) => text('dubbo_get_service_detail', { interfaceName }));
      return (await Promise.all(details)).map((detail) => detail.includes('int find(long)'));
    };
    expect(await typed()).toEqual([true, false]);
    expect(await typed({ metadata_report: at(nacos, 'group=META') })).toEqual([false, true]);
  });

  test('mappings, rules and publishers', async () => {
    const nacos = await start(release);
    nacos.public.configs
      .set('mapping@@lab.A___B', 'shop, stock')
      .set('dubbo@@lab.A:1:a-b.configurators', 'enabled: true')
      .set('SHOP@@lab.A:1::provider:shop', definition)
      .set('SHOP@@lab.A:1::consumer:web', '{}');
    const store = open(at(nacos, 'group=SHOP'));
    expect(await store.mapped!()).toEqual(['lab.A$B']);
    expect(await store.mapping('lab.A$B')).toEqual(['shop', 'stock']);
    expect(await store.mapping('lab.None')).toEqual([]);
    expect(await store.rule('lab.A:1:a/b.configurators')).toBe('enabled: true');
    expect(await store.rule('lab.A:1:*.configurators')).toBeUndefined();
    expect(await store.publishers!('lab.A')).toEqual(['shop']);
  });

  test('an empty answer says where it looked, and a wrong namespace is an error', async () => {
    const nacos = await start(release);
    expect(await lab(at(nacos)).text('dubbo_list_services')).toContain('?namespace=public&group=DEFAULT_GROUP');
    expect(await open(at(nacos, 'namespace=dev-id')).interfaces()).toEqual([]);
    await expect(open(at(nacos, 'namespace=Development')).providers('lab.A')).rejects.toMatchObject({
      next: 'Write namespace=dev-id in the address.',
    });
    await expect(open(at(nacos, 'namespace=prod')).interfaces()).rejects.toMatchObject({
      next: 'Choose from: public, dev-id.',
    });
    // Nobody has created this one, but it is in use.
    nacos.public.provide('lab.A');
    nacos.namespaces.set('prod', nacos.public);
    expect(await ports(open(at(nacos, 'namespace=prod')), 'lab.B')).toEqual([]);
  });

  test('an expired token is replaced once, and no secret is in a URL', async () => {
    const nacos = await start(release, 'all');
    const store = open(at(nacos, '', 'reader:secret'));
    const round = (name: string) => Promise.all(['a', 'b', 'c', 'd', 'e', 'f'].map((one) => store.rule(name + one)));
    await round('first');
    nacos.era++;
    await round('second');
    const urls = nacos.requests.map(({ url }) => url.href);
    expect(urls.filter((url) => url.endsWith('/login'))).toHaveLength(2);
    expect(urls.join()).not.toMatch(/secret|reader/);
  });

  test.for([
    ['', 'Set registry_username'],
    ['reader:hunter2', 'rejected the user name or password of reader'],
    ['nobody:hunter2', 'rejected the user name or password of nobody'],
    ['guest:secret', 'that guest has a role'],
  ])('the login "%s" is refused', async ([login, words]) => {
    const problem = await lab(at(await start(release, 'all'), '', login)).problem('dubbo_list_services');
    expect(problem.kind).toBe('login');
    expect(JSON.stringify(problem)).toContain(words);
    expect(JSON.stringify(problem)).not.toMatch(/hunter2|secret/);
  });

  test.for([1000, 5000])(
    'a search of %i services takes a few requests, and then only what has changed',
    async (count) => {
      const pass = clock();
      const nacos = await start(release);
      nacos.public.fill(count);
      const { value } = lab(at(nacos));
      const walked = () => nacos.requests.splice(0).filter(({ url }) => url.search.includes('withInstances=true'));
      const providers = async () => (await value('dubbo_list_services', { keyword: 'find999' })).services[0].providers;
      expect(await value('dubbo_list_services', { keyword: 'find' })).toMatchObject({ total: count, incomplete: [] });
      expect(walked().length).toBeLessThanOrEqual(count / 1000 + 2);
      pass(30_000);
      expect(await providers()).toBe(1);
      expect(walked()).toEqual([]);

      nacos.public.provide('lab.Service999', { port: 2 });
      await expect.poll(providers, { timeout: 20_000, interval: 300 }).toBe(2);
      expect(walked().map(({ url }) => url.searchParams.get('serviceNameParam'))).toEqual(['providers:lab.Service999']);
    },
  );

  test('many mappings are read in bulk', async () => {
    const nacos = await start(release);
    const services = Array.from({ length: 1200 }, (_, index) => `lab.S${index}`);
    services.forEach((service, index) => nacos.public.configs.set(`mapping@@${service}`, `app${index % 3}`));
    const store = open(at(nacos));
    const mappings = await Promise.all(services.map((service) => store.mapping(service)));
    expect(mappings).toEqual(services.map((_, index) => [`app${index % 3}`]));
    expect(nacos.requests.length).toBeLessThan(10);
  });
});

test('a provider that registers by application is found through its reported metadata', async () => {
  const nacos = await recorded('3.2.4');
  const detail = await lab(at(nacos, 'namespace=dev-id')).text('dubbo_get_service_detail', {
    interfaceName: 'lab.StockService',
  });
  expect(detail).toContain('stock Dubbo 3.3.7');
  expect(detail).toContain('int countStock(String)');
});

test('with no login to the admin API, a full name still works and the gap is named', async () => {
  const nacos = await recorded('3.2.4', 'admin');
  const address = at(nacos, 'namespace=dev-id');
  const { text, problem } = lab(address);
  expect((await problem('dubbo_list_services')).next).toContain('admin API');
  expect(await text('dubbo_get_service_detail', { interfaceName: 'lab.StockService' })).toContain('countStock');
  expect(await text('dubbo_get_service_detail', { interfaceName: 'lab.TypeService' })).toContain('are missing');
  expect(await text('dubbo_invoke', { service: 'lab.TypeService:3', method: 'getCycle' })).toContain('are missing');
  expect(await open(address).providers('lab.TypeService')).toMatchObject({
    entries: [{ application: 'shop-legacy' }],
    incomplete: [expect.stringContaining('with a version or group are missing')],
  });
});

test('a user who cannot list namespaces is told of one that holds nothing', async () => {
  const store = open(at(await start('3.2.4', 'all'), 'namespace=Development', 'reader:secret'));
  await expect(store.interfaces()).rejects.toThrow('is empty or does not exist');
});

test('a call sees a replaced provider after two seconds, and asks nothing before', async () => {
  const pass = clock();
  const nacos = await start('2.5.5');
  const host = nacos.public.provide('lab.A', { port: 1 });
  const store = open(at(nacos));
  await store.providers('lab.A');
  host.port = 2;
  expect(await ports(store, 'lab.A')).toEqual([1]);
  pass(2000);
  expect(await ports(store, 'lab.A')).toEqual([2]);
});

test('the list follows services as they come and go, and does not outlive the server', async () => {
  const nacos = await start('2.5.5');
  nacos.public.provide('lab.A');
  const store = open(at(nacos));
  expect(await store.interfaces()).toEqual(['lab.A']);
  nacos.public.services.clear();
  nacos.public.provide('lab.B');
  await expect.poll(() => store.interfaces(), { timeout: 20_000 }).toEqual(['lab.B']);
  nacos.stop();
  await expect.poll(() => store.interfaces().catch(({ kind }) => kind), { timeout: 20_000 }).toBe('unreachable');
});

describe('faults', () => {
  test.for(['stops', 'is starting'])('the next server takes over from one that %s', async (fault) => {
    const [first, second] = [await start('2.5.5'), await start('3.2.4')];
    first.public.configs.set('dubbo@@a', 'first');
    second.public.configs.set('dubbo@@b', 'second');
    second.intercept = () => [503];
    const silent = await tcpServer(testOwner(), () => {});
    const store = open(`${at(silent)},127.0.0.1:${first.port},127.0.0.1:${second.port}`);
    expect(await store.rule('a')).toBe('first');
    second.intercept = undefined;
    if (fault === 'stops') first.stop();
    else first.intercept = () => [503];
    expect(await store.rule('b')).toBe('second');
  });

  test('a wait in the queue is no timeout, and a server that hangs fails the whole queue', async () => {
    const nacos = await start('2.5.5');
    const store = open(at(nacos), 1000);
    const many = (name: string) => Promise.allSettled(Array.from({ length: 120 }, (_, n) => store.rule(name + n)));
    nacos.intercept = () => sleep(50, undefined);
    expect((await many('slow')).filter(({ status }) => status === 'rejected')).toEqual([]);
    nacos.requests.length = 0;
    nacos.intercept = () => new Promise(() => {});
    expect(await many('hung')).toMatchObject(Array.from({ length: 120 }, () => ({ reason: { kind: 'timeout' } })));
    expect(nacos.requests).toHaveLength(4);
  });

  test.for<[Answer, string]>([
    [[200, '<html>'], 'bad-reply'],
    [[200, {}], 'bad-reply'],
    [[302], 'bad-reply'],
    [[200, { code: 30_000, message: 'server error' }], 'server'],
    [[500, 'it broke for reader.0'], 'server'],
  ])('the reply %j is no empty list, and is not kept', async ([answer, kind]) => {
    const nacos = await start('3.2.4', 'all');
    nacos.public.provide('lab.A');
    const store = open(at(nacos, '', 'reader:secret'));
    await store.rule('a');
    nacos.intercept = () => answer;
    for (const read of [store.interfaces(), store.providers('lab.A'), store.rule('b')].map((one) =>
      one.catch((e) => e),
    )) {
      expect((await read).kind).toBe(kind);
      expect(JSON.stringify(await read)).not.toContain('reader.0');
    }
    nacos.intercept = undefined;
    expect(await store.interfaces()).toEqual(['lab.A']);
  });

  test('a failed login does not repeat what the server said', async () => {
    const nacos = await start('2.5.5', 'all');
    nacos.intercept = ({ pathname }) => (pathname.endsWith('/login') ? [500, 'password=hunter2'] : undefined);
    const problem = await lab(at(nacos, '', 'reader:hunter2')).problem('dubbo_list_services');
    expect(JSON.stringify(problem)).toContain('failed (HTTP 500)');
    expect(JSON.stringify(problem)).not.toContain('hunter2');
  });

  test("a gateway's 404 is not a missing entry", async () => {
    const nacos = await start('2.5.5');
    nacos.intercept = ({ pathname }) => (pathname.endsWith('/configs') ? [404, 'Not Found'] : undefined);
    await expect(open(at(nacos)).rule('a')).rejects.toThrow('did not answer as Nacos does (HTTP 404)');
  });

  test('the console of Nacos 3 and a wrong context path are named', async () => {
    const page = await httpServer(testOwner(), ({ pathname }) =>
      pathname === '/v3/console/server/state' ? [200, { version: '3.2.4' }] : [500, 'caused: No static resource'],
    );
    await expect(open(at(page)).interfaces()).rejects.toThrow('is the console of Nacos 3');
    await expect(open(`${at(await start('2.5.5'))}/other`).interfaces()).rejects.toMatchObject({
      next: expect.stringContaining('context path'),
    });
  });
});
