// What the transaction page says, in words. The page and its Markdown are two drawings of this.
import { t } from '@vscode/l10n';
import type { BranchUndo, Case, Evidence } from '../../core/diagnosis/evidence.ts';
import { compareLines } from '../../core/diagnosis/render.ts';
import type { Finding } from '../../core/diagnosis/rules/finding.ts';
import { quoted } from '../../core/diagnosis/rules/standing.ts';
import type { Inspection } from '../../core/operations/inspect-transaction.ts';
import { shortResource } from '../../core/seata/resource.ts';
import { sentences } from '../../core/text/sentences.ts';
import { duration } from '../../core/text/time.ts';
import { statusLabel, timelineOf } from './timeline.ts';
import { causeLabel, differenceLabel, signLabel, verdictLabel } from './words.ts';

const MAX_ROWS = 20;
const MAX_LOCKS = 20;
const MAX_LOG_LINES = 30;
/** A row with no more columns than this is shown whole. */
const FEW_COLUMNS = 6;

const showTime = (iso: string) =>
  iso
    .replace('T', ' ')
    .replace(/\.\d+/, '')
    .replace(/[+-]\d\d:\d\d$/, ' $&');
const leftOut = (count: number) => (count > 0 ? t`${count} more are not shown.` : undefined);

function verdictOf(found: Finding, { cases }: Evidence) {
  const { cause, certain, xid, summary, evidence, remedies, avoid } = found;
  const { text, tone } = causeLabel(cause);
  const inLogSection = new Set(cases.flatMap(({ signs }) => signs.map(quoted)));
  return {
    title: certain || cause === 'unknown' ? text : t`${text} (likely)`,
    tone,
    xid,
    about: cases.length > 1 ? xid : undefined,
    summary,
    evidence: evidence.filter((line) => !inLogSection.has(line)),
    remedies: remedies.map(({ action, forPerson = action, effect, tool }) => ({ action: forPerson, effect, tool })),
    avoid,
  };
}

function comparisonOf({ database, branchId, verdict, rows, rowCount, problem }: BranchUndo) {
  const shown = rows.slice(0, MAX_ROWS).flatMap((row) => {
    const all = compareLines([row], { all: true });
    const matters = (line: (typeof all)[number]) =>
      line.differs || line.before !== line.after || line.after !== line.live;
    const lines = all.length > FEW_COLUMNS && all.some(matters) ? all.filter(matters) : all;
    return lines.map(({ differs, ...line }) => ({
      ...line,
      isWritten: line.before !== line.after,
      difference: differs ? differenceLabel(differs) : undefined,
    }));
  });
  return {
    title: t`Branch ${branchId} in ${database}`,
    verdict: verdictLabel(verdict),
    lines: shown,
    note: problem ? sentences(problem.cause, problem.next) : leftOut(rowCount - Math.min(rows.length, MAX_ROWS)),
  };
}

function transactionOf(one: Case, { collectedAt }: Evidence) {
  const { xid, transaction, cluster, undo } = one;
  // The timeline says all that a registration's line does.
  const signs = one.signs.filter(({ kind }) => kind !== 'registered');
  const facts: [string, string | undefined][] = [
    ['xid', xid],
    [t`Application`, transaction?.applicationId],
    [t`Began`, transaction && showTime(transaction.beginTime)],
    [t`Age`, transaction && duration(transaction.ageSeconds)],
    [t`Timeout`, transaction && `${transaction.timeoutMs / 1000}s`],
    [t`Cluster`, cluster],
  ];
  const comparisons = undo.map(comparisonOf);
  const isCalm = ({ verdict }: (typeof comparisons)[number]) => Number(verdict.tone === 'good');
  const timeline = timelineOf(one, collectedAt);
  return {
    xid,
    name: transaction?.transactionName ?? t`Transaction`,
    status: statusLabel(one),
    facts: facts.filter((fact): fact is [string, string] => Boolean(fact[1])),
    timeline: { ...timeline, note: leftOut(timeline.lanesLeftOut) },
    comparisons: comparisons.sort((a, b) => isCalm(a) - isCalm(b)).slice(0, MAX_ROWS),
    comparisonsNote: leftOut(comparisons.length - MAX_ROWS),
    log: signs.slice(-MAX_LOG_LINES).map(({ kind, source, quote, lockKeys = quote, line = quote }) => ({
      label: signLabel(kind),
      source,
      // The telling words of a stack trace are far below its first line.
      line: line.includes(lockKeys) ? line : `${line}\n${quote}`,
    })),
    logNote: leftOut(signs.length - MAX_LOG_LINES),
  };
}

/** Each locked row with its holder and who was refused it. Those that someone wanted come first. */
function locksOf({ cases, contests }: Evidence) {
  const nameOf = (xid: string) => cases.find((one) => one.xid === xid)?.transaction?.transactionName;
  const party = (xid: string | undefined) => ({ xid, name: xid ? nameOf(xid) : t`A request` });
  const rows = new Map<string, { row: string; database?: string; holder?: string; waiters: Set<string | undefined> }>();
  function rowAt(holder: string | undefined, row: string, database?: string) {
    const key = `${holder} ${row}`;
    if (!rows.has(key)) rows.set(key, { row, database, holder, waiters: new Set() });
    return rows.get(key)!;
  }
  for (const { xid, locks, signs } of cases) {
    for (const { tableName, pk, resourceId } of locks) rowAt(xid, `${tableName}:${pk}`, shortResource(resourceId));
    for (const { kind, lockKeys, waiter } of signs)
      if (kind === 'blocks') rows.get(`${xid} ${lockKeys}`)?.waiters.add(waiter);
  }
  for (const { table, pk, waiter, holders } of contests) {
    for (const held of holders.length > 0 ? holders : [{ xid: undefined, tableName: table, pk }]) {
      const { waiters } = rowAt(held.xid, [held.tableName ?? table, held.pk].filter(Boolean).join(':'));
      if (waiter) waiters.add(waiter.xid);
    }
  }
  const all = [...rows.values()].sort((a, b) => b.waiters.size - a.waiters.size);
  const unread = cases.reduce((sum, { lockCount, locks }) => sum + lockCount - locks.length, 0);
  return {
    rows: all.slice(0, MAX_LOCKS).map(({ holder, waiters, ...row }) => ({
      ...row,
      holder: holder === undefined ? { xid: undefined, name: t`No holder found` } : party(holder),
      waiters: [...waiters].filter((xid) => xid !== undefined || waiters.size === 1).map(party),
    })),
    note: leftOut(Math.max(0, all.length - MAX_LOCKS) + unread),
  };
}

export type Incident = ReturnType<typeof incidentOf>;

export function incidentOf({ evidence, findings, notChecked }: Inspection) {
  return {
    env: evidence.env,
    collectedAt: showTime(evidence.collectedAt),
    verdicts: findings.map((found) => verdictOf(found, evidence)),
    transactions: evidence.cases.map((one) => transactionOf(one, evidence)),
    locks: locksOf(evidence),
    isIncomplete: notChecked.some(({ failed }) => failed),
    notChecked: notChecked.map(({ what, mend }) => sentences(what, mend)),
  };
}
