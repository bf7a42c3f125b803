// What a repair will do to the data, in plain words. Each sentence counts over all the targets.
import { t } from '@vscode/l10n';
import { BRANCH_PAUSED, directionOf, RUNNING } from '../seata/statuses.ts';
import { sentences } from '../text/sentences.ts';
import { actions } from './actions.ts';
import type { Target } from './plan.ts';
import { branchesOf, locksOf, type Request } from './request.ts';

export interface Effects {
  effects: string[];
  warning?: string | undefined;
  isFinal: boolean;
}

const sum = (targets: Target[], count: (target: Target) => number) =>
  targets.reduce((total, target) => total + count(target), 0);
const heading = (targets: Target[], direction: 'commit' | 'rollback') =>
  targets.filter(({ found }) => directionOf(found.transaction?.status) === direction);
const given = (...lines: (string | false)[]) => lines.filter((line) => line !== false);

const keepValues = (rows: number) =>
  rows === 1
    ? t`This row keeps its new values and can no longer be rolled back.`
    : t`These ${rows} rows keep their new values and can no longer be rolled back.`;

/** The file and redis stores free a whole branch at once. */
export function locksFreed(request: Request, { found, way }: Target) {
  const named = locksOf(request, found);
  if (way.via === 'store' || way.hasLockTable) return named;
  return found.locks.filter((lock) => named.some(({ branchId }) => branchId === lock.branchId));
}

function ofPhaseTwo(request: Request, targets: Target[]): Effects {
  const [rollbacks, commits] = [heading(targets, 'rollback'), heading(targets, 'commit')];
  const branches = (some: Target[]) => some.flatMap(({ found }) => branchesOf(request, found));
  const skipped = request.branchId ? 0 : branches(rollbacks).filter(({ status }) => status === BRANCH_PAUSED).length;
  return {
    effects: given(
      rollbacks.length > 0 &&
        t`The rollback goes on. Branches to undo: ${branches(rollbacks).length - skipped}. Their rows return to their old values, and TCC branches are cancelled.`,
      rollbacks.length > 0 &&
        t`If it gets through, the locks go. A row that is still dirty stops it again, and is not overwritten.`,
      commits.length > 0 &&
        t`The commit goes on. Branches to confirm: ${branches(commits).length}. AT rows keep their new values.`,
    ),
    warning: skipped > 0 ? t`Paused branches: ${skipped}. The rollback will end without ever undoing them.` : undefined,
    isFinal: skipped > 0,
  };
}

function ofPause(request: Request, targets: Target[]): Effects {
  const locks = sum(targets, ({ found }) => locksOf(request, found).length);
  if (request.branchId && heading(targets, 'rollback').length > 0) {
    const warning = t`During a rollback this is no pause: the transaction ends with this branch never undone.`;
    return {
      effects: [locks > 0 ? keepValues(locks) : t`What the branch did or reserved stays as it is.`],
      warning,
      isFinal: true,
    };
  }
  return {
    effects: given(
      t`Retries stop until they are resumed. No data changes.`,
      locks > 0 && t`Rows that stay locked meanwhile: ${locks}.`,
    ),
    isFinal: false,
  };
}

function ofLockDelete(request: Request, targets: Target[]): Effects {
  const freed = sum(targets, (target) => locksFreed(request, target).length);
  const extra = freed - sum(targets, ({ found }) => locksOf(request, found).length);
  const isAlive = targets.some(({ found }) => found.transaction);
  return {
    effects: given(
      t`Locks to free: ${freed}. The rows keep their present values: nothing is restored.`,
      extra > 0 && t`This store frees all of a branch's locks together, so ${extra} of these were not asked for.`,
    ),
    warning: isAlive
      ? t`The transaction still exists. Others can now change its rows, and its rollback would then fail on dirty data.`
      : undefined,
    isFinal: true,
  };
}

function ofDelete(request: Request, targets: Target[]): Effects {
  const { force, branchId } = request;
  const branches = (some: Target[], ...types: string[]) =>
    some.flatMap(({ found }) => branchesOf(request, found)).filter(({ branchType = '' }) => types.includes(branchType))
      .length;
  const locks = sum(targets, ({ found }) => locksOf(request, found).length);
  const [at, reserving] = [branches(targets, 'AT'), branches(targets, 'TCC', 'XA')];
  const againstCommit = branches(heading(targets, 'commit'), 'TCC', 'XA');
  const locksStay = force && branchId && targets.some(({ way }) => way.via === 'api' && way.hasLockTable);
  const isRunning = targets.some(({ found }) => found.transaction?.status === RUNNING);

  const effects = given(
    at > 0 && (locks > 0 ? keepValues(locks) : t`AT rows keep their new values.`),
    at > 0 && (force ? t`Their undo records stay in the business databases.` : t`Their undo records are deleted.`),
    reserving > 0 &&
      (force
        ? t`TCC or XA branches that are neither confirmed nor cancelled, and keep what they reserved: ${reserving}.`
        : t`TCC or XA branches to cancel: ${reserving}.`),
    branches(targets, 'SAGA') > 0 && t`Saga steps are not compensated.`,
    locks > 0 && (locksStay ? t`The branch's locks stay until the transaction ends.` : t`Locks to free: ${locks}.`),
    branchId ? t`The other branches stay as they are.` : t`The coordinator forgets the transaction.`,
  );
  const warnings = given(
    force && t`Force delete: no application is told, and nothing is committed or undone.`,
    isRunning && t`The transaction is still running. Its application will fail when it goes on.`,
    !force &&
      againstCommit > 0 &&
      t`The decision was to commit. Cancelling these branches goes against it, and leaves the business half done.`,
  );
  return { effects, warning: sentences(...warnings) || undefined, isFinal: true };
}

export function effectsOf(request: Request, targets: Target[]): Effects {
  const { kind, target } = actions[request.name];
  if (kind === 'delete') return target === 'lock' ? ofLockDelete(request, targets) : ofDelete(request, targets);
  if (kind === 'pause') return ofPause(request, targets);
  const isPaused = targets.every(({ found }) => found.transaction?.attention === 'paused');
  if (request.branchId && isPaused)
    return {
      effects: [t`The branch is retried once its transaction is resumed. No data changes now.`],
      isFinal: false,
    };
  return ofPhaseTwo(request, targets);
}
