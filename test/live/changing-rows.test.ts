// Rows of a real db store that change between the pages of one call.
import { beforeAll, expect, inject, test } from 'vitest';
import { Client } from '../../src/core/pipeline/client.ts';
import { Context } from '../../src/core/pipeline/context.ts';
import { sql } from '../lab/mariadb.ts';
import { createStore, startCoordinator } from '../lab/seata/coordinator.ts';
import { httpServer } from '../stand-ins/listen.ts';
import { seataAt } from '../stand-ins/seata.ts';
import { core, fileOwner } from '../support/core.ts';

const { folder, databasePort } = inject('lab');
const owner = fileOwner();
const run = (statements: string) => sql(databasePort, `USE changing; ${statements}`);

/** Rows have even ids up to 2,000, and a higher id is newer. */
const insert = (
  ids: string,
  status = 12,
) => `INSERT INTO global_table SELECT CONCAT('127.0.0.2:1:', seq), seq, ${status},
  'app', 'group', 'order', 60000, 1700000000000 + seq * 1000, NULL, FROM_UNIXTIME(1700000000 + seq), NOW() FROM ${ids};`;
const add = (id: number, status?: number) => insert(`seq_${id}_to_${id}`, status);
const remove = (id: number) => `DELETE FROM global_table WHERE transaction_id = ${id};`;
const move = (id: number, status: number) => `UPDATE global_table SET status = ${status} WHERE transaction_id = ${id};`;
const idsNow = () => new Set(run('SELECT transaction_id FROM global_table WHERE status = 12').split('\n'));

let beforePage = (_offset: number): unknown => {};
let txlens: ReturnType<typeof core>;

beforeAll(async () => {
  const { address } = await startCoordinator(folder, owner, { store: createStore(databasePort, 'changing') });
  let queue: Promise<unknown> = Promise.resolve();
  const gateway = await httpServer(owner, (url, { method, headers }, body) => {
    const { authorization = '' } = headers;
    async function forward(): Promise<[number, string]> {
      const [page, size] = ['pageNum', 'pageSize'].map((name) => Number(url.searchParams.get(name)));
      if (url.searchParams.get('status') === '12') await beforePage((page - 1) * size);
      const sent = { method, headers: { authorization, 'content-type': 'application/json' }, body: body || undefined };
      const reply = await fetch(address.url + url.pathname + url.search, sent);
      return [reply.status, await reply.text()];
    }
    // One at a time, so that a change falls between two pages and not inside one.
    return (queue = queue.then(forward, forward));
  });
  txlens = core({ lab: { ...seataAt(gateway), timeout: 30_000 } });
});

/** A tool shows 100 rows of its scan, so this asks the layer below for them all. The time range makes it scan. */
async function scanWhile(change: typeof beforePage) {
  run(`DELETE FROM global_table; ${insert('seq_2_to_2000_step_2')} ${add(1, 14)}`);
  const before = idsNow();
  beforePage = change;
  const context = new Context(txlens.host.configuration, new Client('test'), new AbortController().signal, 'lab');
  const view = { pageNum: 1, pageSize: 5000, zone: 'UTC', withBranch: false };
  const filter = { status: 12, range: { from: 0, to: Infinity } };
  const { transactions, incomplete } = await (await context.cluster(undefined)).transactions(filter, view);
  const ids = transactions.map(({ transactionId }) => transactionId);
  const missing = [...before.intersection(idsNow()).difference(new Set(ids))];
  return { twice: ids.length - new Set(ids).size, missing, incomplete };
}

const changes = {
  'a new row': add(3000),
  'a row that was read goes': remove(1990),
  'a row that was not yet read goes': remove(10),
  'a new row, and a row that was read goes': add(3000) + remove(1990),
  'a new row, and a row that was not yet read goes': add(3000) + remove(10),
  'a row that was read leaves the status, and an older one takes it': move(1990, 14) + move(1, 12),
  'many rows that were read go, and as many older ones come': `DELETE FROM global_table WHERE transaction_id > 1900;
    ${insert('seq_3_to_101_step_2')}`,
};

test.for(Object.entries(changes))('%s: every row that stayed is there, once', async ([, statements]) => {
  let isDone = false;
  const result = await scanWhile((offset) => {
    if (offset < 450 || isDone) return;
    isDone = true;
    run(statements);
  });
  expect(isDone).toBe(true);
  expect(result).toEqual({ twice: 0, missing: [], incomplete: [] });
});

test('rows that change before every page, with the count the same, are all there or said not to be', async () => {
  let turn = 0;
  const { twice, missing, incomplete } = await scanWhile(() => {
    turn++;
    run(remove(2002 - 2 * turn) + add(1 + 2 * turn));
  });
  expect(turn).toBeGreaterThan(10);
  expect(twice).toBe(0);
  expect(missing.length === 0 || incomplete.some((gap) => gap.includes('Rows changed'))).toBe(true);
});
