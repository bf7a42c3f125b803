import type { Case } from '../diagnosis/evidence.ts';
import type { Finding } from '../diagnosis/rules/finding.ts';
import type { ClusterChoice } from '../seata/seata.ts';
import { BRANCH_PAUSED } from '../seata/statuses.ts';
import { withoutCredentials } from '../text/redact.ts';
import { type ActionName } from './actions.ts';

/** A repair as it was asked for. */
export interface Request {
  name: ActionName;
  ids: string[];
  force: boolean;
  branchId?: string | undefined;
  tableName?: string | undefined;
  pk?: string | undefined;
  resourceId?: string | undefined;
  choice?: ClusterChoice | undefined;
}

/** One transaction of a request, as it was read. */
export interface Subject {
  found: Case;
  findings: Finding[];
}

/** The locks that a request names, or that the branch or transaction it names holds. */
export function locksOf(
  { branchId, tableName, pk, resourceId }: Request,
  { locks }: Pick<Case, 'locks'>,
): Case['locks'] {
  return locks.filter(
    (lock) =>
      (!branchId || lock.branchId === branchId) &&
      (!tableName || lock.tableName?.toLowerCase() === tableName.toLowerCase()) &&
      (!pk || lock.pk === pk) &&
      (!resourceId || withoutCredentials(lock.resourceId ?? '') === withoutCredentials(resourceId)),
  );
}

export const branchesOf = ({ branchId }: Request, { transaction }: Pick<Case, 'transaction'>) =>
  transaction?.branches.filter((branch) => !branchId || branch.branchId === branchId) ?? [];

/** The coordinator moves between these by itself while it retries, and each pair takes the same repairs. */
const sameStanding = new Map([
  [2, 3],
  [4, 5],
  [6, 7],
]);

/** What an approval rests on at the coordinator. Ages, retries and log lines are not part of it. */
export function standingOf({ lookup, transaction, locks }: Pick<Case, 'lookup' | 'transaction' | 'locks'>): string {
  const status = transaction && (sameStanding.get(transaction.status) ?? transaction.status);
  const branches = transaction?.branches.map(({ branchId, status: own }) => [branchId, own === BRANCH_PAUSED]);
  return JSON.stringify([
    lookup,
    status,
    branches,
    locks.map(({ resourceId, tableName, pk }) => [resourceId, tableName, pk].join()).sort(),
  ]);
}
