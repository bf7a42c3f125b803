// The store's rows, in the shape that the coordinators' API gives them.
import { joined, sql, type Sql } from '../../database/sql.ts';
import { attentionKinds, patienceFor, statusesOf } from '../attention.ts';
import type { LockRecord, TransactionRecord } from '../records.ts';
import type { Fields, Tables } from './store.ts';

export const transactionColumns = sql`xid, transaction_id, status, application_id, transaction_service_group,
  transaction_name, timeout, begin_time`;

export const toTransactionRecord = (row: Fields, branches?: Fields[]): TransactionRecord => ({
  xid: row.xid!,
  transactionId: row.transaction_id ?? '',
  status: Number(row.status),
  applicationId: row.application_id,
  transactionServiceGroup: row.transaction_service_group,
  transactionName: row.transaction_name,
  timeout: Number(row.timeout ?? 0),
  beginTime: Number(row.begin_time ?? 0),
  branchSessionVOs: branches?.map((branch) => ({
    branchId: branch.branch_id!,
    branchType: branch.branch_type,
    status: Number(branch.status ?? 0),
    resourceId: branch.resource_id,
    clientId: branch.client_id,
    applicationData: branch.application_data,
  })),
});

/** In epoch seconds. MySQL wrote the time in its own zone, and PostgreSQL in the coordinator's. */
export function lockedAt({ isMysql }: Tables, zone: string): Sql {
  if (isMysql) return sql`UNIX_TIMESTAMP(gmt_create)`;
  return sql`(EXTRACT(EPOCH FROM gmt_create) - (${Temporal.Now.zonedDateTimeISO(zone).offsetNanoseconds / 1e9}))`;
}

export const lockColumns = (tables: Tables, zone: string) =>
  sql`xid, transaction_id, branch_id, resource_id, table_name, pk, ${lockedAt(tables, zone)} AS locked_at`;

export const toLockRecord = (row: Fields): LockRecord => ({
  xid: row.xid ?? '',
  transactionId: row.transaction_id ?? '',
  branchId: row.branch_id!,
  resourceId: row.resource_id,
  tableName: row.table_name,
  pk: row.pk,
  gmtCreate: Math.floor(Number(row.locked_at ?? 0)) * 1000,
});

/** attentionOf() in SQL: the place of a row's kind in attentionKinds, or NULL. */
export function attentionRank(now: number): Sql {
  const cases = attentionKinds.flatMap((kind, rank) =>
    statusesOf[kind].map((status) => {
      const { ms, afterTimeout } = patienceFor(kind, status);
      const start = afterTimeout ? sql`begin_time + timeout` : sql`begin_time`;
      return sql`WHEN ${status} THEN CASE WHEN ${start} < ${now - ms} THEN ${rank} END`;
    }),
  );
  return sql`(CASE status ${joined(cases, ' ')} END)`;
}
