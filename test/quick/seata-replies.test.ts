// A long reply says repeated values once. These tests read it back by the documented marks alone.
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { variedRows } from '../lab/seata/varied-rows.ts';
import { generatedStore, seataAt, standInCoordinator, type Row, type Store } from '../stand-ins/seata.ts';
import { core, testOwner } from '../support/core.ts';
import { repairableStore } from '../support/repairable.ts';
import { without } from '../support/scenarios.ts';

async function on(store: Store) {
  const node = await standInCoordinator(testOwner(), store);
  return { ...core({ test: { ...seataAt(node), timezone: 'UTC' } }, async () => true), node };
}

const cellsOf = (line: string) => line.split(/(?<!\\)\|/).map((cell) => cell.replaceAll('\\|', '|'));
const pairsOf = (text: string) => Object.fromEntries(cellsOf(text).map((pair) => pair.split(/=(.*)/, 2)));

/** Takes a table's lines one by one, and gives each row with all its values spelt out. */
function tableReader() {
  const [all, codes] = [{}, new Map<string, Row>()];
  let names: string[] | undefined;
  return (line: string): Row | undefined => {
    if (names) {
      const cells = cellsOf(line).map((cell, at) => codes.get(`${names![at]}=${cell}`) ?? { [names![at]]: cell });
      return Object.assign({}, all, ...cells);
    }
    const [, code, meaning] = /^(?:all|where (.+?)): (.*)/.exec(line) ?? [];
    if (code) codes.set(code, pairsOf(meaning));
    else if (meaning) Object.assign(all, pairsOf(meaning));
    else names = cellsOf(line);
    return undefined;
  };
}

function rowsIn(reply: string): Row[] {
  const [outer, inner, rows] = [tableReader(), tableReader(), [] as Row[]];
  for (const line of /<data>\n([^]*)\n<\/data>/.exec(reply)![1].split('\n')) {
    const isBranch = line.startsWith('  ');
    const row = isBranch ? inner(line.slice(2)) : outer(line);
    if (row && isBranch) rows.at(-1)!.under.push(row);
    else if (row) rows.push({ ...row, xid: row.xid.replace('{id}', row.id), under: [] });
  }
  return rows;
}

const second = (time: number) => Math.floor(time / 1000);
const secondOf = (date: string | undefined, time: string) => second(Date.parse(`${date ?? ''} ${time}Z`.trim()));
const codeOf = (status: string) => Number(/\((\d+)\)/.exec(status)![1]);
const idOf = (xid: string) => xid.split(':')[2];

function toServerTransaction(row: Row): Row {
  const began = secondOf(row.date, row.began);
  const ids = { xid: row.xid, transactionId: idOf(row.xid) };
  return {
    ...ids,
    status: codeOf(row.status),
    applicationId: row.application,
    transactionServiceGroup: row.vGroup,
    transactionName: row.name,
    timeout: parseFloat(row.timeout) * 1000,
    beginTime: began,
    applicationData: row.data || null,
    gmtCreate: began,
    gmtModified: began + parseInt(row.changed || '0'),
    branchSessionVOs: row.under.map((branch: Row) => ({
      ...ids,
      branchId: branch.branchId,
      branchType: branch.type,
      status: codeOf(branch.status),
      resourceId: branch.resource,
      clientId: branch.client,
      applicationData: branch.flags || branch.data || null,
    })),
  };
}

function toServerLock({ xid, branchId, resource, table, pk, date, since, changed }: Row): Row {
  const [gmtCreate, rowKey] = [secondOf(date, since), [resource, table, pk].join('^^^')];
  const times = { gmtCreate, gmtModified: gmtCreate + parseInt(changed || '0') };
  return { xid, transactionId: idOf(xid), branchId, resourceId: resource, tableName: table, pk, rowKey, ...times };
}

/** As Seata's own MCP server gives a row: times to the second, and for a branch no more than the day. */
function asShown({ gmtCreate, gmtModified, beginTime, branchSessionVOs: branches, ...row }: Row): Row {
  const times = { gmtCreate: second(gmtCreate), gmtModified: second(gmtModified) };
  if (!branches) return { ...row, ...times };
  const branchSessionVOs = branches.map((branch: Row) => without(branch, /^gmt/));
  return { applicationData: null, ...row, ...times, beginTime: second(beginTime), branchSessionVOs };
}

const byRowKey = (a: Row, b: Row) => a.rowKey.localeCompare(b.rowKey);
const justPastMidnight = Date.UTC(2026, 2, 1, 0, 20);

describe.for<[string, number, Parameters<typeof variedRows>[1], ((store: Store) => void)?]>([
  ['three coordinators', 20, { seed: 7 }],
  ['one coordinator', 20, { seed: 8, coordinators: 1 }],
  ['rows of two days', 20, { seed: 9, now: justPastMidnight }],
  ['a short table', 2, { seed: 10 }],
  ['more rows than one request holds', 300, { seed: 11 }],
  [
    'a holder for each lock',
    20,
    { seed: 12 },
    (store) => (store.locks = [...new Map(store.locks.map((lock) => [lock.xid, lock])).values()]),
  ],
  [
    'shards of one name, and marks in the values',
    20,
    { seed: 13 },
    ({ transactions, locks }) => {
      for (const row of [...locks, ...transactions.flatMap((one) => one.branchSessionVOs)]) {
        row.resourceId = row.resourceId.replace(/\/(stock|account)$/, '/shard');
        row.rowKey &&= [row.resourceId, row.tableName, row.pk].join('^^^');
      }
      Object.assign(transactions[3], { transactionName: 'a|b=c: where', applicationData: '{"step":"x|y"}' });
    },
  ],
])('every fact can be recovered, with %s', ([, count, options, alter]) => {
  const store: Store = { kind: 'db', ...variedRows(count, options) };
  alter?.(store);
  const transactions = store.transactions.slice(0, 20).map(asShown);

  test('from a page of transactions and from the abnormal list', async () => {
    const { text } = await on(store);
    const read = async (tool: string) => rowsIn(await text(tool)).map(toServerTransaction);
    expect(await read('queryGlobalSession')).toEqual(transactions.map((row) => ({ ...row, branchSessionVOs: [] })));
    expect(await read('getAbnormalSessions')).toEqual(transactions);
  });

  test('from a page of locks', async () => {
    const locks = rowsIn(await (await on(store)).text('queryGlobalLock')).map(toServerLock);
    expect(locks.sort(byRowKey)).toEqual(store.locks.slice(0, 20).map(asShown).sort(byRowKey));
  });
});

test('two coordinators that gave out the same id keep their whole xids', async () => {
  const store: Store = { kind: 'db', ...variedRows(20) };
  const { transactionId } = store.transactions[0];
  Object.assign(store.transactions[1], { transactionId, xid: `192.0.2.99:8091:${transactionId}` });
  const reply = await (await on(store)).text('queryGlobalSession');
  for (const { xid } of store.transactions) expect(reply).toContain(`\n${xid}|`);
});

test('a page of varied transactions with their branches takes under a third of their JSON', async () => {
  const rows = variedRows(20);
  const reply = await (await on({ kind: 'db', ...rows })).text('getAbnormalSessions');
  expect(countTokens(reply)).toBeLessThan(countTokens(JSON.stringify(rows.transactions)) / 3);
});

test("the abnormal list of a crowded store asks for a page's branches once for each status", async () => {
  const { value, node } = await on({ kind: 'db', ...variedRows(300) });
  await value('getAbnormalSessions');
  node.requests.length = 0;
  await value('getAbnormalSessions');
  expect(node.requests.filter(({ url }) => url.searchParams.has('withBranch'))).toHaveLength(3);
});

describe('a bare id', () => {
  test('that was listed is found with one request, however large the store', async () => {
    const store = generatedStore('db', 1000);
    const { value, node } = await on(store);
    const { xid, transactionId } = (await value('queryGlobalSession', { pageNum: 30 })).transactions[0];
    node.requests.length = 0;
    expect(await value('queryGlobalSession', { xid: transactionId })).toMatchObject({ transactions: [{ xid }] });
    expect(node.requests).toHaveLength(1);
  });

  test.for([false, true])('reads as its xid does (listed before: %s)', async (isListed) => {
    // Replies give ages.
    vi.useFakeTimers({ toFake: ['Date'] });
    onTestFinished(() => void vi.useRealTimers());
    const store: Store = { kind: 'db', ...variedRows(20) };
    const { xid, transactionId, branchId } = store.locks[9];
    for (const tool of ['queryGlobalSession', 'queryGlobalLock', 'checkGlobalLock', 'diagnoseTransaction']) {
      const { text } = await on(store);
      if (isListed) await text('queryGlobalSession');
      const more = tool === 'checkGlobalLock' ? { branchId } : {};
      const reply = await text(tool, { xid: transactionId, ...more });
      expect(reply).toContain(xid);
      expect(reply).toBe(await text(tool, { xid, ...more }));
    }
  });

  test.for(Object.entries(repairableStore().inputs))('is sent by %s as the whole xid', async ([tool, input]) => {
    const { store } = repairableStore();
    store.onRepair = () => [200, { code: '500', message: 'refused' }];
    await (await on(store)).outcome(tool, { ...input, xid: idOf(input.xid) });
    expect(store.repairs).toEqual([expect.stringContaining(`xid=${encodeURIComponent(input.xid)}`)]);
  });
});
