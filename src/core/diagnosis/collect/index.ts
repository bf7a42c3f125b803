import { t } from '@vscode/l10n';
import { refuseMaskedInput } from '../../pipeline/mask.ts';
import { Problem } from '../../problem.ts';
import { withoutCredentials } from '../../text/redact.ts';
import { isoTime } from '../../text/time.ts';
import { FORMAT, VERSION, type Case, type Contest, type Evidence, type Gap } from '../evidence.ts';
import { rowsOf, type Target, type Wanted } from '../target.ts';
import { collectCases } from './cases.ts';
import { findHolders, oldestLocks } from './contests.ts';
import { toXid } from './ids.ts';
import type { Scope } from './scope.ts';

const MAX_CASES = 3;
const MAX_CONTESTS = 5;
/** Those at which a transaction waits for an application that is not connected. */
const WAITING_STATUSES = [3, 4, 5, 6, 7, 8];

export function toEvidence({ context }: Scope, cases: Case[], contests: Contest[] = [], gaps: Gap[] = []): Evidence {
  const collectedAt = isoTime(Date.now(), context.zone);
  return { format: FORMAT, version: VERSION, masked: false, env: context.env.name, collectedAt, cases, contests, gaps };
}

/** For text that names a kind of trouble but no transaction. */
async function suspectsOf(scope: Scope, { offlineResource }: Target): Promise<Pick<Target, 'ids' | 'rows'>> {
  if (!offlineResource) {
    const { locks, gaps } = await oldestLocks(scope, {});
    const oldestOfEach = [...Map.groupBy(locks, ({ xid }) => xid).values()].map(([lock]) => lock!);
    if (locks.length > 0)
      return {
        ids: [],
        rows: oldestOfEach.map(({ tableName = '', pk }) => ({ table: tableName, pk })).slice(0, MAX_CASES),
      };
    if (gaps[0]) throw new Problem('unreachable', gaps[0].what, gaps[0].mend);
    throw new Problem(
      'not-found',
      t`The text names no row, and no row is locked now.`,
      t`Paste the whole stack trace, with its causes.`,
    );
  }
  const view = { pageNum: 1, pageSize: 100, zone: scope.context.zone, withBranch: true };
  const pages = await Promise.all(
    scope.sources.flatMap((source) => WAITING_STATUSES.map((status) => source.transactions({ status }, view))),
  );
  const isThere = (resourceId = '') => withoutCredentials(resourceId) === withoutCredentials(offlineResource);
  const stuck = pages
    .flatMap((page) => page.transactions)
    .filter(({ branches }) => branches?.some((branch) => isThere(branch.resourceId)));
  if (stuck.length > 0) return { ids: stuck.map(({ xid }) => xid), rows: [] };
  const cause = t`No stuck transaction was found with a branch on ${offlineResource}.`;
  throw new Problem('not-found', cause, t`Paste the lines around it, which name the xid, or call healthCheck.`);
}

function refusedRows({ xid, signs }: Case): Wanted[] {
  const waits = signs.filter(({ kind }) => kind === 'waits').reverse();
  return waits.flatMap(({ lockKeys = '', quote, source }) =>
    rowsOf(lockKeys).map((row) => ({ ...row, waiter: { xid, quote, source } })),
  );
}

/** Reads the target's transactions, the rows that they were refused, and the transactions that hold those. */
export async function collect(scope: Scope, target: Target): Promise<Evidence> {
  if (scope.context.env.masking) refuseMaskedInput(target.rows.map(({ pk }) => pk));
  const { ids, rows } = target.ids.length + target.rows.length > 0 ? target : await suspectsOf(scope, target);
  const gaps: Gap[] = [];
  function firstFew(xids: string[]): string[] {
    const more = xids.length - MAX_CASES;
    if (more > 0)
      gaps.push({ what: t`${more} more transactions.`, mend: t`Call healthCheck, or name one.`, failed: false });
    return xids.slice(0, MAX_CASES);
  }

  const xids = await Promise.all(firstFew(ids).map((id) => toXid(scope, id)));
  const cases = await collectCases(scope, xids, { pasted: target.pasted });
  const wanted = Map.groupBy([...rows, ...cases.flatMap(refusedRows)], ({ table, pk }) => `${table}:${pk}`);
  const found = await Promise.all([...wanted.values()].slice(0, MAX_CONTESTS).map(([row]) => findHolders(scope, row!)));
  const contests = found.map(({ contest }) => contest);
  const holders = new Set(contests.flatMap((contest) => contest.holders.map(({ xid }) => xid))).difference(
    new Set(xids),
  );
  if (holders.size > 0) cases.push(...(await collectCases(scope, firstFew([...holders]))));
  return toEvidence(scope, cases, contests, [...gaps, ...found.flatMap((one) => one.gaps)]);
}
