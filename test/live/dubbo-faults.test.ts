// Writes under faults, and one of three providers or ZooKeeper hosts down.
import { beforeAll, expect, inject, test } from 'vitest';
import { faultProxy, type FaultProxy } from '../stand-ins/fault-proxy.ts';
import { core, fileOwner, testOwner } from '../support/core.ts';
import { expectError, expectRight, longLivedTxLens, providerPorts } from '../support/faults.ts';

const { registry } = inject('lab').environment;
const service = 'lab.OrderService:2.0.0';
const origin = { service, method: 'getOrigin' };
const refund = { service, method: 'issueRefund(long, java.math.BigDecimal)', args: [1, '1.00'] };
const protocols = ['dubbo', 'tri'] as const;

const direct = core({ lab: { registry } });
const writeCount = async () => (await direct.value('dubbo_invoke', { service, method: 'getWriteCount' })).value;

const owner = fileOwner();
const proxies: Record<string, FaultProxy[]> = {};
let mcp: Awaited<ReturnType<typeof longLivedTxLens>>;
const three = (target: number | string, by = owner) => Promise.all([1, 2, 3].map(() => faultProxy(by, target)));

beforeAll(async () => {
  const ports = await providerPorts(service);
  const environments: Record<string, Record<string, unknown>> = {};
  for (const protocol of protocols) {
    for (const env of [protocol, `${protocol}-reads`]) {
      proxies[env] = await three(ports[protocol]);
      const urls = proxies[env].map(({ address }) => `${protocol}://${address}/lab.OrderService?version=2.0.0`);
      environments[env] = { registry: urls.join(','), readonly: false, timeout: 3000 };
    }
  }
  mcp = await longLivedTxLens(owner, environments);
});

test.for(protocols)('a write over %s whose reply is lost is sent once, and to no other provider', async (env) => {
  const setAll = (fault: Parameters<FaultProxy['set']>[0]) => Promise.all(proxies[env].map(({ set }) => set(fault)));
  for (const fault of ['cut', 'reset', 'stalled', 'frozen', 'trickling'] as const) {
    await setAll('none');
    expectRight(await mcp.call('dubbo_invoke', { ...origin, env }), 'shop 2.0.0');
    const before = await writeCount();
    await setAll(fault);
    const reply = await mcp.call('dubbo_invoke', { ...refund, timeout: 500, env });
    expectError(reply, '127.0.0.1:', /The call may have run/);
    expect(reply.text).toContain('sent it once and will not retry');
    await expect.poll(writeCount).toBe(before + 1);
  }
  await setAll('killed');
  const before = await writeCount();
  await expect
    .poll(async () => (await mcp.call('dubbo_invoke', { ...refund, env })).text)
    .toMatch(/(ECONNREFUSED\). Nothing was sent.*){3}/);
  await setAll('none');
  expectRight(await mcp.call('dubbo_invoke', { ...refund, env }), 'true');
  expect(await writeCount()).toBe(before + 1);
});

test.for(protocols)('of three %s providers, a dead one costs no call and a frozen one costs one', async (protocol) => {
  const env = `${protocol}-reads`;
  const [first, second] = proxies[env];
  const ask = (more = {}) => mcp.call('dubbo_invoke', { ...origin, ...more, env });
  await first.set('killed');
  expectRight(await ask(), second.address);

  await second.set('frozen');
  expectError(await ask({ timeout: 500 }), second.address, /did not answer within 500 ms/);
  const sent = second.bytes();
  for (let call = 0; call < 3; call++) expectRight(await ask(), proxies[env][2].address);
  expect(second.bytes()).toBe(sent);

  await Promise.all([first.set('none'), proxies[env][2].set('killed')]);
  await expect.poll(async () => (await ask()).text).toContain(first.address);
});

test.for(['killed', 'frozen', 'cut'] as const)('one of three ZooKeeper hosts that is %s', async (fault) => {
  const hosts = await three(registry, testOwner());
  const keys = { registry: `zookeeper://${hosts.map(({ address }) => address).join(',')}`, timeout: 3000 };
  const { call } = await longLivedTxLens(testOwner(), { lab: keys });
  await hosts[0].set(fault);
  expectRight(await call('dubbo_get_service_detail', { service: 'lab.VaultService' }), 'lab.VaultService');

  // The one that holds the session fails next, while the first is back.
  const inUse = hosts[1].bytes() > hosts[2].bytes() ? hosts[1] : hosts[2];
  await Promise.all([hosts[0].set('none'), inUse.set(fault)]);
  const during = await call('dubbo_invoke', origin);
  if (during.isError || fault !== 'killed') expectError(during, inUse.address, /Cannot read ZooKeeper/);
  expectRight(await call('dubbo_invoke', origin), 'shop 2.0.0');
});
