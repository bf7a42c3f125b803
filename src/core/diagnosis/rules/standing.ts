// Where a transaction stands, as every rule needs to know.
import { t } from '@vscode/l10n';
import { endingStatuses, statusesOf } from '../../seata/attention.ts';
import { directionOf, RUNNING } from '../../seata/statuses.ts';
import type { Case, Sign } from '../evidence.ts';

const failureSigns = new Set<Sign['kind']>(['offline', 'failed', 'dirty', 'undo-unreadable', 'threw']);

export const signsOf = ({ signs }: Case, ...kinds: Sign['kind'][]) => signs.filter(({ kind }) => kinds.includes(kind));
export const quoted = (sign: Pick<Sign, 'source' | 'quote'> | undefined) =>
  sign && `log (${sign.source}): ${sign.quote}`;

export const isRollingBack = ({ transaction }: Case) => directionOf(transaction?.status) === 'rollback';
export const isCommitting = ({ transaction }: Case) => directionOf(transaction?.status) === 'commit';
export const hasGivenUp = ({ transaction }: Case) => statusesOf.failed.includes(transaction?.status ?? -1);
export const branchesOf = ({ transaction }: Case, type?: string) =>
  transaction?.branches.filter(({ branchType }) => !type || branchType === type) ?? [];
export const branchIdsIn = (items: Pick<Sign, 'branchId'>[]) => new Set(items.map(({ branchId }) => branchId));

/** Undo records whose change is still in the rows. */
export const openRecords = ({ undo }: Case) =>
  undo.filter(({ verdict }) => verdict !== 'marker' && verdict !== 'settled');

/** AT branches whose database was read, and has no undo record of them. */
export function branchesWithoutRecord(one: Case) {
  const read = one.databases.filter(({ missingTable }) => !missingTable).flatMap(({ branchIds }) => branchIds);
  const unrecorded = branchIdsIn(read).difference(branchIdsIn(one.undo));
  return branchesOf(one, 'AT').filter(({ branchId }) => unrecorded.has(branchId));
}

/** Phase two is under way, and one look cannot tell a busy moment from a halt. */
export function isBetweenSteps(one: Case): boolean {
  const { transaction, standsStill, signs } = one;
  if (!transaction?.branches.length || !endingStatuses.includes(transaction.status)) return false;
  return !standsStill && !transaction.attention && !signs.some(({ kind }) => failureSigns.has(kind));
}

/** Phase two has begun, and has branches that it does not get through. */
export const isStuck = (one: Case) =>
  branchesOf(one).length > 0 && one.transaction!.status !== RUNNING && !isBetweenSteps(one);

/** Failures of the branches that are still there, from the latest attempt that the logs have. */
export function latestFailures(one: Case): Sign[] {
  const open = branchIdsIn(branchesOf(one));
  const failures = one.signs.filter(
    ({ kind, branchId }) => failureSigns.has(kind) && (!branchId || open.has(branchId) || !one.transaction),
  );
  // The coordinator's own lines are in order: either it reached the application last time, or it did not.
  const isOffline = failures.findLast(({ kind }) => kind === 'offline' || kind === 'failed')?.kind === 'offline';
  const current = failures.filter(({ kind }) => (kind === 'offline') === isOffline);
  const reason = current.findLast(({ kind }) => kind !== 'failed');
  return current.filter(({ kind }) => kind === 'failed' || kind === reason?.kind);
}

export const providerFacts = ({ providers }: Case) =>
  providers.map(({ application, isRegistered }) =>
    isRegistered
      ? t`${application} is registered in Dubbo now.`
      : t`${application} is a Dubbo provider, and is not registered now.`,
  );
