import { isoTime } from '../text/time.ts';
import { attentionOf } from './attention.ts';
import { changedAfter, compareIds, type TransactionRecord } from './records.ts';
import { branchStatusName, globalStatusName } from './statuses.ts';

export type Transaction = ReturnType<typeof toTransaction>;
export type Branch = NonNullable<Transaction['branches']>[number];

function toBranches(record: TransactionRecord) {
  // The server keeps them in a set. Their ids give the order of registration.
  const branches = record.branchSessionVOs?.toSorted((a, b) => compareIds(a.branchId, b.branchId));
  return branches?.map((branch) => ({
    branchId: branch.branchId,
    branchType: branch.branchType ?? undefined,
    status: branch.status,
    statusName: branchStatusName(branch.status),
    resourceId: branch.resourceId ?? undefined,
    clientId: branch.clientId ?? undefined,
    applicationData: branch.applicationData ?? undefined,
  }));
}

/** A transaction as every face shows it. `branches` is undefined where they were not asked for or could not be read. */
export function toTransaction(record: TransactionRecord, view: { zone: string; now: number; withBranch: boolean }) {
  const ageMs = Math.max(0, view.now - record.beginTime);
  return {
    xid: record.xid,
    transactionId: record.transactionId,
    status: record.status,
    statusName: globalStatusName(record.status),
    attention: attentionOf(record.status, ageMs, record.timeout),
    applicationId: record.applicationId ?? undefined,
    transactionName: record.transactionName ?? undefined,
    vGroup: record.transactionServiceGroup ?? undefined,
    beginTime: isoTime(record.beginTime, view.zone),
    changedAfterSeconds: changedAfter(record.beginTime, record),
    ageSeconds: Math.floor(ageMs / 1000),
    timeoutMs: record.timeout,
    applicationData: record.applicationData ?? undefined,
    branches: view.withBranch ? toBranches(record) : undefined,
  };
}
