// A transaction and its branches as lanes. Columns are in order and not to scale: hours may follow milliseconds.
import { t } from '@vscode/l10n';
import type { Case, Sign } from '../../core/diagnosis/evidence.ts';
import { shortResource } from '../../core/seata/resource.ts';
import { branchStatusName, showStatus } from '../../core/seata/statuses.ts';
import { duration } from '../../core/text/time.ts';
import { signLabel, verdictLabel, type Label } from './words.ts';

const MAX_LANES = 20;
const MAX_COLUMNS = 6;

export interface Timeline {
  columns: string[];
  /** A cell outside the lane's life is undefined. */
  lanes: { name: string; detail: string; cells: (Label[] | undefined)[] }[];
  lanesLeftOut: number;
}

interface Lane {
  name: string;
  detail: string;
  events: (Label & { time: number | undefined })[];
  now: Label;
}

const eventOf = ({ kind, time }: Sign) => ({ ...signLabel(kind), time });

function branchLane(one: Case, branchId: string, signs: Sign[]): Lane {
  const branch = one.transaction?.branches.find((open) => open.branchId === branchId);
  const undo = one.undo.find((record) => record.branchId === branchId);
  const registered = signs.find(({ kind }) => kind === 'registered');
  const status = branch && branchStatusName(branch.status);
  const standing = status ?? (one.lookup === 'failed' ? t`Status not read` : t`No longer open`);
  return {
    name: shortResource(branch?.resourceId ?? registered?.resourceId) || (undo?.database ?? t`Branch`),
    detail: [branch?.branchType, branchId].filter(Boolean).join(' '),
    events: [...(registered ? [] : [{ ...signLabel('registered'), time: undefined }]), ...signs.map(eventOf)],
    now: undo ? verdictLabel(undo.verdict) : { text: standing, tone: 'plain' },
  };
}

export function statusLabel({ transaction, lookup }: Case): Label {
  if (!transaction)
    return { text: lookup === 'absent' ? t`Not at the coordinator` : t`Status not read`, tone: 'plain' };
  const { attention } = transaction;
  return { text: showStatus(transaction), tone: attention === 'failed' ? 'bad' : attention ? 'warn' : 'plain' };
}

function lanesOf(one: Case, began: number | undefined): Lane[] {
  const branches = one.transaction?.branches ?? [];
  const registered = one.signs.filter(({ kind }) => kind === 'registered');
  const ids = new Set([...registered, ...branches, ...one.undo].flatMap(({ branchId }) => branchId ?? []));
  const branchOf = ({ branchId, resourceId }: Sign) =>
    branchId && ids.has(branchId)
      ? branchId
      : resourceId && branches.find((branch) => branch.resourceId === resourceId)?.branchId;
  const signs = Map.groupBy(one.signs, (sign) => branchOf(sign) || '');
  const whole: Lane = {
    name: t`Transaction`,
    detail: one.transaction?.applicationId ?? '',
    events: [
      ...(began === undefined ? [] : [{ text: t`Start`, tone: 'plain' as const, time: began }]),
      ...(signs.get('') ?? []).map(eventOf),
    ],
    now: statusLabel(one),
  };
  // Ids rise in the order of registration.
  const inOrder = [...ids].sort((a, b) => a.length - b.length || Number(a > b) - Number(a < b));
  return [whole, ...inOrder.map((id) => branchLane(one, id, signs.get(id) ?? []))];
}

function offset(milliseconds: number): string {
  const size = Math.abs(milliseconds);
  const length = size < 1000 ? `${size}ms` : size < 10_000 ? `${(size / 1000).toFixed(1)}s` : duration(size / 1000);
  return (milliseconds < 0 ? '−' : '+') + length;
}

export function timelineOf(one: Case, collectedAt: string): Timeline {
  const began = Date.parse(one.transaction?.beginTime ?? '') || undefined;
  const all = lanesOf(one, began);
  const troubled = (lane: Lane) => Number(lane === all[0] || lane.now.tone === 'bad');
  const kept = new Set(all.toSorted((a, b) => troubled(b) - troubled(a)).slice(0, MAX_LANES + 1));
  const lanes = all.filter((lane) => kept.has(lane));

  const times = new Set(lanes.flatMap(({ events }) => events.map(({ time }) => time)));
  const known = [...times].filter((time) => time !== undefined).sort((a, b) => a - b);
  const origin = began ?? known[0];
  const alike = [...Map.groupBy(known, (time) => offset(time - origin!)).values()];
  const shared = Map.groupBy(alike, (_, at) => Math.floor((at * MAX_COLUMNS) / alike.length));
  const moments: (number | undefined)[][] = [...shared.values()].map((groups) => groups.flat());
  if (times.has(undefined)) moments.splice(began === undefined ? 0 : 1, 0, [undefined]);

  function heading(moment: (number | undefined)[]): string {
    const [first, ...later] = new Set(moment.map((time) => time !== undefined && offset(time - origin!)));
    return first ? first + (later.length > 0 ? '…' : '') : t`Time not known`;
  }
  const elapsed = origin === undefined ? '' : ` ${offset(Date.parse(collectedAt) - origin)}`;
  return {
    columns: [...moments.map(heading), t`When read` + elapsed],
    lanes: lanes.map(({ name, detail, events, now }) => {
      const cells = [...moments.map((moment) => events.filter(({ time }) => moment.includes(time))), [now]];
      const start = cells.findIndex(({ length }) => length > 0);
      return { name, detail, cells: cells.map((cell, at) => (at < start ? undefined : cell)) };
    }),
    lanesLeftOut: all.length - lanes.length,
  };
}
