// The store's rows, in the shape that the coordinators' API gives them.
import { joined, sql, type Sql } from '../../database/sql.ts';
import { attentionKinds, patienceFor, statusesOf } from '../attention.ts';
import type { LockRecord, TransactionRecord } from '../records.ts';
import type { Fields, Tables } from './store.ts';

/** MySQL wrote the time in its own zone, and PostgreSQL in the coordinator's. */
export function epochSeconds(column: Sql, { isMysql }: Tables, zone: string): Sql {
  if (isMysql) return sql`UNIX_TIMESTAMP(${column})`;
  return sql`(EXTRACT(EPOCH FROM ${column}) - (${Temporal.Now.zonedDateTimeISO(zone).offsetNanoseconds / 1e9}))`;
}

const toMilliseconds = (seconds: string | undefined) => Math.floor(Number(seconds ?? 0)) * 1000;
const changedAt = (tables: Tables, zone: string) => sql`${epochSeconds(sql`gmt_modified`, tables, zone)} AS changed_at`;

export const transactionColumns = (tables: Tables, zone: string) =>
  sql`xid, transaction_id, status, application_id, transaction_service_group, transaction_name, timeout, begin_time,
    application_data, ${changedAt(tables, zone)}`;

export const lockColumns = (tables: Tables, zone: string) =>
  sql`xid, transaction_id, branch_id, resource_id, table_name, pk,
    ${epochSeconds(sql`gmt_create`, tables, zone)} AS locked_at, ${changedAt(tables, zone)}`;

export const toTransactionRecord = (row: Fields, branches?: Fields[]): TransactionRecord => ({
  xid: row.xid!,
  transactionId: row.transaction_id ?? '',
  status: Number(row.status),
  applicationId: row.application_id,
  transactionServiceGroup: row.transaction_service_group,
  transactionName: row.transaction_name,
  timeout: Number(row.timeout ?? 0),
  beginTime: Number(row.begin_time ?? 0),
  applicationData: row.application_data,
  gmtModified: toMilliseconds(row.changed_at),
  branchSessionVOs: branches?.map((branch) => ({
    branchId: branch.branch_id!,
    branchType: branch.branch_type,
    status: Number(branch.status ?? 0),
    resourceId: branch.resource_id,
    clientId: branch.client_id,
    applicationData: branch.application_data,
  })),
});

export const toLockRecord = (row: Fields): LockRecord => ({
  xid: row.xid ?? '',
  transactionId: row.transaction_id ?? '',
  branchId: row.branch_id!,
  resourceId: row.resource_id,
  tableName: row.table_name,
  pk: row.pk,
  gmtCreate: toMilliseconds(row.locked_at),
  gmtModified: toMilliseconds(row.changed_at),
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
