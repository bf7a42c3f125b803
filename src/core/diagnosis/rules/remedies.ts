// Steps that several causes share.
import { t } from '@vscode/l10n';
import { retryStatusOf } from '../../seata/statuses.ts';
import type { Case, Sign } from '../evidence.ts';
import type { Remedy } from './finding.ts';
import { branchIdsIn, hasGivenUp, isCommitting } from './standing.ts';

/** Nothing where the coordinator retries by itself. */
export function retry(one: Case): Remedy[] {
  if (!hasGivenUp(one)) return [];
  const { status } = one.transaction!;
  return [
    {
      action: t`Retry with changeGlobalStatus. Before Seata 2.4, that is setting its status in global_table from ${status} to ${retryStatusOf(status)}.`,
      forPerson: t`Retry the transaction.`,
      effect: isCommitting(one)
        ? t`The remaining branches commit.`
        : t`The remaining branches roll back and the locks go.`,
      tool: 'changeGlobalStatus',
    },
  ];
}

/** The three steps that analyzeUndoLog writes. */
export function letThrough(one: Case, firstEffect: string, { keepsChange = false } = {}): Remedy[] {
  const tool = 'analyzeUndoLog';
  const first = {
    action: t`Have the user run step 1 of the SQL from analyzeUndoLog.`,
    forPerson: t`Run step 1 of the SQL yourself.`,
    effect: firstEffect,
    tool,
  };
  const last = keepsChange
    ? { action: t`Once it has rolled back, run steps 2 and 3.`, effect: t`The outside change is applied again.` }
    : { action: t`Once it has rolled back, run step 3.`, effect: t`It only checks.` };
  return [first, ...retry(one), { ...last, tool }];
}

export const settleAndDrop = (one: Case, faulty: Pick<Sign, 'branchId'>[]): Remedy => ({
  action: hasGivenUp(one)
    ? t`Or settle the rows by hand, remove the branch with deleteBranchSession, and retry.`
    : t`Or settle the rows by hand and remove the branch with deleteBranchSession.`,
  forPerson: hasGivenUp(one)
    ? t`Or settle the rows by hand, delete the branch, and retry.`
    : t`Or settle the rows by hand and delete the branch.`,
  effect: t`Seata never restores that branch's rows.`,
  tool: 'deleteBranchSession',
  branchIds: [...branchIdsIn(faulty)].filter((id) => id !== undefined),
});

export const notJustTheLock = () => t`Do not just free the lock or delete the transaction: that restores nothing.`;

export const keepTheDecision = (one: Case) =>
  isCommitting(one)
    ? t`Never roll it back or delete it: a commit decision is final, and a delete cancels TCC branches.`
    : t`Do not delete the transaction: its branches would never be undone.`;
