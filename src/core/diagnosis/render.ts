// How a diagnosis reads in a reply.
import { t } from '@vscode/l10n';
import { showStatus } from '../seata/statuses.ts';
import { asData, oneLine } from '../text/data.ts';
import { sentences } from '../text/sentences.ts';
import { counted, layOut, paragraphs } from '../text/table.ts';
import { duration } from '../text/time.ts';
import type { Diagnosis } from './diagnose.ts';
import type { Difference, Gap, RowComparison } from './evidence.ts';
import type { Finding } from './rules/finding.ts';
import type { Mending } from './undo/mending.ts';

type Cells = RowComparison['live'];

/** Quotes show what would otherwise be invisible, or pass for something else. */
function showValue(cells: Cells, column: string): string {
  const value = cells && Object.hasOwn(cells, column) ? cells[column] : undefined;
  if (value === undefined) return cells ? '(none)' : '(no row)';
  return value === null ? 'NULL' : /^$|^\s|\s$|^NULL$|^\(|^"/.test(value) ? JSON.stringify(value) : value;
}

/** A line for each column. `all` adds those that neither the statement nor anyone else changed. */
export function compareLines(rows: RowComparison[], { all }: { all: boolean }) {
  return rows.flatMap((row) => {
    const { table, key, before, after, differences, unwritable } = row;
    const noteOn = (column: string): Difference | 'unwritable' | '' =>
      differences.find((difference) => (difference.column ?? column) === column)?.how ??
      (unwritable.includes(column) ? 'unwritable' : '');
    const columns = Object.keys(after ?? before ?? {});
    const noted = columns.filter(noteOn);
    const changed = columns.filter((column) => showValue(before, column) !== showValue(after, column));
    const kept = all ? columns : (noted.length > 0 ? noted : changed).slice(0, 5);
    const name = `${table}(${Object.entries(key)
      .map(([column, value]) => `${column}=${value}`)
      .join(',')})`;
    return (kept.length > 0 ? kept : ['']).map((column) => ({
      column,
      row: name,
      before: showValue(before, column),
      after: showValue(after, column),
      live: showValue(row.live, column),
      differs: noteOn(column),
    }));
  });
}

export function showRows(rows: RowComparison[], which: { all: boolean }): string[] {
  const lines = compareLines(rows, which);
  if (lines.length === 0) return [];
  const names = ['column', 'row', 'before', 'after', 'live', 'differs'] as const;
  const columns = Object.fromEntries(names.map((name) => [name, (line: (typeof lines)[number]) => line[name]]));
  const { head, lines: body } = layOut(lines, columns);
  return [...head, ...body];
}

export function showGaps(gaps: Gap[]): string {
  if (gaps.length === 0) return '';
  const heading = gaps.some(({ failed }) => failed) ? 'INCOMPLETE. Not checked:' : 'Not checked:';
  return `${heading}\n${asData(gaps.map(({ what, mend }) => oneLine(sentences(what, mend))).join('\n'))}`;
}

function showTransaction(one: Diagnosis['transactions'][number]): string[] {
  const { xid, status, statusName, lockCount, locks } = one;
  const state =
    status === undefined
      ? [one.lookup === 'absent' ? 'not at the coordinator' : 'status not read']
      : [
          showStatus({ status, statusName: statusName! }),
          `${one.applicationId}/${one.transactionName}`,
          `age ${duration(one.ageSeconds!)}`,
          `timeout ${one.timeoutMs! / 1000}s`,
          `branches: ${[...Map.groupBy(one.branches, ({ branchType }) => branchType)].map(([type, { length }]) => `${length} ${type}`).join(' ') || 'none'}`,
        ];
  const held =
    locks.map(({ tableName, pk }) => ` ${tableName}:${pk}`).join('') + (lockCount > locks.length ? ' …' : '');
  const providers = one.providers.map(
    ({ application, isRegistered }) => `${application} is ${isRegistered ? '' : 'not '}registered in Dubbo`,
  );
  return [oneLine([xid, ...state, counted(lockCount, 'lock') + held, ...providers].join(', '))];
}

const verdictOf = ({ cause, certain, summary }: Finding) =>
  `${cause}${certain || cause === 'unknown' ? '' : ' (likely)'}: ${summary}`;

export function showDiagnosis({ findings, transactions, notChecked }: Diagnosis): string {
  const described = new Set<string | undefined>();
  const sections = findings.map((found, index) => {
    const subject = transactions.find(({ xid }) => xid === found.xid);
    const about = !subject
      ? []
      : described.has(subject.xid)
        ? transactions.length > 1
          ? [subject.xid]
          : []
        : showTransaction(subject);
    described.add(found.xid);
    const data = [...about, ...found.evidence.map(oneLine), ...showRows(found.rows, { all: false })];
    return paragraphs(
      `${index === 0 ? 'Cause' : 'Also'} ${verdictOf(found)}`,
      data.length > 0 && asData(data.join('\n')),
      ...found.remedies.map(({ action, effect }, step) => `${step + 1}. ${action} Data: ${effect}`),
      ...found.avoid,
    );
  });
  return paragraphs(...sections, showGaps(notChecked));
}

export function showSteps({ letThrough, applyAgain, check }: Mending['steps']): string {
  return [
    `-- ${t`Step 1: let the rollback through. Each statement must change a row; if one does not, stop and ask again.`}`,
    ...letThrough,
    `-- ${t`Step 2, only once the rollback has finished: apply the outside change again.`}`,
    ...(applyAgain.length > 0 ? applyAgain : [`-- ${t`There is none.`}`]),
    `-- ${t`Step 3: check. Each must be true.`}`,
    ...check,
  ].join('\n');
}
