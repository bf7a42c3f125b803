// What a repair really did, from the state that is read back.
import { t } from '@vscode/l10n';
import type { Standing } from '../diagnosis/collect/coordinator.ts';
import type { Case } from '../diagnosis/evidence.ts';
import { branchIdsIn, openRecords } from '../diagnosis/rules/standing.ts';
import { statusesOf } from '../seata/attention.ts';
import { BRANCH_PAUSED, DELETING, directionOf } from '../seata/statuses.ts';
import { actions } from './actions.ts';
import type { Delivery } from './delivery.ts';
import type { Target } from './plan.ts';
import { branchesOf, locksOf, type Request } from './request.ts';

export type Outcome = 'done' | 'retrying' | 'failed' | 'unknown' | 'not-sent';

export interface Verdict {
  outcome: Outcome;
  summary: string;
  /** False while waiting could still change it. */
  isSettled: boolean;
}

const settled = (outcome: Outcome, summary: string): Verdict => ({ outcome, summary, isSettled: true });

/** Gives the words for a goal that is reached. */
function reached(request: Request, { found: before }: Target, now: Standing): string | undefined {
  const { kind, target } = actions[request.name];
  const { transaction, lockCount, locksAreWhole } = now;
  const [branch] = branchesOf(request, now);
  const isFree = lockCount === 0 && locksAreWhole;
  if (target === 'lock')
    return locksAreWhole && locksOf(request, now).length === 0 ? t`The locks are free.` : undefined;
  if (target === 'branch') {
    const kept = locksOf(request, now).length;
    if (kind === 'delete' && !branch)
      return kept > 0 ? t`The branch is removed. Locks that it still holds: ${kept}.` : t`The branch is removed.`;
    if (kind === 'resume') return branch?.status === BRANCH_PAUSED ? undefined : t`The branch is no longer paused.`;
    if (kind !== 'pause' || (branch && branch.status !== BRANCH_PAUSED)) return undefined;
    return directionOf(before.transaction?.status) === 'rollback'
      ? t`The rollback leaves this branch out, and never undoes it.`
      : t`The branch is paused.`;
  }
  if (kind === 'pause')
    return statusesOf.paused.includes(transaction?.status ?? -1) ? t`Its retries are paused.` : undefined;
  if (kind === 'delete') return !transaction && isFree ? t`The transaction is removed, and holds no lock.` : undefined;
  if (branch || !isFree) return undefined;
  return directionOf(before.transaction?.status) === 'commit'
    ? t`The commit finished.`
    : t`The rollback finished, and the locks are free.`;
}

export function judge(request: Request, target: Target, { answer }: Delivery, now: Standing): Verdict {
  const open = (outcome: Outcome, summary: string) => ({ outcome, summary, isSettled: false });
  if (now.lookup === 'failed')
    return open('unknown', t`It was sent, and the state could not be read back. Look before you repeat it.`);
  const done = reached(request, target, now);
  if (done) return settled('done', done);
  if (answer === 'logged-out') return settled('failed', t`The login had expired, so it was refused. Call again.`);
  if (answer === 'unheard')
    return open(
      'unknown',
      t`No answer came, and it has not taken effect so far. It still may: look before you repeat it.`,
    );

  const { kind, target: level } = actions[request.name];
  const { transaction } = now;
  if (!now.locksAreWhole && (level === 'lock' || !transaction))
    return open('unknown', t`It was sent, and the state could not be read back. Look before you repeat it.`);
  const isRetry = level === 'transaction' && (kind === 'retry' || kind === 'resume');
  if (isRetry && transaction && transaction.attention !== 'failed' && transaction.attention !== 'paused') {
    return {
      outcome: 'retrying',
      summary: t`It has not finished. The coordinator goes on retrying.`,
      isSettled: answer === 'rejected',
    };
  }
  if (!transaction && level !== 'lock') {
    return now.lockCount > 0
      ? open('failed', t`The transaction is gone, but it still holds locks.`)
      : settled('unknown', t`The transaction ended by itself in the meantime.`);
  }
  if (transaction?.status === DELETING)
    return settled(
      'failed',
      t`The delete stopped halfway, at Deleting. Repeat it once every application is up, or use force: true.`,
    );
  if (isRetry) return settled('failed', t`It failed again.`);
  return answer === 'rejected'
    ? settled('failed', t`It was not carried out.`)
    : open('failed', t`The server reported success, but nothing changed.`);
}

/** A coordinator that gives up on a retry timeout may drop the transaction, which looks like success from its side. */
export function wasLeftUndone(request: Request, { found: before }: Target, after: Case): boolean {
  const isRollback =
    actions[request.name].target === 'transaction' && directionOf(before.transaction?.status) === 'rollback';
  if (!isRollback || !['retry', 'resume'].includes(actions[request.name].kind)) return false;
  const asked = branchIdsIn(before.transaction!.branches);
  return openRecords(after).some(({ branchId }) => asked.has(branchId));
}
