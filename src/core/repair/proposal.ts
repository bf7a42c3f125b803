// The approval page of a repair, from what the core itself has read.
import { t } from '@vscode/l10n';
import { distinctGaps } from '../diagnosis/diagnose.ts';
import { compareLines } from '../diagnosis/render.ts';
import type { Proposal, Table } from '../pipeline/approval.ts';
import { mask, type Masking } from '../pipeline/mask.ts';
import { branchStatusName, showStatus } from '../seata/statuses.ts';
import { duration } from '../text/time.ts';
import { actions } from './actions.ts';
import { effectsOf, locksFreed } from './effects.ts';
import type { LeftOut, Target } from './plan.ts';
import { branchesOf, type Request } from './request.ts';
import { titleOf } from './titles.ts';

const ROWS_LISTED = 100;

function table(title: string, columns: string[], rows: (string | undefined)[][], most = ROWS_LISTED): Table[] {
  if (rows.length === 0) return [];
  const heading = rows.length > most ? t`${title} (the first ${most} of ${rows.length})` : `${title} (${rows.length})`;
  return [{ title: heading, columns, rows: rows.slice(0, most).map((row) => row.map((cell) => cell ?? '')) }];
}

const statusOf = ({ found: { transaction } }: Target) =>
  transaction ? showStatus(transaction) : t`not at the coordinator`;
const causeOf = ({ cause, certain }: Target['findings'][number]) =>
  certain || cause === 'unknown' ? cause : t`${cause} (likely)`;

function ofOne(request: Request, target: Target, masking: Masking): Pick<Proposal, 'facts' | 'tables'> {
  const { xid, transaction } = target.found;
  const chosen = new Set(request.branchId ? branchesOf(request, target.found) : []);
  const locks = actions[request.name].target === 'lock' ? locksFreed(request, target) : target.found.locks;
  // Rows are masked by their columns' names, which a table no longer has.
  const compared = compareLines(
    mask(
      target.findings.flatMap(({ rows }) => rows),
      masking,
    ),
    { all: false },
  );
  return {
    facts: [
      ['xid', xid],
      [t`Status`, statusOf(target)],
      [t`Transaction`, transaction ? `${transaction.applicationId} / ${transaction.transactionName}` : ''],
      [t`Began`, transaction ? `${transaction.beginTime} (${duration(transaction.ageSeconds)})` : ''],
      ['branchId', request.branchId ?? ''],
      [t`Diagnosis`, target.findings.map((found) => `${causeOf(found)}: ${found.summary}`).join('\n')],
    ],
    tables: [
      ...table(
        t`Rows`,
        [t`Row`, t`Column`, t`Before`, t`After`, t`Now`],
        compared.map(({ row, column, before, after, live }) =>
          [row, column, before, after, live].map((text) => text.slice(0, 200)),
        ),
      ),
      ...table(
        t`Branches`,
        ['branchId', t`Type`, t`Status`, t`Resource`],
        (transaction?.branches ?? []).map((branch) => [
          (chosen.has(branch) ? '▶ ' : '') + branch.branchId,
          branch.branchType,
          branchStatusName(branch.status),
          branch.resourceId,
        ]),
      ),
      ...table(
        t`Locks`,
        [t`Row`, 'branchId'],
        locks.map(({ tableName, pk, branchId }) => [`${tableName}:${pk}`, branchId]),
      ),
    ],
  };
}

function ofMany(targets: Target[]): Pick<Proposal, 'facts' | 'tables'> {
  const byCause = [...Map.groupBy(targets, ({ findings }) => causeOf(findings[0]!))];
  const rows = targets.map((target) => {
    const { xid, transaction, lockCount } = target.found;
    return [
      xid,
      statusOf(target),
      transaction?.transactionName,
      String(transaction?.branches.length ?? 0),
      String(lockCount),
      causeOf(target.findings[0]!),
    ];
  });
  return {
    facts: [[t`Diagnosis`, byCause.map(([cause, { length }]) => `${cause} × ${length}`).join('\n')]],
    tables: table(
      t`Transactions`,
      ['xid', t`Status`, t`Transaction`, t`Branches`, t`Locks`, t`Diagnosis`],
      rows,
      Infinity,
    ),
  };
}

function checklistFor(targets: Target[]): string[] {
  const isBackedUp = targets.every(({ found }) =>
    (found.transaction?.branches ?? []).every(
      ({ branchId, branchType }) =>
        branchType !== 'AT' || found.undo.some((undo) => undo.branchId === branchId && undo.record),
    ),
  );
  return [
    t`I have checked the business data, and it may stay as described above.`,
    isBackedUp
      ? t`I understand that this cannot be undone. TxLens saves what it has read as a backup first.`
      : t`I understand that this cannot be undone, and that TxLens could not read every undo record for its backup.`,
  ];
}

export function proposalFor(request: Request, targets: Target[], leftOut: LeftOut[], masking: Masking): Proposal {
  const [first] = targets;
  const { facts, tables = [] } = targets.length > 1 ? ofMany(targets) : ofOne(request, first!, masking);
  const { effects, warning, isFinal } = effectsOf(request, targets);
  const distinct = (read: (target: Target) => string) => [...new Set(targets.map(read))].join('\n');
  const title = titleOf(request.name, request.force);
  const proposal: Proposal = {
    title: targets.length > 1 ? t`${title}: ${targets.length} transactions` : title,
    facts: [
      ...facts,
      [
        t`Not checked`,
        distinctGaps(targets.flatMap(({ found }) => found.gaps))
          .slice(0, 10)
          .map(({ what }) => what)
          .join('\n'),
      ],
      [t`Cluster`, distinct(({ found }) => found.cluster ?? '')],
      [t`Sent to`, distinct(({ way }) => way.label)],
      [t`Tool`, request.name],
    ],
    tables: [
      ...tables,
      ...table(
        t`Left out`,
        ['xid', t`Reason`],
        leftOut.map(({ xid, problem }) => [xid, problem.message]),
        Infinity,
      ),
    ],
    sql: targets.flatMap(({ way }) => (way.via === 'store' ? way.script : [])).join('\n\n'),
    effects,
    warning,
    checklist: isFinal ? checklistFor(targets) : [],
  };
  return mask(proposal, masking);
}
