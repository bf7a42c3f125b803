// Gathers all that there is on some transactions. Sources are read at once, and none can fail the others.
import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import type { Context } from '../../pipeline/context.ts';
import { attempt, isProblem } from '../../problem.ts';
import type { Contents } from '../../seata/source.ts';
import { RUNNING } from '../../seata/statuses.ts';
import type { Case, Gap } from '../evidence.ts';
import {
  branchIdsIn,
  branchesOf,
  branchesWithoutRecord,
  isBetweenSteps,
  isRollingBack,
  openRecords,
} from '../rules/standing.ts';
import type { Extent } from '../undo/to-evidence.ts';
import { lookUp, standingIn } from './coordinator.ts';
import { fromDatabases, readDatabases } from './databases.ts';
import { fromLogs } from './logs.ts';
import { failure, unconfigured, type Scope } from './scope.ts';

/** Over two of the coordinator's rounds, which come every second. */
const WATCH_MS = 2500;
const USUAL_EXTENT: Extent = { rows: 20, characters: 200 };
/** For a backup. */
export const WHOLE_EXTENT: Extent = { rows: 20_000, characters: Infinity, keepsRecords: true };
const AT_ONCE = 8;

export interface Options {
  pasted?: string | undefined;
  extent?: Extent;
  /** False where it is not worth waiting to see whether a phase two moves. */
  watches?: boolean;
  /** Spares the first look its lookups. A second look always asks again. */
  contents?: Contents | undefined;
}

/** A client id is application:ip:port. */
const applicationsOf = (transaction: Case['transaction']) => [
  ...new Set(transaction?.branches.flatMap(({ clientId }) => clientId?.split(':')[0] ?? [])),
];

async function fromRegistry(
  context: Context,
  transaction: Case['transaction'],
): Promise<Pick<Case, 'providers' | 'gaps'>> {
  const applications = applicationsOf(transaction);
  const { dubbo: settings } = context.env;
  const isListed = settings?.kind === 'registry' && settings.registry.kind !== 'unsupported';
  if (!isListed || applications.length === 0) return { providers: [], gaps: [] };
  const providers = await attempt(context.dubbo().then((dubbo) => dubbo.presence(applications)));
  // It is a hint, and no verdict rests on it.
  return isProblem(providers)
    ? { providers: [], gaps: [{ ...failure(providers.toJSON()), failed: false }] }
    : { providers, gaps: [] };
}

/** An application's own log matters where its phase two fails. */
function missingApplicationLogs({ env }: Context, transaction: Case['transaction']): Gap[] {
  if (!transaction || transaction.status === RUNNING) return [];
  return applicationsOf(transaction)
    .filter((name) => !env.logs.some(({ application }) => application === name))
    .map((name) => unconfigured(t`The log of ${name}.`, `application.${name}.logs`));
}

async function look(
  scope: Scope,
  xids: string[],
  { pasted, extent = USUAL_EXTENT, contents }: Options,
): Promise<Case[]> {
  const { context } = scope;
  const standingOf = async (xid: string) =>
    (contents && standingIn(contents, xid, context.zone, extent.rows)) ?? lookUp(scope, xid, extent.rows);
  // A request's deadline runs while it queues, so they are not all made at once.
  const lookups = pLimit(AT_ONCE).map(xids, async (xid) => ({ xid, ...(await standingOf(xid)) }));
  const [standings, readings, logs, registrations] = await Promise.all([
    lookups,
    pLimit(AT_ONCE).map(xids, (xid) => readDatabases(context, xid)),
    lookups.then((subjects) => fromLogs(context, subjects, pasted)),
    lookups.then((subjects) => Promise.all(subjects.map(({ transaction }) => fromRegistry(context, transaction)))),
  ]);
  return standings.map((standing, at) => {
    const data = fromDatabases(readings[at]!, standing.transaction, extent);
    const registration = registrations[at]!;
    const gaps = [standing, data, logs, registration].flatMap((part) => part.gaps);
    gaps.push(...missingApplicationLogs(context, standing.transaction));
    return {
      ...standing,
      ...data,
      ...registration,
      signs: logs.signs[at]!,
      logsAreWhole: logs.logsAreWhole,
      standsStill: false,
      gaps,
    };
  });
}

/** Sources that disagree may only have been read on either side of a step of the transaction. */
function mayBeTorn(one: Case): boolean {
  if (one.lookup === 'failed') return false;
  const listed = branchIdsIn(branchesOf(one));
  return (
    (one.lookup === 'absent' && one.lockCount > 0) ||
    (one.transaction?.status === RUNNING && one.undo.some(({ verdict }) => verdict === 'dirty')) ||
    openRecords(one).some(({ branchId }) => !listed.has(branchId)) ||
    (isRollingBack(one) && branchesWithoutRecord(one).length > 0)
  );
}

const shapeOf = ({ transaction }: Case) =>
  JSON.stringify([transaction?.status, transaction?.branches.map(({ branchId }) => branchId)]);

export async function collectCases(scope: Scope, xids: string[], options: Options = {}): Promise<Case[]> {
  const cases = await look(scope, xids, options);
  const isWatched = (one: Case) => options.watches !== false && isBetweenSteps(one);
  const doubtful = cases.filter((one) => mayBeTorn(one) || isWatched(one));
  if (doubtful.length === 0) return cases;

  const watches = doubtful.some(isWatched);
  if (watches) await sleep(WATCH_MS, undefined, { signal: scope.context.signal });
  const later = await look(
    scope,
    doubtful.map(({ xid }) => xid),
    { ...options, contents: undefined, pasted: xids.length > 1 ? undefined : options.pasted },
  );
  return cases.map((first) => {
    const second = later[doubtful.indexOf(first)];
    return second ? { ...second, standsStill: watches && shapeOf(first) === shapeOf(second) } : first;
  });
}
