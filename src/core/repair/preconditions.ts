// What no way of sending could make right: a target that is not there, a status that does not fit, a repair that cannot help.
import { t } from '@vscode/l10n';
import type { Cause } from '../diagnosis/rules/finding.ts';
import { Problem } from '../problem.ts';
import { endingStatuses } from '../seata/attention.ts';
import { showStatus } from '../seata/statuses.ts';
import { actionNames, actions, apiTakes, branchTakes, storeTakes } from './actions.ts';
import { branchesOf, locksOf, type Request, type Subject } from './request.ts';

export const refusal = (cause: string, next: string, detail?: string) =>
  new Problem('refused', t`${cause} Nothing was sent.`, next, detail);

/** A retry meets these again, whatever else has changed. */
const blocksRetry = new Set<Cause>(['dirty-write', 'false-dirty', 'rollback-order']);

function checkStatus(request: Request, { found }: Subject): void {
  const { name, force } = request;
  const transaction = found.transaction!;
  const { status, branches } = transaction;
  if (endingStatuses.includes(status) && branches.length === 0 && actions[name].kind !== 'delete') {
    throw refusal(t`The transaction has finished, and only its row is left.`, t`It needs no repair.`);
  }
  if (apiTakes(name, status, force) || (name === 'changeGlobalStatus' && storeTakes(name, status))) return;
  const fitting = actionNames.filter(
    (other) =>
      actions[other].target === 'transaction' &&
      actions[other].kind !== 'delete' &&
      (apiTakes(other, status, false) || storeTakes(other, status)),
  );
  const next =
    actions[name].kind === 'delete'
      ? t`Only force: true deletes at this status. It frees the locks and undoes nothing. Diagnose it first.`
      : fitting.length > 0
        ? t`At this status, these apply: ${fitting.join(', ')}.`
        : t`Call diagnoseTransaction for what would help.`;
  throw refusal(t`Seata does not take ${name} at the status ${showStatus(transaction)}.`, next);
}

function checkBranch(request: Request, { found }: Subject): void {
  const [branch] = branchesOf(request, found);
  if (!branch) {
    const known = found.transaction!.branches.map(({ branchId }) => branchId);
    const next = known.length > 0 ? t`Choose from: ${known.slice(0, 20).join(', ')}.` : t`It needs no repair.`;
    throw refusal(t`The transaction has no branch ${request.branchId!}. One that is finished is removed.`, next);
  }
  if (branchTakes(request.name, branch)) return;
  if (branch.branchType === 'SAGA')
    throw refusal(t`Seata cannot change one branch of a Saga.`, t`Repair the whole transaction.`);
  const cause =
    request.name === 'startBranchRetry'
      ? t`The branch is not paused.`
      : t`The branch is paused already, or past pausing.`;
  throw refusal(cause, t`Call diagnoseTransaction for what would help.`);
}

function checkUse({ name, force }: Request, { found, findings }: Subject): void {
  const { kind, target } = actions[name];
  const blocker = findings.find(({ cause, certain }) => certain && blocksRetry.has(cause));
  if (kind === 'retry' && blocker && !force) {
    const next = t`Mend the row first, with the SQL from analyzeUndoLog. force: true retries all the same.`;
    throw refusal(t`The retry would fail again (${blocker.cause}). ${blocker.summary}`, next);
  }
  // While the coordinator is retrying, its log is current.
  const isOffline =
    findings.some(({ cause, certain }) => certain && cause === 'resource-offline') &&
    [3, 5, 6, 7].includes(found.transaction!.status);
  if (kind === 'delete' && target === 'transaction' && isOffline && !force) {
    const next = t`Start the application, which lets it finish. If that is gone for good, use force: true.`;
    throw refusal(t`A delete needs the branch's application, which is offline. It would stick at Deleting.`, next);
  }
}

/** Throws the reason why this transaction is not to be repaired so. */
export function checkPreconditions(request: Request, subject: Subject): void {
  const { found } = subject;
  const { target, kind } = actions[request.name];
  if (found.lookup === 'failed' || (kind === 'delete' && target === 'lock' && !found.locksAreWhole)) {
    const [gap] = found.gaps.filter(({ failed }) => failed);
    throw refusal(t`The transaction's state could not be read.`, gap?.mend ?? t`Call again.`, gap?.what);
  }
  if (target === 'lock') {
    if (locksOf(request, found).length > 0) return;
    throw refusal(t`The transaction holds no such lock.`, t`List its locks with queryGlobalLock.`);
  }
  if (!found.transaction) {
    const next =
      found.lockCount > 0
        ? t`Its locks are orphans: free them with deleteGlobalLock.`
        : t`Check the xid and the environment.`;
    throw refusal(t`The coordinator does not have this transaction.`, next);
  }
  if (target === 'branch') checkBranch(request, subject);
  checkStatus(request, subject);
  checkUse(request, subject);
}
