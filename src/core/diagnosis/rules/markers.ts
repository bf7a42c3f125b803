// A rollback that finds no undo record reports success and leaves a marker. Either there was nothing to undo, or the
// record was lost.
import { t } from '@vscode/l10n';
import { sentences } from '../../text/sentences.ts';
import type { Case } from '../evidence.ts';
import { finding, type Finding } from './finding.ts';
import { branchIdsIn, branchesWithoutRecord, isRollingBack, isStuck, quoted, signsOf } from './standing.ts';

const settle = () => [
  {
    action: t`Check those rows against the business, and undo the change by hand if it is there.`,
    effect: t`Nothing else can restore them.`,
  },
  {
    action: t`Find what deletes from undo_log, such as a clean-up job.`,
    effect: t`None; it keeps this from recurring.`,
  },
];

function rowsOfBranch(one: Case, branchId: string): string {
  const registered = signsOf(one, 'registered').find((sign) => sign.branchId === branchId);
  const locks = one.locks.filter((lock) => lock.branchId === branchId).map(({ tableName, pk }) => `${tableName}:${pk}`);
  const rows = registered?.lockKeys ?? locks.join(' ');
  return rows && t`Its rows: ${rows}`;
}

function lostBeforeRollback(one: Case): Finding[] {
  const lost = branchesWithoutRecord(one);
  if (lost.length === 0 || !isRollingBack(one) || !isStuck(one)) return [];
  const summary = t`A branch has no undo record, so its rollback will restore nothing. The record was deleted, the branch never committed, or its application undid it and died before answering.`;
  const evidence = lost.map(({ branchId }) =>
    sentences(t`Branch ${branchId} has no undo record.`, rowsOfBranch(one, branchId)),
  );
  return [finding('undo-missing', one.xid, summary, { certain: false, evidence, remedies: settle() })];
}

export function markerFindings(one: Case): Finding[] {
  const markers = new Set([
    ...one.undo.filter(({ verdict }) => verdict === 'marker').map(({ branchId }) => branchId),
    ...signsOf(one, 'marker').map(({ branchId }) => branchId!),
  ]);
  const neverCommitted = branchIdsIn(signsOf(one, 'first-phase-failed'));
  const unexplained = [...markers.difference(neverCommitted)];
  if (unexplained.length === 0) return lostBeforeRollback(one);

  const evidence = unexplained.map((branchId) =>
    sentences(t`Branch ${branchId} left a marker (log_status=1).`, rowsOfBranch(one, branchId)),
  );
  const [timeout] = signsOf(one, 'timeout');
  const logCoversIt = one.logsAreWhole && signsOf(one, 'registered', 'rolled-back').length > 0;
  // A timeout can overtake a branch that is stalled or dead, and such a branch reports nothing.
  if (logCoversIt && !timeout) {
    const summary = t`The rollback found no undo record and reported success, so the branch's change was probably never undone.`;
    const silent = t`The log has no failed first phase, which a late branch would have reported.`;
    const avoid = [t`Do not take the status Rollbacked as proof that the data is right.`];
    return [
      finding('undo-missing', one.xid, summary, { evidence: [...evidence, silent], remedies: settle(), avoid }),
      ...lostBeforeRollback(one),
    ];
  }
  const summary = t`The rollback left a marker, which is no failure by itself: it blocks a late first phase. But a lost undo record leaves the same, and only logs or the data can tell.`;
  return [
    finding('unknown', one.xid, summary, { evidence: [...evidence, quoted(timeout)], remedies: settle().slice(0, 1) }),
    ...lostBeforeRollback(one),
  ];
}
