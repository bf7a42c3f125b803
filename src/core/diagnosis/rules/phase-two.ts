// Causes that lie in reaching a branch's application, or in what it does when reached.
import { t } from '@vscode/l10n';
import { statusesOf } from '../../seata/attention.ts';
import { BRANCH_PAUSED, DELETING } from '../../seata/statuses.ts';
import type { Case, Sign } from '../evidence.ts';
import { finding, type Finding, type Remedy } from './finding.ts';
import { keepTheDecision, retry } from './remedies.ts';
import {
  branchIdsIn,
  branchesOf,
  hasGivenUp,
  isCommitting,
  isStuck,
  latestFailures,
  providerFacts,
  quoted,
} from './standing.ts';

const ASYNC_COMMITTING = 8;

function offline(one: Case, said: Sign | undefined): Finding {
  const isFinal = one.transaction?.status === ASYNC_COMMITTING;
  const waiting = branchesOf(one).filter(({ resourceId }) => !said || resourceId === said.resourceId);
  const start = {
    action: t`Start that application. If it is running, check that its JDBC URL or TCC name is unchanged and that it reaches every coordinator.`,
    effect: isFinal ? t`Only its undo log is deleted.` : t`The next retry finishes the branch.`,
  };
  const summary = isFinal
    ? t`It is committed: the data is final and nothing is locked. No application is connected to clear its undo log.`
    : t`No application is connected for a branch's resource, so the coordinator cannot finish it.`;
  return finding('resource-offline', one.xid, summary, {
    certain: said !== undefined,
    evidence: [
      quoted(said),
      ...waiting.map(({ resourceId = '', clientId = '' }) => t`${resourceId} was served by ${clientId}.`),
      ...providerFacts(one),
    ],
    remedies: [start, ...retry(one)],
    avoid: isFinal ? [] : [keepTheDecision(one)],
  });
}

/** Where to look for a kind of branch that TxLens cannot look into. */
function otherModes(one: Case): Remedy[] {
  const xa = {
    action: t`For an XA branch, run XA RECOVER (MySQL) or read pg_prepared_xacts (PostgreSQL), and read the application's log.`,
    effect: t`None. A prepared branch holds its row locks until phase two reaches it.`,
  };
  const saga = {
    action: t`For a Saga, read seata_state_machine_inst and seata_state_inst by the xid, and fix the step that fails.`,
    effect: t`None. A commit retry goes forward, and a rollback retry compensates.`,
  };
  const has = (mode: string) => branchesOf(one).some(({ branchType }) => branchType?.startsWith(mode));
  return [...(has('XA') ? [xa] : []), ...(has('SAGA') ? [saga] : [])];
}

function failing(one: Case, failures: Sign[]): Finding {
  const said = failures.findLast(({ kind }) => kind !== 'failed') ?? failures.at(-1)!;
  const ids = branchIdsIn(failures);
  const named = branchesOf(one).filter(
    ({ branchId, resourceId }) => ids.has(branchId) || resourceId === said.resourceId,
  );
  const branches = named.length > 0 ? named : branchesOf(one);
  const isTcc = branches.some(({ branchType }) => branchType === 'TCC');
  const summary = isTcc
    ? isCommitting(one)
      ? t`A TCC confirm method keeps failing. The commit decision is final, so cancel will never run.`
      : t`A TCC cancel method keeps failing.`
    : t`The application is reached, but its phase two keeps failing.`;
  const fix = {
    action: isTcc
      ? t`Fix what makes the method fail. It must be idempotent, and cancel must cope with a try that never ran.`
      : t`Fix what the application's log names. If a table was altered, restart the application, which caches its columns.`,
    effect: t`The next retry finishes the branch.`,
  };
  const described = branches.map(({ branchId, branchType = '', resourceId = '', applicationData = '' }) =>
    `${t`Branch ${branchId}: ${`${branchType} ${resourceId}`}`} ${branchType === 'AT' ? '' : applicationData.slice(0, 300)}`.trim(),
  );
  return finding('phase-two-failing', one.xid, summary, {
    evidence: [quoted(said), ...described.slice(0, 3)],
    remedies: [...otherModes(one), fix, ...retry(one)],
    avoid: [keepTheDecision(one)],
  });
}

function undecided(one: Case): Finding {
  const clean = one.undo.filter(({ verdict }) => verdict === 'clean' || verdict === 'settled');
  const summary = hasGivenUp(one)
    ? isCommitting(one)
      ? t`The coordinator has given up the commit, and the evidence does not say why.`
      : t`The coordinator has given up the rollback, and the evidence does not say why. A dirty row is the usual cause.`
    : t`Phase two does not get through. Either no application is connected for a branch, or the branch fails there.`;
  return finding('unknown', one.xid, summary, {
    evidence: [
      clean.length > 0 && !isCommitting(one) && t`Branches whose rows are clean: ${clean.length}.`,
      ...providerFacts(one),
    ],
    rows: one.undo.flatMap(({ rows }) => rows.filter(({ outcome }) => outcome === 'unknown')).slice(0, 3),
    remedies: otherModes(one),
    avoid: [keepTheDecision(one)],
  });
}

function paused(one: Case): Finding | undefined {
  const isWhole = statusesOf.paused.includes(one.transaction?.status ?? -1);
  const stopped = branchesOf(one).filter(({ status }) => status === BRANCH_PAUSED);
  if (!isWhole && stopped.length === 0) return undefined;
  const tool = isWhole ? 'startGlobalSession' : 'startBranchRetry';
  return finding('paused', one.xid, t`Someone paused its retries. Its locks stay until it is resumed.`, {
    evidence: stopped.map(({ branchId }) => t`Branch ${branchId} is paused.`),
    remedies: [
      {
        action: t`Ask who paused it and why, then resume it with ${tool}.`,
        forPerson: t`Ask who paused it and why, then resume it.`,
        effect: t`Phase two goes on.`,
        tool,
        ...(!isWhole && { branchIds: stopped.map(({ branchId }) => branchId) }),
      },
    ],
    avoid: [keepTheDecision(one)],
  });
}

/** `isExplained` says that a rule has already found what blocks the rollback. */
export function phaseTwoFindings(one: Case, isExplained: boolean): Finding[] {
  const failures = latestFailures(one);
  const said = failures.findLast(({ kind }) => kind === 'offline');
  if (one.lookup === 'failed') return said ? [{ ...offline(one, said), certain: false }] : [];
  const pause = paused(one);
  if (pause) return [pause];
  if (!isStuck(one)) return [];
  if (said) return [offline(one, said)];
  if (isExplained) return [];

  const { status } = one.transaction!;
  if (status === DELETING) {
    const summary = t`A delete was begun and did not finish, because a branch failed or its application was offline.`;
    const again = {
      action: t`Bring the application up, then repeat deleteGlobalSession.`,
      forPerson: t`Bring the application up, then delete the transaction again.`,
      effect: t`AT rows keep their new values, and TCC branches are cancelled.`,
      tool: 'deleteGlobalSession',
    };
    return [finding('phase-two-failing', one.xid, summary, { evidence: [quoted(failures.at(-1))], remedies: [again] })];
  }
  // Any connected application acknowledges such a commit at once, without touching its database.
  if (status === ASYNC_COMMITTING && failures.length === 0) return [offline(one, undefined)];

  const isClean = ({ branchId }: { branchId: string }) =>
    one.undo.some((found) => found.branchId === branchId && (found.verdict === 'clean' || found.verdict === 'settled'));
  const atBranches = branchesOf(one, 'AT');
  const wasDirty = failures.every(({ kind }) => kind !== 'threw') && atBranches.length > 0 && atBranches.every(isClean);
  if (hasGivenUp(one) && wasDirty && !isCommitting(one)) {
    const summary = t`The coordinator has given up, but no row is dirty now. A retry should finish the rollback.`;
    return [
      finding('retry-needed', one.xid, summary, {
        certain: false,
        evidence: [quoted(failures.at(-1))],
        remedies: retry(one),
        avoid: [keepTheDecision(one)],
      }),
    ];
  }
  // For an AT branch that is given up, the coordinator's line says only what the status does.
  const isInformative =
    failures.some(({ kind }) => kind === 'threw') ||
    (failures.length > 0 && (atBranches.every(isClean) || isCommitting(one)));
  return [isInformative ? failing(one, failures) : undecided(one)];
}
