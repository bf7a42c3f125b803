// Every undo record of one transaction beside its live rows, with the SQL that would get it through.
import { t } from '@vscode/l10n';
import { missing, type Context } from '../pipeline/context.ts';
import { mask, type Masking } from '../pipeline/mask.ts';
import { savePrivately } from '../private-file.ts';
import { isProblem, Problem } from '../problem.ts';
import type { ClusterChoice } from '../seata/seata.ts';
import { directionOf } from '../seata/statuses.ts';
import { asData } from '../text/data.ts';
import { sentences } from '../text/sentences.ts';
import { lookUp } from './collect/coordinator.ts';
import { fromDatabases, readDatabases, relevantAnalyses } from './collect/databases.ts';
import { toXid } from './collect/ids.ts';
import { openScope } from './collect/scope.ts';
import type { BranchUndo } from './evidence.ts';
import { distinctGaps } from './diagnose.ts';
import { showSteps } from './render.ts';
import { readId } from './target.ts';
import type { Analysis } from './undo/analysis.ts';
import { mend, type Mending } from './undo/mending.ts';

const EXTENT = { rows: 100, characters: 200 };
/** A reply is cut at its limit, and half a script must never be run. */
const MAX_INLINE_SQL = 3000;

export interface Script {
  database: string;
  steps?: Mending['steps'];
  /** In place of `steps`, where those hold a masked value or are long. */
  savedAs?: string;
  /** Why there is no SQL. */
  problem?: { cause: string; next: string };
}

async function scriptFor(analysis: Analysis, xid: string, masking: Masking): Promise<Script[]> {
  const database = analysis.settings.name;
  try {
    const { steps, rows = [] } = mend(analysis, xid) ?? {};
    if (!steps) return [];
    const text = showSteps(steps);
    const shown = { steps, rows: rows.map((cells) => Object.fromEntries(cells)) };
    const survives = JSON.stringify(mask(shown, masking)) === JSON.stringify(shown) && asData(text).includes(text);
    if (survives && text.length <= MAX_INLINE_SQL) return [{ database, steps }];
    return [{ database, savedAs: await savePrivately('sql', xid.split(':').at(-1)!, '.sql', `${text}\n`) }];
  } catch (error) {
    if (!(error instanceof Problem)) throw error;
    return [{ database, problem: error.toJSON() }];
  }
}

/** Whether Seata's client would stop at this branch, given the rows as they are. Null where we cannot tell. */
function isDirty({ verdict, needsItsTurn }: BranchUndo): boolean | null {
  return verdict === 'unknown' || verdict === 'unread' ? null : verdict === 'dirty' || needsItsTurn;
}

export async function reportUndoLogs(
  context: Context,
  choice: ClusterChoice | undefined,
  id: string,
  branchId?: string,
) {
  const { env } = context;
  if (env.databases.length === 0) throw missing(env, 'database.NAME.url');
  const scope = await openScope(context, choice);
  const xid = await toXid(scope, readId(id));
  const [{ transaction, lookup, gaps }, readings] = await Promise.all([
    lookUp(scope, xid, 0),
    readDatabases(context, xid),
  ]);
  const [unread] = readings.map(({ analysis }) => analysis).filter(isProblem);
  if (unread && readings.every(({ analysis }) => isProblem(analysis))) throw unread;

  const found = fromDatabases(readings, transaction, EXTENT);
  const branches = found.undo.filter((branch) => !branchId || branch.branchId === branchId);
  const lostTables = found.databases.flatMap(({ name, missingTable }) => {
    if (
      !missingTable ||
      (missingTable.foundAs === undefined &&
        transaction?.branches.length &&
        !found.databases.find((one) => one.name === name)!.branchIds.length)
    )
      return [];
    const instead = missingTable.foundAs && t`The undo record is in ${missingTable.foundAs}.`;
    const what = sentences(t`The database ${name} has no table ${missingTable.name}.`, instead);
    return { what, mend: t`Restore it, or set ${`database.${name}.undo_table`}.`, failed: !missingTable.foundAs };
  });
  const withoutRecord = found.databases
    .flatMap(({ branchIds, missingTable }) => (missingTable ? [] : branchIds))
    .filter(
      (branch) =>
        (!branchId || branch.branchId === branchId) && !found.undo.some((one) => one.branchId === branch.branchId),
    );

  // Undoing rows is right only for a transaction that is rolling back, or may be.
  const mayRollBack = lookup === 'failed' || directionOf(transaction?.status) === 'rollback';
  const concerned = relevantAnalyses(readings, transaction).filter(
    ({ settings }) => mayRollBack && branches.some(({ database }) => database === settings.name),
  );
  const scripts = await Promise.all(concerned.map((analysis) => scriptFor(analysis, xid, env)));
  return {
    xid,
    lookup,
    status: transaction?.status,
    statusName: transaction?.statusName,
    searched: found.databases.map(({ name }) => name),
    branches: branches.map((branch) => ({ ...branch, dirty: isDirty(branch) })),
    withoutRecord,
    sql: scripts.flat(),
    notChecked: distinctGaps([...gaps, ...found.gaps, ...lostTables]),
  };
}
