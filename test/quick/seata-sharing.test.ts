import { expect, test, vi } from 'vitest';
import { httpServer } from '../stand-ins/listen.ts';
import { seataAt, standInCoordinator, standInNamingServer } from '../stand-ins/seata.ts';
import { core, testOwner } from '../support/core.ts';
import { repairableStore } from '../support/repairable.ts';

test('200 equal calls at once make a few requests, and each caller gets a result of its own', async () => {
  const owner = testOwner();
  const node = await standInCoordinator(owner, repairableStore().store);
  const naming = await standInNamingServer(owner, { default: { nodes: [node] } });
  const { value } = core({ test: { ...seataAt(naming), data_masking: false } });
  const calls = Array.from({ length: 200 }, async () => {
    const { transactions } = await value('queryGlobalSession', { withBranch: true });
    return transactions.splice(0).flatMap((row: { branches: unknown[] }) => row.branches.splice(0)).length;
  });
  expect(new Set(await Promise.all(calls))).toEqual(new Set([6]));
  expect(naming.requests.length).toBeLessThan(30);
});

test('environments at one address share nothing', async () => {
  const owner = testOwner();
  const node = await standInCoordinator(owner, repairableStore().store);
  const settings = seataAt(await standInNamingServer(owner, { default: { nodes: [node] } }));
  const { outcome } = core({ right: settings, wrong: { ...settings, 'seata.password': 'other' } });
  const results = await Promise.all(['right', 'wrong'].map((env) => outcome('queryGlobalLock', { env })));
  expect(results.map(({ ok }) => ok)).toEqual([true, false]);
});

test('a repair is not judged by an older reply to the same query that is still on its way', async () => {
  const owner = testOwner();
  const { store, inputs } = repairableStore();
  const { xid } = inputs.deleteGlobalSession;
  const node = await standInCoordinator(owner, store);
  const held = Promise.withResolvers<void>();
  let holds: 'not yet' | 'the next' | 'one' = 'not yet';
  const proxy = await httpServer(owner, async (url) => {
    const reply = await fetch(node.url + url.pathname + url.search);
    if (holds === 'the next' && url.pathname.includes('globalSession')) {
      holds = 'one';
      await held.promise;
    }
    return [reply.status, await reply.text()];
  });

  let bystander: Promise<{ total: number }> | undefined;
  const { value, problem } = core({ test: seataAt(proxy) }, async () => {
    holds = 'the next';
    bystander = value('queryGlobalSession', { xid, pageSize: 100 });
    await vi.waitUntil(() => holds === 'one', 5000);
    store.transactions = store.transactions.map((row) => (row.xid === xid ? { ...row, status: 5 } : row));
    setTimeout(() => held.resolve(), 100);
    return true;
  });
  const { cause } = await problem('deleteGlobalSession', { xid });
  expect(cause).toContain('changed since it was shown');
  expect(await bystander).toMatchObject({ transactions: [{ status: 12 }] });
  expect(store.repairs).toEqual([]);
});
