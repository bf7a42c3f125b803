// From evidence to findings. It does no I/O and reads no clock, so saved evidence gives the same verdict later.
import { t } from '@vscode/l10n';
import type { Case, Evidence, Gap } from './evidence.ts';
import { endingFindings } from './rules/ending.ts';
import { causes, finding, harmless, type Finding } from './rules/finding.ts';
import { lockFindings } from './rules/locks.ts';
import { markerFindings } from './rules/markers.ts';
import { phaseTwoFindings } from './rules/phase-two.ts';
import { undoFindings } from './rules/undo.ts';

const LOCKS_SHOWN = 5;

const bySeriousness = (a: Finding, b: Finding) => causes.indexOf(a.cause) - causes.indexOf(b.cause);

/** Never empty. */
export function findingsOf(one: Case): Finding[] {
  const blockers = undoFindings(one);
  const troubles = [...blockers, ...markerFindings(one), ...phaseTwoFindings(one, blockers.length > 0)];
  // "Finished and normal" or "no telling how it ended" would contradict a trouble that was found.
  const endings = endingFindings(one).filter(
    ({ cause }) => troubles.length === 0 || !['healthy', 'residue', 'backlog', 'unknown'].includes(cause),
  );
  const findings = [...troubles, ...endings].sort(bySeriousness);
  const [first] = findings;
  if (first && first.cause !== 'timed-out' && harmless.has(first.cause) && one.gaps.some(({ failed }) => failed)) {
    const summary = t`What could be read shows nothing wrong, but not everything could be read.`;
    return [finding('unknown', one.xid, summary, { evidence: [first.summary, ...first.evidence], avoid: first.avoid })];
  }
  return findings;
}

function summarize({ xid, cluster, lookup, transaction, lockCount, locks, providers }: Case) {
  const { status, statusName, applicationId, transactionName, beginTime, ageSeconds, timeoutMs, branches } =
    transaction ?? {};
  return {
    xid,
    cluster,
    lookup,
    status,
    statusName,
    applicationId,
    transactionName,
    beginTime,
    ageSeconds,
    timeoutMs,
    branches: branches?.map(({ branchId, branchType, resourceId }) => ({ branchId, branchType, resourceId })) ?? [],
    lockCount,
    locks: locks.slice(0, LOCKS_SHOWN).map(({ tableName, pk }) => ({ tableName, pk })),
    providers,
  };
}

export const distinctGaps = (gaps: Gap[]) =>
  [...new Map(gaps.map((gap) => [gap.what, gap])).values()].sort((a, b) => Number(b.failed) - Number(a.failed));

export type Diagnosis = ReturnType<typeof diagnose>;

export function diagnose({ cases, contests, gaps, collectedAt }: Evidence) {
  const waits = lockFindings(contests, cases);
  const waiters = new Set(contests.map(({ waiter }) => waiter?.xid));
  // A lock wait is the whole story of a holder that is only running, and of a waiter that has merely ended.
  const isTold = ({ xid, cause, evidence }: Finding) =>
    waits.length > 0 &&
    (waits.some((wait) => wait.xid === xid) || waiters.has(xid)) &&
    (cause === 'healthy' ||
      cause === 'residue' ||
      (cause === 'unknown' &&
        waiters.has(xid) &&
        evidence.length === 0 &&
        !cases.find((one) => one.xid === xid)?.transaction));
  const own = cases.flatMap(findingsOf).filter((found) => !isTold(found));
  return {
    findings: [...own, ...waits].sort(bySeriousness),
    transactions: cases.map(summarize),
    notChecked: distinctGaps([...gaps, ...cases.flatMap((one) => one.gaps)]),
    collectedAt,
  };
}
