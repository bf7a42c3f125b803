// A transaction that is running, finished or gone.
import { t } from '@vscode/l10n';
import { endingStatuses, hasOverstayed } from '../../seata/attention.ts';
import { RUNNING } from '../../seata/statuses.ts';
import type { Case } from '../evidence.ts';
import { finding, type Finding } from './finding.ts';
import { retry } from './remedies.ts';
import { branchesOf, hasGivenUp, isBetweenSteps, openRecords, quoted, signsOf } from './standing.ts';

const backlogRemedy = () => ({
  action: t`Check that a coordinator runs its clean-up: read its log and distributed_lock, and raise store.db.queryLimit if it cannot keep up.`,
  effect: t`None: only finished rows are removed.`,
});

const decide = () => ({
  action: t`Decide whether the branch's change should stand, and undo it by hand if not.`,
  effect: t`Seata will never roll it back.`,
});

function orphan(one: Case): Finding {
  const open = openRecords(one);
  const free = {
    action: t`Free each lock with deleteGlobalLock. Before Seata 2.4, that is deleting the xid's rows from lock_table.`,
    forPerson: t`Free its locks.`,
    effect: t`The rows keep their values and can be locked again.`,
    tool: 'deleteGlobalLock',
  };
  return finding(
    'orphan-lock',
    one.xid,
    t`Locks are held for a transaction that the coordinator no longer has. Nothing will ever release them.`,
    {
      evidence: [
        t`A lookup of the xid succeeded and found nothing.`,
        ...open.map(({ branchId, database }) => t`Branch ${branchId} still has an undo record in ${database}.`),
      ],
      rows: open.flatMap(({ rows }) => rows).slice(0, 3),
      remedies: [decide(), free],
      avoid: [t`Do not delete the undo record before the rows are settled: it is the only copy of their old values.`],
    },
  );
}

function timedOut(one: Case): Finding[] {
  const [timeout] = signsOf(one, 'timeout');
  const late = signsOf(one, 'refused', 'first-phase-failed').filter(
    ({ kind }) => kind === 'refused' || signsOf(one, 'marker').length + one.undo.length > 0,
  );
  const byStatus = [6, 13].includes(one.transaction?.status ?? -1);
  if (!timeout && !byStatus && late.length === 0) return [];
  const summary =
    timeout || byStatus
      ? t`It ran past its timeout and was rolled back. Whatever came later was refused.`
      : t`A branch came after the transaction had ended, and was refused. The transaction or a remote call in it timed out.`;
  const hasMarker = one.undo.some(({ verdict }) => verdict === 'marker');
  return [
    finding('timed-out', one.xid, summary, {
      certain: Boolean(timeout) || byStatus,
      evidence: [
        quoted(timeout),
        quoted(late.at(-1)),
        hasMarker && t`A marker (log_status=1) in undo_log blocks a late first phase. It is no failure.`,
      ],
      remedies: [
        {
          action: t`Raise timeoutMills, or speed up the slow step. Then repeat the business request.`,
          effect: t`None.`,
        },
      ],
    }),
  ];
}

function gone(one: Case): Finding[] {
  if (one.lockCount > 0) return [orphan(one)];
  const ended = signsOf(one, 'committed', 'rolled-back').at(-1);
  const open = openRecords(one);
  const left = open.map(({ branchId, database }) => t`Branch ${branchId} still has an undo record in ${database}.`);
  if (open.length > 0 && ended?.kind === 'committed') {
    return [
      finding(
        'healthy',
        one.xid,
        t`It committed. Its application has yet to delete an undo record, which is harmless.`,
        { evidence: [quoted(ended), ...left] },
      ),
    ];
  }
  if (open.length > 0) {
    const details = {
      evidence: [quoted(ended), ...left],
      rows: open.flatMap(({ rows }) => rows).slice(0, 3),
      remedies: [decide()],
    };
    return [
      ended
        ? finding(
            'undo-skipped',
            one.xid,
            t`The rollback ended without undoing a branch, which someone had stopped or removed.`,
            details,
          )
        : finding(
            'unknown',
            one.xid,
            t`The coordinator no longer has it, and a branch was never undone. It committed, or someone removed it.`,
            details,
          ),
    ];
  }
  const late = timedOut(one);
  if (late.length > 0) return late;
  if (!ended) {
    const summary = t`The coordinator does not have it, and nothing shows how it ended. It may have finished, or belong to another environment.`;
    return [finding('unknown', one.xid, summary)];
  }
  const summary =
    ended.kind === 'committed' ? t`It committed, and holds no lock.` : t`It was rolled back, and holds no lock.`;
  return [finding('healthy', one.xid, summary, { evidence: [quoted(ended)] })];
}

function running(one: Case): Finding {
  if (one.transaction!.attention) {
    const check = {
      action: t`Check that a coordinator is running, that its clock is right, and its log for why timeouts are not checked.`,
      effect: t`It is then rolled back.`,
    };
    return finding(
      'coordinator-stalled',
      one.xid,
      t`It is past its timeout, and no coordinator has begun to roll it back.`,
      { remedies: [check] },
    );
  }
  return finding('healthy', one.xid, t`It is running and within its timeout.`, {
    avoid: [t`Do not repair it or free its locks while it runs.`],
  });
}

function finished(one: Case): Finding[] {
  const { status, ageSeconds, timeoutMs } = one.transaction!;
  if (hasGivenUp(one)) {
    return [
      finding('retry-needed', one.xid, t`The coordinator has given up, and no branch is left. A retry ends it.`, {
        remedies: retry(one),
      }),
    ];
  }
  if (one.lockCount > 0)
    return [
      finding(
        'unknown',
        one.xid,
        t`No branch is left, yet it holds locks. They go when the coordinator removes it; ask again in three minutes.`,
      ),
    ];
  const leftover = !endingStatuses.includes(status)
    ? finding('residue', one.xid, t`No branch is left. The coordinator ends it on its next round.`)
    : hasOverstayed(ageSeconds * 1000, timeoutMs)
      ? finding(
          'backlog',
          one.xid,
          t`It is finished and holds nothing, but the coordinator is late in removing its row. healthCheck counts such rows.`,
          { remedies: [backlogRemedy()] },
        )
      : finding(
          'residue',
          one.xid,
          t`It is finished and holds nothing. The db store keeps such a row for about 130 s. This is normal.`,
        );
  return [...timedOut(one), leftover];
}

export function endingFindings(one: Case): Finding[] {
  if (one.lookup === 'failed')
    return [finding('unknown', one.xid, t`The coordinator could not be asked about it, so its status is not known.`)];
  if (!one.transaction) return gone(one);
  if (one.transaction.status === RUNNING) return [running(one)];
  if (isBetweenSteps(one)) return [finding('healthy', one.xid, t`Its phase two is under way.`)];
  return branchesOf(one).length === 0 ? finished(one) : [];
}
