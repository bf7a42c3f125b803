// Causes that lie in an AT branch's undo record and rows.
import { t } from '@vscode/l10n';
import { RUNNING } from '../../seata/statuses.ts';
import type { BranchUndo, Case, Difference } from '../evidence.ts';
import { finding, type Finding } from './finding.ts';
import { letThrough, notJustTheLock, retry, settleAndDrop } from './remedies.ts';
import { branchIdsIn, branchesOf, isRollingBack, isStuck, latestFailures, quoted } from './standing.ts';

const ROWS_SHOWN = 3;

const realChanges = new Set<Difference>(['value', 'row-gone', 'row-exists', 'column-gone']);
const isChanged = ({ differences }: BranchUndo) => differences.some((how) => realChanges.has(how));

function shown(branches: BranchUndo[], keep: (row: BranchUndo['rows'][number]) => boolean) {
  const rows = branches.flatMap((branch) => branch.rows.filter(keep));
  const evidence = branches.map(({ branchId, database }) => t`Branch ${branchId}, in the database ${database}.`);
  return {
    rows: rows.slice(0, ROWS_SHOWN),
    evidence: [...evidence.slice(0, ROWS_SHOWN), rows.length > ROWS_SHOWN && t`analyzeUndoLog has more such rows.`],
  };
}

const differing = (branches: BranchUndo[]) => shown(branches, ({ differences }) => differences.length > 0);

function dirtyWrite(one: Case, branches: BranchUndo[]): Finding {
  const { rows, evidence } = differing(branches);
  const findWriter = {
    action: t`Find the code that writes the table outside a global transaction, and give it @GlobalLock or @GlobalTransactional.`,
    effect: t`None; it keeps this from recurring.`,
  };
  if (one.transaction?.status === RUNNING) {
    const summary = t`The transaction is still running, but one of its rows was changed outside Seata. A rollback would fail.`;
    return finding('dirty-write', one.xid, summary, { rows, evidence, remedies: [findWriter] });
  }
  const isGone = branches.some(
    ({ differences }) => differences.includes('row-gone') || differences.includes('column-gone'),
  );
  const firstEffect = isGone
    ? t`What someone removed stays removed. The rest goes back to its before image.`
    : t`The outside change is taken out for now.`;
  return finding('dirty-write', one.xid, t`A row was changed outside Seata, so the rollback will not overwrite it.`, {
    rows,
    evidence: [...evidence, quoted(latestFailures(one).findLast(({ kind }) => kind === 'dirty'))],
    remedies: [...letThrough(one, firstEffect, { keepsChange: true }), settleAndDrop(one, branches), findWriter],
    avoid: [notJustTheLock()],
  });
}

function falseDirty(one: Case, branches: BranchUndo[]): Finding {
  const has = (how: Difference) => branches.some(({ differences }) => differences.includes(how));
  const isForm = has('scale') || has('type') || has('serializer');
  const summary = has('serializer')
    ? t`No value has changed. The undo log's serializer reads a column back in another form, which Seata takes for dirty.`
    : isForm
      ? t`No value has changed. A column's type or scale has, which Seata takes for dirty.`
      : t`Only a self-updating time column differs, which Seata takes for dirty. Someone changed another column of the row.`;
  const serializer = {
    action: t`Set client.undo.logSerialization to jackson.`,
    effect: t`None; it keeps this from recurring.`,
  };
  const firstEffect = isForm
    ? t`The rows go back to their before image, as no retry can pass.`
    : t`Only that time is set back.`;
  return finding('false-dirty', one.xid, summary, {
    ...differing(branches),
    remedies: [...letThrough(one, firstEffect), ...(has('serializer') ? [serializer] : [])],
    avoid: [notJustTheLock()],
  });
}

function rollbackOrder(one: Case, older: BranchUndo[]): Finding {
  const id = (row: BranchUndo['rows'][number]) => JSON.stringify([row.table, row.key]);
  const theirs = new Set(older.flatMap(({ rows }) => rows.map(id)));
  const later = one.undo.filter((branch) => !older.includes(branch) && branch.rows.some((row) => theirs.has(id(row))));
  const shared = new Set(later.flatMap(({ rows }) => rows.map(id)));
  const upgrade = {
    action: t`Upgrade the coordinator: 2.0.0 has this fault.`,
    effect: t`None; it keeps this from recurring.`,
  };
  const summary = t`Two branches changed one row, and the coordinator tried to undo the older one first. Nobody else touched it.`;
  return finding('rollback-order', one.xid, summary, {
    ...shown([...older, ...later], (row) => shared.has(id(row))),
    remedies: [...letThrough(one, t`The rows go back to their before image, as no retry can pass.`), upgrade],
    avoid: [notJustTheLock()],
  });
}

function unreadable(one: Case): Finding | undefined {
  const said = latestFailures(one).findLast(({ kind }) => kind === 'undo-unreadable');
  const avoid = [notJustTheLock()];
  const lost = one.databases.find(({ missingTable, branchIds }) => missingTable && branchIds.length > 0);
  // A table under another name may be the one that the application is set to use. Then something else explains it.
  const isExplained =
    one.undo.some(({ verdict, unwritable }) => verdict === 'dirty' || unwritable.length > 0) ||
    latestFailures(one).some(({ kind }) => kind === 'offline' || kind === 'dirty' || kind === 'threw');
  if (lost && (said?.quote.includes(lost.missingTable!.name) || (!said && !isExplained))) {
    const { name, foundAs } = lost.missingTable!;
    const restore = {
      action: t`Rename the undo table back, or restore it with its rows.`,
      effect: t`The next retry rolls the branch back.`,
    };
    const rename = {
      action: t`If the application uses another table, set database.NAME.undo_table and ask again.`,
      effect: t`None.`,
    };
    return finding('undo-unreadable', one.xid, t`The undo table is gone, so the application cannot roll back.`, {
      certain: said !== undefined,
      evidence: [
        t`The database ${lost.name} has no table ${name}.`,
        foundAs && t`The undo record is in ${foundAs}.`,
        quoted(said),
      ],
      remedies: [restore, ...retry(one), ...(said ? [] : [rename])],
      avoid: [t`Do not create an empty undo table: the rollback would succeed and restore nothing.`, ...avoid],
    });
  }
  const unwritable = one.undo.filter((branch) => branch.unwritable.length > 0 && branch.verdict !== 'dirty');
  if (unwritable.length > 0) {
    const { rows, evidence } = shown(unwritable, (row) => row.unwritable.length > 0);
    const columns = unwritable.map(
      (branch) => t`${branch.serializer} record, columns: ${branch.unwritable.join(', ')}.`,
    );
    return finding(
      'undo-unreadable',
      one.xid,
      t`Seata's client cannot write back a value that it saved. The row is not dirty.`,
      {
        rows,
        evidence: [...evidence, ...columns, quoted(said)],
        remedies: letThrough(one, t`The rows go back to their before image, as no retry can pass.`),
        avoid,
      },
    );
  }
  const damaged = one.undo.filter(({ isDamaged }) => isDamaged);
  if (!said && damaged.length === 0) return undefined;
  const fix = {
    action: t`Fix what the application's log names, such as the serializer's or the JDBC driver's version, and restart it.`,
    effect: t`The next retry rolls the branch back.`,
  };
  const serializers = [...new Set(one.undo.map(({ serializer }) => serializer))].join(', ');
  return finding(
    'undo-unreadable',
    one.xid,
    t`The application cannot read its undo record back. This is not dirty data.`,
    {
      certain: said !== undefined,
      evidence: [
        quoted(said),
        serializers && t`Serializer: ${serializers}.`,
        ...damaged.map(({ branchId, problem }) => t`Branch ${branchId}: ${problem?.cause ?? ''}`),
      ],
      remedies: [
        ...(damaged.length > 0 ? [] : [fix, ...retry(one)]),
        settleAndDrop(one, damaged.length > 0 ? damaged : [said!]),
      ],
      avoid,
    },
  );
}

/** The log says dirty, and the rows that would say which kind were not read. */
function reportedDirty(one: Case): Finding | undefined {
  const said = latestFailures(one).findLast(({ kind }) => kind === 'dirty');
  const judged = one.undo.filter(({ verdict }) => verdict === 'clean' || verdict === 'dirty' || verdict === 'settled');
  const isJudged = (branchId: string | undefined) => judged.some((branch) => branch.branchId === branchId);
  if (
    !said ||
    (said.branchId ? isJudged(said.branchId) : branchesOf(one, 'AT').every(({ branchId }) => isJudged(branchId)))
  )
    return undefined;
  const summary = t`Seata found a row dirty. Its values were not compared, so it may also be a false alarm or the branches' order.`;
  return finding('dirty-write', one.xid, summary, {
    certain: false,
    evidence: [quoted(said)],
    remedies: [
      { action: t`Put the after image back in the row.`, effect: t`The outside change is taken out for now.` },
      ...retry(one),
      settleAndDrop(one, [said]),
    ],
    avoid: [notJustTheLock()],
  });
}

export function undoFindings(one: Case): Finding[] {
  // With the coordinator unread, only the log shows that a rollback was tried.
  const isBlocked = one.lookup === 'failed' ? latestFailures(one).length > 0 : isRollingBack(one) && isStuck(one);
  const open = branchIdsIn(branchesOf(one));
  const records = one.undo.filter(({ branchId }) => !one.transaction || open.has(branchId));
  const { changed = [], unchanged = [] } = Object.groupBy(
    records.filter(({ verdict }) => verdict === 'dirty'),
    (branch) => (isChanged(branch) ? 'changed' : 'unchanged'),
  );
  if (!isBlocked) return one.transaction?.status === RUNNING && changed.length > 0 ? [dirtyWrite(one, changed)] : [];

  // Where the client did not say dirty, a coordinator that takes the newest first is failing for another reason.
  const reasons = latestFailures(one).filter(({ kind }) => kind !== 'failed');
  const outOfTurn = reasons.every(({ kind }) => kind === 'dirty')
    ? records.filter(({ needsItsTurn }) => needsItsTurn)
    : [];
  return [
    changed.length > 0 && dirtyWrite(one, changed),
    unchanged.length > 0 && falseDirty(one, unchanged),
    outOfTurn.length > 0 &&
      changed.length === 0 && {
        ...rollbackOrder(one, outOfTurn),
        certain: reasons.length > 0 || one.transaction?.attention === 'failed',
      },
    unreadable(one),
    reportedDirty(one),
  ].filter((found) => typeof found === 'object');
}
