import { t } from '@vscode/l10n';
import type { BranchUndo, RowComparison } from '../../core/diagnosis/evidence.ts';
import { compareLines, showSteps } from '../../core/diagnosis/render.ts';
import type { Script } from '../../core/diagnosis/undo-report.ts';
import { analyzeUndoLog } from '../../core/operations/analyze-undo-log.ts';
import { Problem } from '../../core/problem.ts';
import { visible } from '../../core/text/data.ts';
import { sentences } from '../../core/text/sentences.ts';
import { differenceLabel, verdictLabel } from '../../pages/incident/words.ts';
import { paint, prose, sections, table, type Lines } from './layout.ts';
import { showGaps, showNext } from './notes.ts';
import type { Reply, Session } from './run.ts';

export const showComparison = (rows: RowComparison[], which: { all: boolean }): Lines =>
  table(
    compareLines(rows, which),
    [
      [t`Row`, (line) => line.row],
      [t`Column`, (line) => line.column],
      [t`Before`, (line) => line.before],
      [t`After`, (line) => line.after],
      [t`Live`, (line) => line.live],
      [t`Difference`, ({ differs }) => differs && differenceLabel(differs)],
    ],
    2,
  );

function showBranch({ branchId, database, verdict, needsItsTurn, rows, rowCount, problem }: BranchUndo): Lines {
  const { text, tone } = needsItsTurn
    ? { text: t`Dirty if undone before the later branch on its row`, tone: 'warn' as const }
    : verdictLabel(verdict);
  return [
    `${paint('heading', t`Branch ${branchId} in ${database}`)}  ${paint(tone, text)}`,
    ...showComparison(rows, { all: true }),
    problem && prose(sentences(problem.cause, problem.next), { lead: '  ' }),
    rowCount > rows.length && prose(t`${rowCount - rows.length} more are not shown.`, { lead: '  ', style: 'warn' }),
  ];
}

function showScript({ database, steps, savedAs, problem }: Script, env: string): Lines {
  if (problem) return [prose(t`No SQL for ${database}: ${sentences(problem.cause, problem.next)}`, { style: 'warn' })];
  return [
    prose(t`Run this yourself in the database ${database} of ${env}. TxLens never runs it.`, { style: 'heading' }),
    steps ? visible(showSteps(steps)) : paint('plain', t`It is long or holds masked values, so it is in ${savedAs!}`),
  ];
}

export async function undo(
  session: Session,
  words: string[],
  branchId: string | undefined,
  nameSpaceDetail: object,
): Promise<Reply> {
  const xid = words.join(' ').trim();
  if (!xid) throw new Problem('usage', t`--undo needs an xid.`, t`Correct it and call again.`);
  const report = await session.perform(analyzeUndoLog, { xid, branchId, nameSpaceDetail });
  const { branches, searched, withoutRecord, sql, notChecked } = report;
  const hasSql = sql.some(({ problem }) => !problem);
  const isPartial = notChecked.some(({ failed }) => failed);
  const isLeftDirty = sql.length === 0 && !isPartial && branches.some(({ dirty }) => dirty);
  const text = () =>
    sections(
      [
        prose(session.labelled(t`Undo records of ${report.xid} in ${searched.join(', ')}: ${branches.length}.`)),
        ...withoutRecord.map((branch) => prose(t`Branch ${branch.branchId} has no undo record.`, { style: 'warn' })),
        isLeftDirty && prose(t`The transaction is not rolling back, so no SQL is written.`),
      ],
      ...branches.map(showBranch),
      ...sql.map((script) => showScript(script, session.env!)),
      hasSql
        ? showNext(t`After step 1, if the rollback has failed:`, session.command('repair retry', [report.xid]))
        : [],
      showGaps(notChecked),
    );
  return { value: report, text, isPartial };
}
