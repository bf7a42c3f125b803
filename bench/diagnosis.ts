import { execFile } from 'node:child_process';
import { promisify } from 'node:util';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { createConnection } from 'mysql2/promise';
import { sql } from '../test/lab/mariadb.ts';
import { databaseKeys } from '../test/lab/seata/coordinator.ts';
import { createShopDatabases } from '../test/lab/seata/shop.ts';
import { cli } from '../test/support/mcp.ts';
import { without } from '../test/support/scenarios.ts';
import { inTurns, peakMegabytes, tenfold, within, type Figure, type Reading } from './measure.ts';
import { directReader } from './seata.ts';
import type { Setting } from './setting.ts';

/** The first branch is dirty, so all three stay. */
async function breakThreeBranches({ databasePort, shop }: Setting, rows = 1): Promise<string> {
  createShopDatabases(databasePort);
  sql(
    databasePort,
    `USE seata; TRUNCATE global_table; TRUNCATE branch_table; TRUNCATE lock_table;
    USE stock; INSERT IGNORE INTO stock SELECT seq, 'tea', 100 FROM seq_1_to_${rows}`,
  );
  return shop.do(
    'begin createOrder 60000',
    `at stock UPDATE stock SET quantity = quantity - 2 WHERE id <= ${rows}`,
    "at orders INSERT INTO orders (id, user_id, sku, amount, state) VALUES (1, 1, 1, 39.80, 'NEW')",
    'at account UPDATE account SET balance = balance - 39.80 WHERE id = 1',
    'sql stock UPDATE stock SET quantity = quantity + 50 WHERE id = 1',
    'rollback',
  );
}

export async function* diagnosis(setting: Setting): AsyncGenerator<Figure> {
  const { agent, environment, evidenceSources, coordinator } = setting;
  const direct = await directReader(coordinator);
  const slowest = { beside: 'its slowest query, sent directly', unit: 'ms' } as const;
  const everything = await agent({ ...environment, ...evidenceSources });
  const noLogs = await agent({ ...environment, ...without(evidenceSources, /logs$/) });

  const byRows: Reading[] = [];
  for (const rows of [1, 100, 1000]) {
    const xid = await breakThreeBranches(setting, rows);
    const query = () =>
      direct(`${rows > 1 ? 'globalLock' : 'globalSession'}/query?pageNum=1&pageSize=100&withBranch=true&xid=${xid}`);
    const turns = (ask: typeof noLogs.ask) =>
      inTurns(rows > 1 ? 30 : 300, rows > 1 ? 10 : 1500, () => ask('diagnoseTransaction', { xid }), query);
    if (rows > 1) {
      const times = await turns(everything.ask);
      byRows.push({ times: times.ours, tokens: countTokens(await everything.ask('diagnoseTransaction', { xid })) });
      yield { measure: `Diagnosis, ${rows} rows in a branch`, ...times, ...slowest };
      continue;
    }
    yield within(
      'Diagnosis of three branches: its reply',
      countTokens(await everything.ask('diagnoseTransaction', { xid })),
      800,
      'tokens',
    );
    yield { measure: 'Diagnosis, with six databases', ...(await turns(noLogs.ask)), ...slowest, target: 3 };
    yield { measure: 'The same, with logs too', ...(await turns(everything.ask)), ...slowest, target: 3 };
    const call = (tool: string) => () =>
      promisify(execFile)(process.execPath, [
        cli,
        '--config',
        everything.config,
        'call',
        tool,
        JSON.stringify({ xid }),
      ]);
    yield {
      measure: '`txlens call diagnoseTransaction`',
      ...(await inTurns(9, 1, call('diagnoseTransaction'), call('queryGlobalSession'))),
      beside: '`queryGlobalSession`',
      unit: 'ms',
    };
  }
  yield* tenfold('The same', 'with 100 rows', byRows[0], byRows[1]);
}

export async function* health(setting: Setting): AsyncGenerator<Figure> {
  const { agent, environment, evidenceSources, coordinator, databasePort: port, store } = setting;
  const direct = await directReader(coordinator);
  const connection = await createConnection({
    host: '127.0.0.1',
    port,
    user: 'lab',
    password: 'lab',
    database: 'seata',
  });
  await breakThreeBranches(setting);

  const smaller = new Map<string, Reading>();
  for (const count of [10_000, 100_000]) {
    // Status 11 is as finished as 2 or 4, and the coordinator leaves it alone while we measure.
    await connection.query(`INSERT IGNORE INTO global_table SELECT CONCAT('127.0.0.2:8091:', seq), seq, 11, 'order-service',
      'default_tx_group', 'createOrder', 60000, (UNIX_TIMESTAMP() - seq * 6) * 1000, NULL, NOW() - INTERVAL seq * 6 SECOND, NOW() FROM seq_1_to_${count}`);
    const pages = (status: number) =>
      [1, ...(status === 11 ? [Math.min(999, count / 100)] : [])].map(
        (pageNum) => `globalSession/query?pageNum=${pageNum}&pageSize=100&status=${status}&withBranch=true`,
      );
    const sources = [
      [
        'the store',
        databaseKeys('seata.store', store),
        () =>
          connection.query(
            `SELECT status, EXISTS (SELECT 1 FROM branch_table b WHERE b.xid = g.xid), COUNT(*), MIN(begin_time) FROM global_table g GROUP BY 1, 2`,
          ),
      ],
      [
        'the API',
        {},
        () =>
          Promise.all(
            Array.from({ length: 21 }, (_, status) => pages(status))
              .flat()
              .map(direct),
          ),
      ],
    ] as const;
    for (const [name, keys, fetchIt] of sources) {
      const { ask, pid } = await agent({ ...environment, ...evidenceSources, ...keys });
      const reply = await ask('healthCheck');
      if (!reply.includes('dirty-write: 1') || !reply.includes(`${count} finished`)) throw new Error(reply);
      const times = await inTurns(9, 2, () => ask('healthCheck'), fetchIt);
      const isTarget = count === 100_000;
      yield {
        measure: `\`healthCheck\` on ${count} from ${name}`,
        ...times,
        beside: 'fetching what it needs',
        unit: 'ms',
        target: isTarget ? 2 : undefined,
      };
      const reading = { times: times.ours, tokens: countTokens(reply) };
      if (isTarget) {
        yield* tenfold('The same', 'on 10000', smaller.get(name)!, reading);
        yield within('The same', reading.tokens, 1500, 'tokens');
        yield within('Its peak memory', peakMegabytes(pid), 200, 'MB');
      }
      smaller.set(name, reading);
    }
  }
  await connection.end();
  setting.fillStore(20);
}
