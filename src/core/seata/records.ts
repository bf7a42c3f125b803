// Transactions and locks as the console API sends them, on every release from 1.5 on.
import * as z from 'zod';

/** 2.0.0 writes a long as a string, and 2.6 as a number. */
const long = z.union([
  z.number(),
  z
    .string()
    .regex(/^-?\d+$/)
    .transform(Number),
]);
const text = z.string().nullish();

const branchRecord = z.object({
  branchId: z.string(),
  branchType: text,
  status: z.number(),
  resourceId: text,
  clientId: text,
  applicationData: text,
});

const transactionRecord = z.object({
  xid: z.string(),
  transactionId: z.string(),
  status: z.number(),
  applicationId: text,
  transactionServiceGroup: text,
  transactionName: text,
  timeout: long,
  beginTime: long,
  applicationData: text,
  gmtCreate: long.nullish(),
  gmtModified: long.nullish(),
});

const branches = z.array(branchRecord).nullish();
const withBranches = transactionRecord.extend({ branchSessionVOs: branches.transform((list) => list ?? []) });
/** The file store sends branches unasked. The redis store sends an empty list, which says nothing. */
const perhapsWithBranches = transactionRecord.extend({
  branchSessionVOs: branches.transform((list) => (list?.length ? list : undefined)),
});

const lockRecord = z.object({
  xid: z.string(),
  transactionId: z.string(),
  branchId: z.string(),
  resourceId: text,
  tableName: text,
  pk: text,
  gmtCreate: long.nullish(),
  gmtModified: long.nullish(),
});

export type TransactionRecord = z.output<typeof perhapsWithBranches>;
export type LockRecord = z.output<typeof lockRecord>;

export interface Stored {
  /** Only the db store fills this in, which is how we recognise that store. */
  gmtCreate?: number | null | undefined;
}

/** Whole seconds from then to the row's last change, which only the db store keeps. */
export const changedAfter = (start: number | null | undefined, { gmtModified }: TransactionRecord | LockRecord) =>
  start && gmtModified ? Math.floor(gmtModified / 1000) - Math.floor(start / 1000) : undefined;

export interface Page<Row> {
  total: number;
  data: Row[];
}

export interface Table<Row extends Stored> {
  path: string;
  page: z.ZodType<Page<Row>>;
  pageWithBranches?: z.ZodType<Page<Row>>;
  key: (row: Row) => string;
  /** Newest first, whatever the store's own order. */
  compare: (a: Row, b: Row) => number;
}

const pageOf = <Row extends z.ZodType>(row: Row) => z.object({ total: z.number(), data: z.array(row) });

/** Orders ids and keys as numbers where they are digits, without rounding them. */
export const compareIds = (a: string, b: string) => a.length - b.length || (a < b ? -1 : Number(a > b));

export const transactionTable: Table<TransactionRecord> = {
  path: '/api/v1/console/globalSession/query',
  page: pageOf(perhapsWithBranches),
  pageWithBranches: pageOf(withBranches),
  key: (row) => row.xid,
  compare: (a, b) => b.beginTime - a.beginTime || compareIds(b.transactionId, a.transactionId),
};

export const lockTable: Table<LockRecord> = {
  path: '/api/v1/console/globalLock/query',
  page: pageOf(lockRecord),
  key: (row) => `${row.xid}\n${row.resourceId}\n${row.tableName}\n${row.pk}`,
  compare: (a, b) =>
    (b.gmtCreate ?? 0) - (a.gmtCreate ?? 0) ||
    compareIds(b.transactionId, a.transactionId) ||
    compareIds(a.branchId, b.branchId) ||
    compareIds(a.pk ?? '', b.pk ?? ''),
};
