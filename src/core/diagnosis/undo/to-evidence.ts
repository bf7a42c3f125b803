// Turns an analysis into plain data: the results of its comparisons, and the rows that show them.
import { isProblem } from '../../problem.ts';
import { clip } from '../../text/clip.ts';
import type { BranchUndo, RowComparison } from '../evidence.ts';
import type { Analysis, BranchAnalysis } from './analysis.ts';
import type { Zones } from './cell-rules.ts';
import { columnKey } from './live-table.ts';
import type { Field } from './record.ts';
import { spellIn, type Change } from './replay.ts';

export interface Extent {
  rows: number;
  characters: number;
  keepsRecords?: boolean;
}

function toRow(change: Change, zones: Zones, { characters }: Extent): RowComparison {
  const { table, before, after, live, outcome, differences, unwritable } = change;
  const saved = (field: Field) => {
    const text = spellIn(table, field, zones);
    return text === undefined ? '(unreadable)' : text;
  };
  const clipped = (text: string | null) => text && clip(text, characters);
  const cells = (fields: Field[], read: (field: Field) => string | null) =>
    Object.fromEntries(fields.map((field) => [field.name, clipped(read(field))]));
  const { key = [], rest = [] } = Object.groupBy((after ?? before)!, ({ isKey }) => (isKey ? 'key' : 'rest'));
  const image = (fields: Field[] | undefined) =>
    fields
      ? cells(
          fields.filter(({ isKey }) => !isKey),
          saved,
        )
      : null;
  const present = rest.filter((field) => table.columns.has(columnKey(field)));
  return {
    table: table.written,
    key: cells(key, saved),
    before: image(before),
    after: image(after),
    live: live ? cells(present, (field) => live.get(columnKey(field)) ?? null) : null,
    outcome,
    differences,
    unwritable,
  };
}

function toBranch(
  { record, changes, needsItsTurn }: BranchAnalysis,
  { settings, zones }: Analysis,
  extent: Extent,
): BranchUndo {
  const { branchId, serializer, compressor, bytes, isMarker, statements } = record;
  const all = isProblem(changes) ? [] : changes;
  const has = (outcome: Change['outcome']) => all.some((change) => change.outcome === outcome);
  // Seata's own marker is empty. One with statements in it was marked by a person.
  const markerState = !isProblem(statements) && statements.length > 0 ? 'settled' : 'marker';
  const urgency = ({ differences, unwritable }: Change) => Number(differences.length + unwritable.length > 0);
  const blocking = all.filter(({ outcome }) => outcome === 'dirty' || outcome === 'unknown');
  return {
    branchId,
    database: settings.name,
    serializer,
    verdict: isMarker
      ? markerState
      : isProblem(changes)
        ? 'unread'
        : has('dirty')
          ? 'dirty'
          : has('unknown')
            ? 'unknown'
            : 'clean',
    problem: isProblem(changes) ? changes.toJSON() : undefined,
    isDamaged: isProblem(statements) && statements.kind === 'bad-reply' && !isMarker,
    needsItsTurn,
    differences: [...new Set(blocking.flatMap(({ differences }) => differences.map(({ how }) => how)))],
    unwritable: [...new Set(all.flatMap(({ unwritable }) => unwritable))],
    record: extent.keepsRecords && bytes ? { compressor, base64: bytes.toString('base64') } : undefined,
    rowCount: all.length,
    rows: all
      .toReversed()
      .sort((a, b) => urgency(b) - urgency(a))
      .slice(0, extent.rows)
      .map((change) => toRow(change, zones, extent)),
  };
}

export const toEvidence = (analysis: Analysis, extent: Extent) =>
  analysis.branches.map((branch) => toBranch(branch, analysis, extent));
