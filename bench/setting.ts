import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { startLab, toProperties } from '../test/lab/lab.ts';
import { sql } from '../test/lab/mariadb.ts';
import { connect } from '../test/support/mcp.ts';

export const service = 'lab.OrderService:2.0.0';
export const smallCall = { service, method: 'getOrder', args: [7] };

export type Setting = Awaited<ReturnType<typeof setUp>>;

export async function setUp(owner: AsyncDisposableStack) {
  const lab = await startLab(owner, { applications: ['shop'], fullSpeed: true });
  const config = join(lab.folder, 'config.properties');
  writeFileSync(config, toProperties({ lab: lab.environment }));
  process.env.TXLENS_HOME = lab.folder;

  /** Leaves so many failed transactions in the coordinator's store, each with three branches and three locks. */
  function fillStore(count: number): void {
    sql(
      lab.databasePort,
      `USE seata; TRUNCATE global_table; TRUNCATE branch_table; TRUNCATE lock_table;
       INSERT INTO global_table SELECT CONCAT('127.0.0.2:8091:', id), id, 12, 'order-service', 'default_tx_group',
         ELT(1 + seq % 3, 'createOrder', 'payOrder', 'cancelOrder'), 60000, at * 1000, NULL, FROM_UNIXTIME(at), NOW()
         FROM (SELECT seq, 6224837590218674177 + seq * 7 AS id, UNIX_TIMESTAMP() - seq * 13 AS at FROM seq_1_to_${count}) AS ids;
       INSERT INTO branch_table SELECT transaction_id + seq, xid, transaction_id, NULL,
         CONCAT('jdbc:mysql://127.0.0.1:3306/', ELT(seq, 'orders', 'stock', 'account')), 'AT', 1,
         'order-service:127.0.0.1:59378', '{"autoCommit":false}', gmt_create, NOW() FROM global_table, seq_1_to_3;
       INSERT INTO lock_table SELECT branch_id, xid, transaction_id, branch_id, resource_id,
         SUBSTRING_INDEX(resource_id, '/', -1), branch_id % 1000003, 0, gmt_create, NOW() FROM branch_table`,
    );
  }
  fillStore(20);

  /** The SDK's client over stdio. A failed call throws, so that no error is timed as a result. */
  async function agent(keys: Record<string, string> = lab.environment) {
    const own = join(lab.folder, `${crypto.randomUUID()}.properties`);
    writeFileSync(own, toProperties({ lab: keys }));
    const { client, call } = await connect(owner, 'stdio', own);
    async function ask(tool: string, input: Record<string, unknown> = {}, { mayBePartial = false } = {}) {
      const { text, isError } = await call(tool, input);
      if (isError || (!mayBePartial && text.includes('INCOMPLETE'))) throw new Error(text);
      return text;
    }
    return { client, ask, config: own, pid: (client.transport as StdioClientTransport).pid! };
  }
  return { ...lab, config, fillStore, agent };
}
