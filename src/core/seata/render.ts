// How transactions and locks read in a reply.
import { asData } from '../text/data.ts';
import { layOut, table, type Columns } from '../text/table.ts';
import { duration, wallClock } from '../text/time.ts';
import type { Lock } from './locks.ts';
import { showStatus } from './statuses.ts';
import type { Branch, Transaction } from './transaction.ts';

const transactionColumns: Columns<Transaction> = {
  xid: (row) => row.xid,
  status: showStatus,
  attention: (row) => row.attention,
  application: (row) => row.applicationId,
  name: (row) => row.transactionName,
  vGroup: (row) => row.vGroup,
  began: (row) => wallClock(row.beginTime),
  age: (row) => duration(row.ageSeconds),
  timeout: (row) => `${row.timeoutMs / 1000}s`,
  branches: (row) => row.branches?.length,
};

const branchColumns: Columns<Branch> = {
  branchId: (row) => row.branchId,
  type: (row) => row.branchType,
  status: showStatus,
  resource: (row) => row.resourceId,
  client: (row) => row.clientId,
  // An AT branch's data is only Seata's own flags. A TCC branch's holds the business keys.
  data: (row) => (row.branchType === 'AT' ? undefined : row.applicationData),
};

const indent = (line: string) => `  ${line}`;

/** Each transaction's branches are indented below it. */
export function showTransactions(transactions: Transaction[]): string {
  const allBranches = transactions.flatMap((row) => row.branches ?? []);
  if (allBranches.length === 0) return table(transactions, transactionColumns);
  const outer = layOut(transactions, transactionColumns);
  const inner = layOut(allBranches, branchColumns);
  const lines = transactions.flatMap((row, index) => [
    outer.lines[index],
    ...inner.lines.splice(0, row.branches?.length ?? 0).map(indent),
  ]);
  return asData([...outer.head, ...inner.head.map(indent), ...lines].join('\n'));
}

export function showLocks(locks: Lock[]): string {
  return table(locks, {
    pk: (row) => row.pk,
    table: (row) => row.tableName,
    xid: (row) => row.xid,
    branchId: (row) => row.branchId,
    resource: (row) => row.resourceId,
    since: (row) => row.lockedAt && wallClock(row.lockedAt),
  });
}
