// Finding services and choosing among their providers, on the shared lab.
import { mkdirSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';
import { expect, inject, onTestFinished, test } from 'vitest';
import { freePort } from '../lab/processes.ts';
import { txlens } from '../support/cli.ts';
import { core, testOwner } from '../support/core.ts';
import { zooKeeperClient } from '../support/zookeeper.ts';

const { registry } = inject('lab').environment;
const { value, text } = core({ lab: { registry, readonly: false } });

const origin = async (key: object, from = value) =>
  (await from('dubbo_invoke', { service: 'OrderService', method: 'getOrigin', ...key })).value;

async function urlsOf(service: string): Promise<string[]> {
  const { variants } = await value('dubbo_get_service_detail', { service });
  return variants[0].providers.map(({ url }: { url: string }) => url);
}

test('a search matches interfaces, applications and methods, and an empty one says where it looked', async () => {
  const found = async (keyword: string) =>
    (await value('dubbo_list_services', { keyword })).services.map(({ service }: { service: string }) => service);
  expect(await found('ORDER')).toEqual(['lab.OrderService']);
  expect(await found('legacy')).toEqual(['lab.OrderService', 'lab.TypeService', 'lab.VaultService']);
  expect(await found('StockService#countStock')).toEqual(['lab.StockService']);
  expect(await found('lab.StockService.countStock')).toEqual(['lab.StockService']);
  expect(await text('dubbo_list_services', { keyword: 'secret' })).toContain('|shop shop-legacy|3|getSecret');
  expect(await text('dubbo_list_services', { keyword: 'absent' })).toBe(`0 services at ${registry}.`);
});

test('a provider that registers only by application is listed and called', async () => {
  expect(await text('dubbo_list_services')).toContain('lab.StockService|*:1.0.0|stock|1');
  expect((await value('dubbo_invoke', { service: 'StockService', method: 'countStock', args: 'abc' })).value).toBe(30);
});

test('a call goes to the version, group and tag that were asked for', async () => {
  expect(await origin({ version: '1.0.0' })).toBe('shop-legacy 1.0.0');
  for (const provider of ['dubbo', 'tri']) {
    expect(await origin({ provider, version: '1.0.0', tag: 'gray' })).toBe('shop gray 1.0.0');
    expect(await origin({ provider, version: '2.0.0' })).toBe('shop 2.0.0');
    expect(await origin({ provider, group: 'blue' })).toBe('shop blue 2.0.0');
  }
  expect(await origin({ service: 'blue/lab.OrderService:2.0.0' })).toBe('shop blue 2.0.0');
  await expect(origin({})).rejects.toThrow('several versions or groups');
  await expect(origin({ version: '9' })).rejects.toThrow('Choose from: blue/lab.OrderService:2.0.0');
  await expect(origin({ version: '2.0.0', tag: 'gray' })).rejects.toThrow('it has no tag');
  await expect(origin({ service: 'lab.OrderServcie' })).rejects.toThrow('Did you mean lab.OrderService?');
});

test("an operator's rule disables or tags a provider, from the next call on", async () => {
  const zookeeper = zooKeeperClient(testOwner(), registry);
  const [dubbo, triple] = (await urlsOf('blue/lab.OrderService:2.0.0')).map((url) => new URL(url).host);
  const answering = (more = {}) =>
    value('dubbo_invoke', { service: 'blue/lab.OrderService:2.0.0', method: 'getOrigin', ...more }).then(
      ({ provider }) => provider,
      (error: Error) => error.message,
    );
  const rules = [
    [
      '/dubbo/config/dubbo/lab.OrderService:2.0.0:blue.configurators',
      `configVersion: v2.7\nenabled: true\nconfigs:\n- side: consumer\n  addresses: [0.0.0.0]\n  providerAddresses: ["${dubbo}"]\n  parameters: {disabled: true}`,
    ],
    [
      `/dubbo/lab.OrderService/configurators/${encodeURIComponent(`override://${dubbo}/lab.OrderService?category=configurators&disabled=true&side=consumer&group=blue&version=2.0.0`)}`,
      '',
    ],
    ['/dubbo/config/dubbo/shop.tag-router', `key: shop\ntags:\n- name: canary\n  addresses: ["${dubbo}"]`],
  ];
  for (const [path, rule] of rules) {
    onTestFinished(() => zookeeper.remove(path));
    await expect.poll(() => answering()).toBe(dubbo);
    await zookeeper.write(path, rule);
    await expect.poll(() => answering()).toBe(triple);
    expect(await answering({ tag: 'canary' })).toContain(path.endsWith('tag-router') ? dubbo : 'it is disabled');
    await zookeeper.remove(path);
  }
});

test('a provider with no metadata is called with the types that the caller gives', async () => {
  const call = (method: string) =>
    text('dubbo_invoke', { service: 'ArchiveService', method, args: '[9007199254740993, 2020]' });
  expect(await text('dubbo_get_service_detail', { service: 'ArchiveService' })).toContain(
    'no metadata for their types: findArchived',
  );
  expect(await call('findArchived')).toContain('the types of findArchived are unknown');
  expect(await call('findArchived(long, int)')).toContain('"order 9007199254740993 of 2020"');
  expect(await call('findArchived(long, long)')).toContain('NoSuchMethodException');
});

test('a direct address needs no registry, and gets no call for a version that it lacks', async () => {
  for (const url of await urlsOf('blue/lab.OrderService:2.0.0')) {
    const direct = core({ direct: { registry: url } }).value;
    expect(await direct('dubbo_list_services')).toMatchObject({ total: 3, incomplete: [] });
    expect(await origin({ group: 'blue' }, direct)).toBe('shop blue 2.0.0');
    await expect(origin({ version: '9' }, direct)).rejects.toThrow('No provider serves');
    expect(await origin({}, core({ named: { registry: `${url}/lab.OrderService?version=2.0.0` } }).value)).toBe(
      'shop 2.0.0',
    );
  }
  const [stock] = await urlsOf('StockService');
  const typed = core({ direct: { registry: stock, metadata_report: registry } });
  expect((await typed.value('dubbo_invoke', { service: 'StockService', method: 'countStock', args: 'a' })).value).toBe(
    10,
  );
});

test("a direct address gets its types from the metadata report, by its application's name", async () => {
  for (const url of await urlsOf('blue/lab.OrderService:2.0.0')) {
    const direct = core({ direct: { registry: `${url}?application=shop`, metadata_report: registry } });
    const { variants } = await direct.value('dubbo_get_service_detail', { service: 'blue/lab.OrderService:2.0.0' });
    expect(variants).toMatchObject([{ typed: true }]);
  }
});

test('an address that is out of reach is named, hides no other application, and can be mapped', async () => {
  const [stock] = await urlsOf('StockService');
  const [real, dead] = [new URL(stock).host, `127.0.0.1:${await freePort()}`];
  const cutOff = core({ lab: { registry, address_map: `${real}=${dead}` } });
  expect(await cutOff.text('dubbo_list_services')).toMatch(
    /^At least 5 services.*\nINCOMPLETE: The services of stock are not known/,
  );
  const call = { service: 'lab.StockService', method: 'countStock(String)', args: ['a'] };
  expect(await cutOff.text('dubbo_invoke', call)).toMatch(
    new RegExp(`not all of it could be read[^]*${dead}[^]*address_map`),
  );
  const mapped = core({ lab: { registry: `dubbo://${dead}`, address_map: `${dead}=${real}` } });
  expect((await mapped.value('dubbo_invoke', call)).value).toBe(10);
});

test('a long reply is cut for a model as JSON, says what is missing, and is whole for a person', async () => {
  const input = { service: 'lab.OrderService:2.0.0', method: 'listVariedOrders', args: [200] };
  const rowsIn = (reply: string) => JSON.parse(reply.split('\n')[2]).$rows.length;
  const cut = await text('dubbo_invoke', input);
  expect(cut).toContain(`\nCUT: $ has ${rowsIn(cut)} of 200 items. `);
  expect(rowsIn(await text('dubbo_invoke', { ...input, maxTokens: 100_000 }))).toBe(200);
  expect(rowsIn(await text('dubbo_invoke', { ...input, fields: 'status, total' }))).toBe(200);
  expect((await value('dubbo_invoke', input)).value).toHaveLength(200);
  // Not even one order fits.
  expect(await text('dubbo_invoke', { ...input, maxTokens: 100, fields: 'nope' })).toMatch(
    /\nCUT: only the first .*\nNot in the reply, or null: nope.\nCUT: \$ has 1 of 200 items/,
  );
});

test("Dubbo-MCP's configuration works where it lies, with only its addresses changed", async () => {
  const environment = (name: string, readonly: boolean) =>
    ['type=zookeeper', `registry=${registry}`, 'timeout=5000', `readonly=${readonly}`].map(
      (line) => `env.${name}.${line}`,
    );
  const lines = [
    'active.env=test',
    ...environment('test', false),
    ...environment('uat', true),
    ...['type=dubbo-admin', `admin_url=http://127.0.0.1:${await freePort()}`, 'readonly=true', 'data_masking=true'].map(
      (line) => `env.prod.${line}`,
    ),
    'security.readonly.regex=^(get|query|find|select|list|count|check|is|search|fetch|read).*$',
  ];
  mkdirSync(join(homedir(), '.dubbo-mcp'));
  writeFileSync(join(homedir(), '.dubbo-mcp', 'config.properties'), lines.join('\n'));
  async function call(method: string, args: unknown[], env?: string) {
    const input = { interfaceName: 'lab.OrderService', version: '2.0.0', method, args, env };
    const { stdout, stderr } = await txlens(['call', 'dubbo_invoke', JSON.stringify(input)]);
    return stdout + stderr;
  }
  expect(await call('issueRefund', [1, 2])).toMatch(/^\[test\] [^]*\ntrue\n/);
  expect(await call('getOrder', [7], 'uat')).toContain('"phone":"138****5678"');
  expect(await call('issueRefund', [1, 2], 'uat')).toContain('Refused');
  expect(await call('issueRefund', [1, 2], 'prod')).toContain('Refused');
});
