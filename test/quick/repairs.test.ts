import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { appendFileSync, mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, describe, expect, test, vi } from 'vitest';
import type { ApprovalRequest, Approver } from '../../src/core/pipeline/approval.ts';
import { readAudit } from '../../src/core/pipeline/audit-reader.ts';
import {
  generatedStore,
  seataAt,
  standInCoordinator,
  standInNamingServer,
  type Row,
  type Store,
} from '../stand-ins/seata.ts';
import { httpServer } from '../stand-ins/listen.ts';
import { txlens } from '../support/cli.ts';
import { core, testOwner } from '../support/core.ts';
import { repairableStore } from '../support/repairable.ts';

const home = process.env.TXLENS_HOME!;
const auditLog = join(home, 'audit.jsonl');
afterEach(() => {
  vi.useRealTimers();
  rmSync(home, { recursive: true, force: true });
});

function forget(store: Store, url: URL): [number, object] {
  const isOther = ({ xid }: Row) => xid !== url.searchParams.get('xid');
  Object.assign(store, { transactions: store.transactions.filter(isOther), locks: store.locks.filter(isOther) });
  return [200, { code: '200' }];
}

/** A coordinator on which every repair ends the transaction, and a person who does `whileOpen` and then approves. */
async function setUp(store: Store, whileOpen: () => unknown = () => {}, settings = {}) {
  Object.assign(store, { repairs: [], onRepair: (url: URL) => forget(store, url) });
  const pages: ApprovalRequest[] = [];
  const approver: Approver = async (request) => (pages.push(request), await whileOpen(), true);
  const node = await standInCoordinator(testOwner(), store);
  return { ...core({ lab: { ...seataAt(node), ...settings } }, approver), pages, node };
}

describe('a key', () => {
  test("Seata's own conversation gets no key from words, is told how to go on, and ends in a repair", async () => {
    const { store, inputs } = repairableStore();
    const { text, pages } = await setUp(store);
    expect(await text('confirmAndGetKey', { userInputStr: '确认 confirm' })).toMatch(/^No key.*without modifyKey/);
    expect(pages).toEqual([]);
    const nameSpaceDetail = { namespace: 'public', cluster: '', vGroup: '' };
    const param = {
      ...inputs.deleteBranchSession,
      tableName: store.locks[0].tableName,
      pk: '0',
      resourceId: store.locks[0].resourceId,
    };
    expect(await text('deleteGlobalLock', { nameSpaceDetail, param, modifyKey: '' })).toMatch(
      /^done: The locks are free/,
    );
    expect(await text('stopBranchSession', inputs.stopBranchRetry)).toMatch(/^done/);
  });

  test('runs its repair once with no second page, and is in no log', async () => {
    const { store, inputs } = repairableStore();
    const { value, outcome, pages } = await setUp(store);
    const { modify_key: modifyKey } = await value('confirmAndGetKey', {
      action: 'deleteGlobalSession',
      ...inputs.deleteGlobalSession,
    });
    expect(store.repairs).toEqual([]);
    const both = await Promise.all(
      [1, 2].map(() =>
        outcome('deleteGlobalSession', { xids: [inputs.deleteGlobalSession.xid], force: false, modifyKey }),
      ),
    );
    expect([both.map(({ ok }) => ok), store.repairs!.length, pages.length]).toEqual([[true, false], 1, 1]);
    expect(readFileSync(auditLog, 'utf8')).not.toContain(modifyKey);
    expect((await readAudit(auditLog, 9)).calls.map((call) => call.outcome).toSorted()).toEqual([
      'done',
      'key-given',
      'refused',
    ]);
  });

  test('for a plain delete does not force one', async () => {
    const { store, inputs } = repairableStore();
    const { value, problem } = await setUp(store);
    const { modify_key: modifyKey } = await value('confirmAndGetKey', {
      action: 'deleteGlobalSession',
      ...inputs.deleteGlobalSession,
    });
    expect(
      (await problem('deleteGlobalSession', { ...inputs.deleteGlobalSession, force: true, modifyKey })).cause,
    ).toContain('another action');
  });
});

test('a retry that moves between its two statuses, or only grows older, is the same state', async () => {
  const { store, inputs } = repairableStore();
  const retrying = store.transactions.find(({ xid }) => xid === inputs.sendCommitOrRollback.xid)!;
  const { text } = await setUp(store, () => Object.assign(retrying, { status: 4, gmtModified: Date.now() }));
  expect(await text('sendCommitOrRollback', inputs.sendCommitOrRollback)).toMatch(/^done/);
});

test('the backup is private, unmasked and can be diagnosed, while the page is masked; without it nothing is sent', async () => {
  const { store, inputs } = repairableStore();
  for (const lock of store.locks) lock.pk = '13812345678';
  const { value, problem, pages } = await setUp(store);
  mkdirSync(home, { recursive: true });
  writeFileSync(join(home, 'backups'), '');
  expect((await problem('deleteGlobalSession', inputs.deleteGlobalSession)).cause).toMatch(/^Cannot write .*backups/);
  expect(store.repairs).toEqual([]);

  rmSync(join(home, 'backups'));
  const { backup } = await value('deleteGlobalSession', inputs.deleteGlobalSession);
  expect([statSync(backup).mode & 0o777, readFileSync(backup, 'utf8').includes('13812345678')]).toEqual([0o600, true]);
  expect(JSON.stringify(pages)).toMatch(/^(?!.*13812345678).*138\*{4}5678/);
  expect((await value('diagnoseTransaction', { file: backup })).transactions).toMatchObject([{ status: 12 }]);
  expect((await readAudit(auditLog, 1)).calls).toMatchObject([{ backup, allowedBy: 'click', outcome: 'done' }]);
});

test('success that changed nothing is a failure, and no answer is unknown; neither is sent again', async () => {
  const [idle, silent] = [repairableStore(), repairableStore()];
  const tools = await Promise.all([idle, silent].map(({ store }) => setUp(store, undefined, { timeout: 500 })));
  idle.store.onRepair = undefined;
  silent.store.onRepair = () => new Promise(() => {});
  const outcomes = await Promise.all(
    tools.map(({ outcome }) => outcome('stopGlobalSession', idle.inputs.stopGlobalSession)),
  );
  expect(outcomes.map((one) => [one.isFailure, one.text('model').slice(0, 50)])).toEqual([
    [true, expect.stringMatching(/^failed: The server reported success, but nothing/)],
    [true, expect.stringMatching(/^unknown: No answer came/)],
  ]);
  expect([idle, silent].map(({ store }) => store.repairs!.length)).toEqual([1, 1]);
});

test('a read whose connection breaks is repeated, and a repair is not', async () => {
  const { store, inputs } = repairableStore();
  const { node } = await setUp(store);
  let requests = 0;
  const flaky = await httpServer(testOwner(), async (url, { method }) => {
    const reply = await fetch(node.url + url.pathname + url.search, { method });
    if (method !== 'GET' || ++requests % 5 === 0) throw new Error('This drops the connection.');
    return [reply.status, await reply.text()];
  });
  const { text } = core({ lab: seataAt(flaky) }, async () => true);
  expect(await text('changeGlobalStatus', inputs.changeGlobalStatus)).toMatch(/^done/);
  expect([requests > 5, store.repairs!.length]).toEqual([true, 1]);
});

test('with a store for each node, the repair goes to the node that has the transaction, or nowhere', async () => {
  const owner = testOwner();
  const nodes = await Promise.all(
    [0, 1, 0].map((count) => standInCoordinator(owner, { ...generatedStore('file', count), repairs: [] })),
  );
  const { store } = nodes[1];
  const { xid } = store.transactions[0];
  const { text } = core({ lab: seataAt(await standInNamingServer(owner, { default: { nodes } })) }, async () => true);
  store.onRepair = () => [200, { code: '500', message: 'Rollback fail' }];
  expect(await text('changeGlobalStatus', { xid })).toMatch(
    /^failed: It failed again\. Cause unknown[^]*Rollback fail/,
  );
  nodes[1].stop();
  for (let turn = 0; turn < 3; turn++) expect(await text('changeGlobalStatus', { xid })).toContain('Nothing was sent');
  expect(nodes.map((node) => node.store.repairs!.length)).toEqual([0, 1, 0]);
});

describe('many at once', () => {
  test('500 take one approval, and each gets its outcome', async () => {
    const store = generatedStore('db', 500, (index) => (index === 7 ? { status: 1 } : {}));
    const xids = store.transactions.map(({ xid }) => xid);
    const { outcome, pages, problem } = await setUp(store, () => (store.transactions[3].status = 17));
    store.onRepair = (url) => (url.searchParams.get('xid') === xids[9] ? [200, { code: '500' }] : forget(store, url));
    const onProgress = vi.fn<(message: string) => void>();
    const result = await outcome('changeGlobalStatus', { xids }, { onProgress });

    expect(pages).toMatchObject([
      { title: expect.stringContaining('499'), tables: [{ rows: { length: 499 } }, { title: 'Left out (1)' }] },
    ]);
    expect(result.text('model')).toMatch(
      new RegExp(`^500 transactions: 1 failed, 2 not-sent, 497 done[^]*${xids[9]}[^]*has changed.*\n  ${xids[3]}`),
    );
    expect(new Set(store.repairs).size).toBe(498);
    expect(store.repairs).toHaveLength(498);
    expect(onProgress).toHaveBeenCalledWith('Sent 498 of 498.');
    expect((await readAudit(auditLog, 1)).calls).toMatchObject([{ outcome: 'partial', results: { length: 500 } }]);
    expect(await problem('changeGlobalStatus', { xids: [...xids, 'x:1:2'] })).toMatchObject({ kind: 'usage' });
  });

  test('a cancellation stops the rest, and what was sent is still read back and logged', async () => {
    const store = generatedStore('db', 10);
    const { outcome } = await setUp(store);
    const cancel = new AbortController();
    store.onRepair = (url) => (store.repairs!.length === 3 && cancel.abort(), forget(store, url));
    await outcome('deleteGlobalSession', { xids: store.transactions.map(({ xid }) => xid) }, { signal: cancel.signal });
    expect(store.repairs).toHaveLength(3);
    expect((await readAudit(auditLog, 1)).calls).toMatchObject([{ cause: '7 not-sent, 3 done' }]);
  });
});

describe('the audit log', () => {
  test('stays whole with several writers and one that died mid-line, and txlens audit shows it', async () => {
    const script = `const { auditFile } = await import('./src/core/pipeline/audit.ts');
      const write = auditFile(${JSON.stringify(auditLog)});
      for (let n = 0; n < 40; n++) await write({ id: process.pid + '-' + n, client: 'c', env: 'e', tool: 't', input: '长'.repeat(20000), event: 'intent' });`;
    mkdirSync(home, { recursive: true });
    appendFileSync(auditLog, '{"v":1,"time":"2027-01-0', { mode: 0o644 });
    await Promise.all([1, 2, 3].map(() => once(spawn(process.execPath, ['-e', script], { stdio: 'inherit' }), 'exit')));
    expect(await readAudit(auditLog, 1000)).toMatchObject({
      calls: { length: 120, 0: { outcome: 'unknown' } },
      damaged: 1,
      more: false,
    });
    expect(statSync(auditLog).mode & 0o777).toBe(0o600);

    const { store, inputs } = repairableStore();
    await (await setUp(store)).value('changeGlobalStatus', inputs.changeGlobalStatus);
    const { stdout } = await txlens(['audit', '--limit', '1']);
    expect(stdout).toMatch(
      new RegExp(
        `older entries[^]*  done  \\[lab\\] changeGlobalStatus ${inputs.changeGlobalStatus.xid}\n.*@.*, test, allowed by: click[^]*backup: /`,
      ),
    );
  });

  test('holds no argument of a Dubbo method that handles a secret, and no credential among the attachments', async () => {
    const { problem } = core({ lab: { registry: '127.0.0.1:1', readonly: true } });
    await problem('dubbo_invoke', { service: 'Users', method: 'resetPassword', args: [7, 'hunter2'] });
    await problem('dubbo_invoke', { service: 'Users', method: 'login', args: ['u7', 'hunter2'] });
    await problem('dubbo_invoke', { service: 'Users', method: 'save', attachments: { sign: 'hunter2', tenant: '7' } });
    const log = readFileSync(auditLog, 'utf8');
    expect(log).toMatch(/resetPassword.*"outcome":"refused".*login.*"tenant":"7"/s);
    expect(log).not.toContain('hunter2');
  });
});
