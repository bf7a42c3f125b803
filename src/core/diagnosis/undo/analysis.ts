// One database's part of a transaction: its undo records, set against the live rows.
import type { BusinessDatabase } from '../../config/evidence-sources.ts';
import type { Database } from '../../database/database.ts';
import { attempt, isProblem, succeeded, type Problem } from '../../problem.ts';
import { compareIds } from '../../seata/records.ts';
import { localZone } from '../../text/time.ts';
import type { Zones } from './cell-rules.ts';
import { columnKey, readLiveTable, readSelfUpdating, type LiveTable } from './live-table.ts';
import { rollingBack, type Branch, type Change, type World } from './replay.ts';
import type { UndoRecord, UndoTable } from './undo-table.ts';
import { Moment } from './values.ts';

export interface BranchAnalysis {
  record: UndoRecord;
  /** In the order that a rollback takes them. A problem where the record or its rows could not be read. */
  changes: Change[] | Problem;
  /** It is clean in its turn, but dirty for a coordinator that takes it before a later branch. */
  needsItsTurn: boolean;
}

export interface Analysis extends UndoTable {
  settings: BusinessDatabase;
  database: Database;
  zones: Zones;
  branches: BranchAnalysis[];
}

const isDirty = (changes: Change[]) => changes.some(({ outcome }) => outcome === 'dirty');

function replayAll(records: UndoRecord[], world: World, failures: Map<string, Problem>): BranchAnalysis[] {
  const inTurn = rollingBack(world);
  const touched = new Set<string>();
  const newestFirst = records.toSorted((a, b) => compareIds(b.branchId, a.branchId));
  const analyses = newestFirst.map((record): BranchAnalysis => {
    const { statements } = record;
    if (record.isMarker) return { record, changes: [], needsItsTurn: false };
    if (isProblem(statements)) return { record, changes: statements, needsItsTurn: false };
    const failure = statements.map(({ table }) => failures.get(table)).find(isProblem);
    if (failure) return { record, changes: failure, needsItsTurn: false };

    const branch: Branch = { ...record, statements };
    const changes = inTurn(branch);
    const sharesRows = changes.some(({ id }) => touched.has(id));
    for (const { id } of changes) touched.add(id);
    return { record, changes, needsItsTurn: sharesRows && !isDirty(changes) && isDirty(rollingBack(world)(branch)) };
  });
  return analyses.reverse();
}

const changesOf = (branches: BranchAnalysis[]) =>
  branches.flatMap(({ changes }) => (succeeded(changes) ? changes : []));

/**
 * The database set a self-updating column moments before it stamped the undo record, by the same clock. The whole
 * quarter hours between the two are the application's offset.
 */
function offsetShownBy({ record, changes }: BranchAnalysis): string | undefined {
  const stamped = Date.parse(`${record.createdAt.replace(' ', 'T')}Z`);
  for (const { table, before, after = [] } of succeeded(changes) ? changes : []) {
    for (const field of after) {
      const earlier = before?.find((other) => other.name === field.name)?.value;
      const { value } = field;
      if (!table.selfUpdating.has(columnKey(field)) || !(value instanceof Moment)) continue;
      if (earlier instanceof Moment && earlier.epochNanoseconds === value.epochNanoseconds) continue;
      const minutes = (stamped - Number(value.epochNanoseconds / 1_000_000n)) / 60_000;
      const offset = Math.round(minutes / 15) * 15;
      if (!(Math.abs(minutes - offset) < 2 && Math.abs(offset) <= 14 * 60)) continue;
      const clock = new Date(Math.abs(offset) * 60_000).toISOString().slice(11, 16);
      return (offset < 0 ? '-' : '+') + clock;
    }
  }
  return undefined;
}

export async function analyze(
  settings: BusinessDatabase,
  database: Database,
  undo: UndoTable,
  signal: AbortSignal,
): Promise<Analysis> {
  const { timezone } = settings;
  const zones = {
    application: timezone ?? localZone(),
    isKnown: timezone !== undefined,
    driver: database.address.driverZone,
  };
  const statements = undo.records.flatMap(({ isMarker, statements: all }) => (isMarker || isProblem(all) ? [] : all));
  const world = { tables: new Map<string, LiveTable>(), zones };
  const failures = new Map<string, Problem>();

  async function readTable([written, ofTable]: [string, typeof statements]): Promise<void> {
    const images = ofTable.flatMap(({ before, after }) => [...before, ...after]);
    const table = await attempt(readLiveTable(database, written, images, { zone: zones.application, signal }));
    if (isProblem(table)) failures.set(written, table);
    else world.tables.set(written, table);
  }
  await Promise.all([...Map.groupBy(statements, ({ table }) => table)].map(readTable));
  let branches = replayAll(undo.records, world, failures);

  // Which columns update themselves takes a slow query, and matters only where a row with a time has to be mended.
  const needsMending =
    branches.some(({ needsItsTurn }) => needsItsTurn) ||
    changesOf(branches).some(({ differences, unwritable }) => differences.length + unwritable.length > 0);
  const withTimes = changesOf(branches).filter(({ before, after }) =>
    (after ?? before)!.some((field) => field.jdbcType === 93),
  );
  if (needsMending && withTimes.length > 0) {
    for (const table of new Set(withTimes.map((change) => change.table))) {
      table.selfUpdating = await readSelfUpdating(database, table, signal);
    }
    const offset = zones.isKnown ? undefined : branches.map(offsetShownBy).find(Boolean);
    if (offset) Object.assign(zones, { application: offset, isKnown: true });
    branches = replayAll(undo.records, world, failures);
  }
  return { ...undo, settings, database, zones, branches };
}
