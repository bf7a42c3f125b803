// Logins that expire, and configuration that is rewritten, while a call is under way.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { describe, expect, test } from 'vitest';
import type { Approver } from '../../src/core/pipeline/approval.ts';
import { toProperties } from '../lab/lab.ts';
import { httpServer } from '../stand-ins/listen.ts';
import { generatedStore, seataAt, standInCoordinator, standInNamingServer, type Row } from '../stand-ins/seata.ts';
import { configFile, core, testOwner } from '../support/core.ts';
import { connect } from '../support/mcp.ts';

/** A NamingServer on which every repair ends its transaction. `hooks.before` runs ahead of each request. */
async function setUp(rows: number, approver: Approver = () => Promise.resolve(true)) {
  const owner = testOwner();
  const store = generatedStore('db', rows);
  const xids: string[] = store.transactions.map(({ xid }) => xid);
  store.repairs = [];
  store.onRepair = (url) => {
    const isOther = ({ xid }: Row) => xid !== url.searchParams.get('xid');
    Object.assign(store, { transactions: store.transactions.filter(isOther), locks: store.locks.filter(isOther) });
    return [200, { code: '200' }];
  };
  const naming = await standInNamingServer(owner, { default: { nodes: [await standInCoordinator(owner, store)] } });
  const hooks = { before: (_url: URL, _method?: string): unknown => {} };
  const gateway = await httpServer(owner, async (url, { method, headers }, body) => {
    hooks.before(url, method);
    const sent = { method, headers: headers as Record<string, string>, body: body || undefined };
    const reply = await fetch(naming.url + url.pathname + url.search, sent);
    return [reply.status, await reply.text()];
  });
  const expire = () => (naming.login.token += '+');
  const keys = seataAt(gateway);
  return { ...core({ lab: keys }, approver), keys, store, xids, hooks, expire, login: naming.login };
}

/** Gives a hook that acts at the nth request that fits. */
function atRequest(nth: number, fits: (url: URL, method?: string) => boolean, act: () => unknown) {
  return (url: URL, method?: string) => fits(url, method) && --nth === 0 && act();
}
const isLockPage = (url: URL) => url.pathname.endsWith('globalLock/query');
const isRepair = (_url: URL, method?: string) => method === 'DELETE';

describe('a login that expires', () => {
  test('during a scan is renewed once, and no row is lost', async () => {
    const { value, hooks, expire, login } = await setUp(1000);
    hooks.before = atRequest(7, isLockPage, expire);
    expect(await value('queryGlobalLock', { timeStart: '2020-01-01' })).toMatchObject({ total: 1000, incomplete: [] });
    expect(login.count).toBe(2);
  });

  test('during a scan, and cannot be renewed, leaves a result that says so', async () => {
    const { text, hooks, expire } = await setUp(1000);
    let pages = 0;
    hooks.before = (url) => isLockPage(url) && ++pages > 6 && expire();
    const scan = () => text('queryGlobalLock', { timeStart: '2020-01-01' });
    expect(await scan()).toMatch(/^At least \d+ locks.*\nINCOMPLETE: Read \d+ of 1000 rows.*denied access/);
    hooks.before = () => {};
    expect(await scan()).toMatch(/^1000 locks/);
  });

  test('between the repairs of a set costs none of them', async () => {
    const { text, hooks, expire, store, xids } = await setUp(6);
    hooks.before = atRequest(1, () => store.repairs!.length === 3, expire);
    expect(await text('deleteGlobalSession', { xids })).toMatch(/^6 transactions: 6 done/);
    expect(store.repairs).toHaveLength(6);
  });

  test('just as a repair arrives fails that one, with the cause, and it is not sent again', async () => {
    const { text, hooks, expire, store, xids } = await setUp(6);
    hooks.before = atRequest(3, isRepair, expire);
    expect(await text('deleteGlobalSession', { xids })).toMatch(
      /^6 transactions: 1 failed, 5 done[^]*login had expired/,
    );
    expect(store.repairs).toHaveLength(5);
    expect(await text('deleteGlobalSession', { xid: xids[2] })).toMatch(/^done/);
  });
});

describe('configuration that is rewritten', () => {
  const elsewhere = async () => {
    const node = await standInCoordinator(testOwner(), generatedStore('db', 6));
    return { node, file: toProperties({ lab: seataAt(node) }) };
  };

  test('during a read leaves that read on one server, and moves the next', async () => {
    const { value, hooks, file } = await setUp(1000);
    const other = await elsewhere();
    hooks.before = atRequest(3, isLockPage, () => writeFileSync(file, other.file));
    expect(await value('queryGlobalLock', { timeStart: '2020-01-01' })).toMatchObject({ total: 1000, incomplete: [] });
    expect(other.node.requests).toEqual([]);
    expect(await value('queryGlobalLock')).toMatchObject({ total: 6 });
  });

  test.for([
    ['another server with the same rows', /The target changed/],
    ['nothing', /No environment is configured/],
  ] as const)('to %s during an approval sends nothing', async ([to, cause]) => {
    const other = await elsewhere();
    const { text, file, xids, store } = await setUp(6, async () => {
      writeFileSync(file, to === 'nothing' ? '' : other.file);
      return Promise.resolve(true);
    });
    expect(await text('deleteGlobalSession', { xids })).toMatch(cause);
    expect([...store.repairs!, ...(other.node.store.repairs ?? [])]).toEqual([]);
  });

  test('to another server during a set leaves the set on the one that was approved', async () => {
    const { text, hooks, file, xids } = await setUp(6);
    const other = await elsewhere();
    hooks.before = atRequest(2, isRepair, () => writeFileSync(file, other.file));
    expect(await text('deleteGlobalSession', { xids })).toMatch(/^6 transactions: 6 done/);
    expect(other.node.requests).toEqual([]);
  });

  test('to read-only during a set stops the rest', async () => {
    const { text, hooks, file, xids, store } = await setUp(6);
    hooks.before = atRequest(2, isRepair, () => appendFileSync(file, 'env.lab.readonly=true\n'));
    expect(await text('deleteGlobalSession', { xids })).toMatch(
      /^6 transactions: 4 not-sent, 2 done[^]*readonly is true/,
    );
    expect(store.repairs).toHaveLength(2);
  });
});

describe('a file that is emptied and then written', () => {
  async function running() {
    const node = await standInCoordinator(
      testOwner(),
      generatedStore('db', 1, () => ({ transactionName: 'pin=4711' })),
    );
    const lab = { ...seataAt(node), mask_fields: 'code,pin', readonly: true };
    const file = configFile({ prod: seataAt(node), lab }, 'prod');
    const { call } = await connect(testOwner(), 'stdio', file);
    await call('dubbo_switch_env', { env: 'lab' });
    const whole = readFileSync(file, 'utf8');
    async function whileCutAt(text: string, tool: string, input = {}) {
      const cut = whole.indexOf(text);
      writeFileSync(file, whole.slice(0, cut));
      const reply = call(tool, input);
      await sleep(100);
      appendFileSync(file, whole.slice(cut));
      return (await reply).text;
    }
    return { file, whole, call, whileCutAt, xid: node.store.transactions[0].xid };
  }

  test.for(['active.env', 'env.lab.mask_fields', ',pin', 'env.lab.readonly'])(
    "loses no guard, nor the client's choice of environment, when it is read up to %s",
    async (text) => {
      const { whileCutAt, xid } = await running();
      expect(await whileCutAt(text, 'queryGlobalSession')).toMatch(/^\[lab\] 1 transaction[^]*pin=\*/);
      expect(await whileCutAt(text, 'deleteGlobalSession', { xid })).toContain('env.lab.readonly is true');
    },
  );

  test('without a guard, on purpose, applies to the next call', async () => {
    const { file, whole, call } = await running();
    writeFileSync(file, whole.replace('code,pin', 'code'));
    expect((await call('queryGlobalSession')).text).toContain('pin=4711');
  });
});
