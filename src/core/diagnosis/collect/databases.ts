// What the business databases hold of one transaction.
import { t } from '@vscode/l10n';
import type { BusinessDatabase } from '../../config/evidence-sources.ts';
import { isSameDatabase, parseJdbc } from '../../config/jdbc.ts';
import type { Context } from '../../pipeline/context.ts';
import { attempt, isProblem, succeeded, type Problem } from '../../problem.ts';
import { withoutCredentials } from '../../text/redact.ts';
import type { Case } from '../evidence.ts';
import { analyze, type Analysis } from '../undo/analysis.ts';
import { toEvidence, type Extent } from '../undo/to-evidence.ts';
import { readUndoTable } from '../undo/undo-table.ts';
import { failure, unconfigured } from './scope.ts';

export interface Reading {
  settings: BusinessDatabase;
  analysis: Analysis | Problem;
}

/** Every database is asked: the coordinator forgets a branch once it is undone, and the branch may have left a marker. */
export function readDatabases(context: Context, xid: string): Promise<Reading[]> {
  async function read(settings: BusinessDatabase): Promise<Analysis> {
    const database = await context.database(settings);
    const undo = await readUndoTable(database, settings.undoTable, xid, context.signal);
    return analyze(settings, database, undo, context.signal);
  }
  return Promise.all(
    context.env.databases.map(async (settings) => ({ settings, analysis: await attempt(read(settings)) })),
  );
}

function serves({ address, resourceIds }: BusinessDatabase, resourceId = ''): boolean {
  const resource = parseJdbc(resourceId);
  const isNamed = (id: string) =>
    withoutCredentials(id) === withoutCredentials(resourceId) || isSameDatabase(parseJdbc(id), resource);
  return isSameDatabase(address, resource) || resourceIds.some(isNamed);
}

/** A replica has the same records as its primary. The database that a branch names is the one that counts. */
export function relevantAnalyses(readings: Reading[], transaction: Case['transaction']): Analysis[] {
  const resourceOf = new Map(transaction?.branches.map(({ branchId, resourceId }) => [branchId, resourceId]));
  const analyses = readings.map(({ analysis }) => analysis).filter(succeeded);
  return analyses.map((analysis) => {
    const belongsElsewhere = (branchId: string) =>
      !serves(analysis.settings, resourceOf.get(branchId)) &&
      readings.some(({ settings }) => serves(settings, resourceOf.get(branchId)));
    return { ...analysis, branches: analysis.branches.filter(({ record }) => !belongsElsewhere(record.branchId)) };
  });
}

export function fromDatabases(
  readings: Reading[],
  transaction: Case['transaction'],
  extent: Extent,
): Pick<Case, 'undo' | 'databases' | 'gaps'> {
  const branches = transaction?.branches.filter(({ branchType }) => branchType === 'AT') ?? [];
  const analyses = relevantAnalyses(readings, transaction);
  const undo = analyses.flatMap((analysis) => toEvidence(analysis, extent));

  const unserved = branches.filter(
    ({ branchId, resourceId }) =>
      !readings.some(({ settings }) => serves(settings, resourceId)) &&
      !undo.some((found) => found.branchId === branchId),
  );
  const gaps = [
    ...readings.flatMap(({ analysis }) => (isProblem(analysis) ? failure(analysis.toJSON()) : [])),
    ...undo.flatMap(({ problem, branchId }) =>
      problem ? failure({ ...problem, cause: t`Branch ${branchId}: ${problem.cause}` }) : [],
    ),
  ];
  if (unserved.length > 0) {
    const resources = [...new Set(unserved.map(({ resourceId }) => resourceId))].join(', ');
    gaps.push(unconfigured(t`Undo logs and rows in ${resources}.`, 'database.NAME.url / database.NAME.resource_id'));
  } else if (readings.length === 0 && !transaction?.branches.length) {
    gaps.push(unconfigured(t`Undo logs and markers that it may have left.`, 'database.NAME.url'));
  }
  if (undo.some(({ differences }) => differences.includes('zone'))) {
    gaps.push(unconfigured(t`Times that differ by a whole zone offset.`, 'timezone'));
  }
  const databases = analyses.map(({ settings, missing }) => ({
    name: settings.name,
    branchIds: branches.filter(({ resourceId }) => serves(settings, resourceId)).map(({ branchId }) => ({ branchId })),
    missingTable: missing && { name: settings.undoTable, ...missing },
  }));
  return { undo, databases, gaps };
}
