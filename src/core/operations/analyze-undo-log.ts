import * as z from 'zod';
import { showGaps, showRows, showSteps } from '../diagnosis/render.ts';
import type { BranchUndo } from '../diagnosis/evidence.ts';
import { directionOf, showStatus } from '../seata/statuses.ts';
import { asData, oneLine } from '../text/data.ts';
import { sentences } from '../text/sentences.ts';
import { counted, paragraphs } from '../text/table.ts';
import { optionalText, query } from './operation.ts';
import { nameSpaceDetail, seataId } from './seata-arguments.ts';

const verdicts: Record<BranchUndo['verdict'], string> = {
  dirty: 'Seata will judge it DIRTY',
  clean: 'not dirty',
  unknown: 'cannot tell whether it is dirty',
  unread: 'not compared',
  marker: 'a marker (log_status=1) that blocks a late first phase; it holds no rows',
  settled: 'marked as done by hand (log_status=1)',
};

function showBranch(branch: BranchUndo): string[] {
  const { branchId, database, serializer, verdict, needsItsTurn, unwritable, rowCount, rows } = branch;
  const notes = [
    needsItsTurn ? 'DIRTY if undone before the later branch on its row, as Seata 2.0.0 does' : verdicts[verdict],
    unwritable.length > 0 && `the client cannot write back ${unwritable.join(', ')}`,
    rowCount > rows.length && `INCOMPLETE: ${rows.length} of its ${rowCount} rows follow, those that differ first`,
  ];
  return [
    oneLine(`Branch ${branchId} in ${database} (${serializer}): ${notes.filter(Boolean).join('; ')}.`),
    ...showRows(rows, { all: true }),
  ];
}

export const analyzeUndoLog = query({
  name: 'analyzeUndoLog',
  summary: 'Compare undo images with live rows, and write SQL to mend them.',
  effect: 'read',
  uses: 'databases',
  input: z.object({ xid: z.string(), branchId: seataId.optional(), nameSpaceDetail, env: optionalText }),

  async run({ xid, branchId, nameSpaceDetail: choice }, context) {
    const { reportUndoLogs } = await import('../diagnosis/undo-report.ts');
    return reportUndoLogs(context, choice, xid, branchId);
  },

  render({ lookup, status, statusName, searched, branches, withoutRecord, sql, notChecked }) {
    const dirty = branches.filter((branch) => branch.dirty).length;
    const state =
      status === undefined
        ? lookup === 'absent'
          ? 'not at the coordinator'
          : 'of unknown status'
        : showStatus({ status, statusName: statusName! });
    const scripts = sql.map(({ database, steps, savedAs, problem }) => {
      if (problem) return `No SQL for ${database}:\n${asData(oneLine(sentences(problem.cause, problem.next)))}`;
      const heading = `SQL for the user to run in ${database}, with a retry of the rollback after step 1`;
      return steps
        ? `${heading}:\n${asData(showSteps(steps))}`
        : `${heading}, is in a private file, as it is long or holds masked values: ${savedAs}`;
    });
    // What must not be cut comes before the rows.
    const urgentFirst = branches.toSorted((a, b) => Number(b.dirty) - Number(a.dirty));
    const lines = [
      ...withoutRecord.map(({ branchId }) => `Branch ${branchId} has no undo record.`),
      ...urgentFirst.flatMap(showBranch),
    ];
    return paragraphs(
      `${counted(branches.length, 'undo record')} in ${searched.join(', ')}${branches.length > 0 ? `; ${dirty} dirty` : ''}. The transaction is ${state}.` +
        (dirty > 0 && directionOf(status) !== 'rollback' && lookup !== 'failed'
          ? ' It is not rolling back, so no SQL is written.'
          : ''),
      showGaps(notChecked),
      ...scripts,
      lines.length > 0 && asData(lines.join('\n')),
    );
  },
  whenCut: 'Pass branchId, or use --json on the command line.',
});
