import { describe, expect, test } from 'vitest';
import { recorded, recordedStore, standInCoordinator, standInNamingServer, type Exchange } from '../stand-ins/seata.ts';
import { testOwner } from '../support/core.ts';

/** TxLens never sends these, so the stand-in does not answer them. */
const unused = /globalLock\/check|\/api\/v2\/|clusterData|stopGlobalSession/;
const routesByGroup = ({ via, request }: Exchange) => via === 'namingserver' && request.path.includes('vgroup=');
const used = (name: string) => recorded(name).filter((one) => !unused.test(one.request.path) && !routesByGroup(one));

const parse = (body: string) =>
  body ? JSON.parse(body, (key, value) => (key === 'timestamp' ? undefined : value)) : '';

async function replay({ request }: Exchange, base: string) {
  const fill = (text: string) => text.replace('<token>', 'first').replace('<password>', 'seata');
  const headers = Object.entries(request.headers ?? {}).map(([name, value]): [string, string] => [name, fill(value)]);
  const response = await fetch(base + request.path, { ...request, headers, body: request.body && fill(request.body) });
  return { status: response.status, body: parse((await response.text()).replace('Bearer first', 'Bearer <token>')) };
}

describe.for(['db', 'file'] as const)('the stand-in with the %s store answers as 2.6 did', (kind) => {
  test.for(used(`queries-${kind}`))('$via: $name', async (exchange) => {
    const owner = testOwner();
    const coordinator = await standInCoordinator(owner, recordedStore(kind));
    const naming = await standInNamingServer(owner, {
      [kind === 'db' ? 'default' : 'files']: { nodes: [coordinator] },
    });
    const { status, body } = exchange.response;
    expect(await replay(exchange, (exchange.via === 'tc' ? coordinator : naming).url)).toEqual({
      status,
      body: parse(body),
    });
  });
});

describe('the stand-in NamingServer answers as 2.6 did', () => {
  const exchanges = used('naming-and-login');
  const probe = parse(exchanges.find(({ name }) => name === 'route by cluster')!.response.body).data[0];

  async function answer(exchange: Exchange) {
    const owner = testOwner();
    const store = { kind: 'db' as const, transactions: [probe, probe, probe, probe], locks: [] };
    const nodes = [8091, 8093].map((port) => ({ store, host: '127.0.0.2', port }));
    const vGroups = exchange.name.includes('before any vgroup') ? [] : ['default_tx_group'];
    const naming = await standInNamingServer(owner, { default: { nodes, vGroups } });
    if (exchange.name.includes('expired')) naming.login.token = 'Bearer second';
    return replay(exchange, (exchange.via === 'tc' ? await standInCoordinator(owner, store) : naming).url);
  }

  test.for(exchanges.filter(({ name }) => name !== 'clusters'))('$via: $name, $request.path', async (exchange) => {
    expect(await answer(exchange)).toEqual({ status: exchange.response.status, body: parse(exchange.response.body) });
  });

  test('its cluster list is a part of the recorded one', async () => {
    const exchange = exchanges.find(({ name }) => name === 'clusters')!;
    const { body } = await answer(exchange);
    expect(body[0].unitData).toHaveLength(2);
    expect(parse(exchange.response.body)).toMatchObject(body);
  });
});
