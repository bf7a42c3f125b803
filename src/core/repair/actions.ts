// The nine repairs, and the statuses at which Seata takes each. A test holds these to a real server's answers.
import { statusesOf } from '../seata/attention.ts';
import { BRANCH_PAUSED, globalStatuses } from '../seata/statuses.ts';

export interface Action {
  target: 'transaction' | 'branch' | 'lock';
  kind: 'retry' | 'pause' | 'resume' | 'delete';
  /** Under /api/v1/console/. */
  path: string;
  statuses: number[];
  /** The request that takes any status, and only forgets. */
  forcePath?: string;
}

const inPhaseTwo = [2, 3, 4, 5, 6, 7];
const deletable = globalStatuses.filter((status) => ![0, 1, 2, 4, 8, 14].includes(status));

export const actions = {
  changeGlobalStatus: {
    target: 'transaction',
    kind: 'retry',
    path: 'globalSession/changeGlobalStatus',
    statuses: [10, 12, 13, 16, 17],
  },
  sendCommitOrRollback: {
    target: 'transaction',
    kind: 'retry',
    path: 'globalSession/sendCommitOrRollback',
    statuses: [...inPhaseTwo, 19, 20],
  },
  stopGlobalSession: {
    target: 'transaction',
    kind: 'pause',
    path: 'globalSession/stopGlobalSession',
    statuses: inPhaseTwo,
  },
  startGlobalSession: {
    target: 'transaction',
    kind: 'resume',
    path: 'globalSession/startGlobalSession',
    statuses: [19, 20],
  },
  deleteGlobalSession: {
    target: 'transaction',
    kind: 'delete',
    path: 'globalSession/deleteGlobalSession',
    statuses: deletable,
    forcePath: 'globalSession/forceDeleteGlobalSession',
  },
  stopBranchRetry: {
    target: 'branch',
    kind: 'pause',
    path: 'branchSession/stopBranchSession',
    statuses: [...inPhaseTwo, 19, 20],
  },
  startBranchRetry: {
    target: 'branch',
    kind: 'resume',
    path: 'branchSession/startBranchSession',
    statuses: globalStatuses,
  },
  deleteBranchSession: {
    target: 'branch',
    kind: 'delete',
    path: 'branchSession/deleteBranchSession',
    statuses: deletable,
    forcePath: 'branchSession/forceDeleteBranchSession',
  },
  deleteGlobalLock: { target: 'lock', kind: 'delete', path: 'globalLock/delete', statuses: globalStatuses },
} satisfies Record<string, Action>;

export type ActionName = keyof typeof actions;
export const actionNames = Object.keys(actions) as ActionName[];

export const MAX_TARGETS = 500;

/** The store is changed only where the coordinator has given up, as it then no longer writes those rows itself. */
export const storeTakes = (name: ActionName, status: number) =>
  ['changeGlobalStatus', 'deleteGlobalSession', 'deleteBranchSession'].includes(name) &&
  statusesOf.failed.includes(status);

export function apiTakes(name: ActionName, status: number, force: boolean): boolean {
  const action: Action = actions[name];
  return (force && action.forcePath !== undefined) || action.statuses.includes(status);
}

/** Seata pauses only a branch that has not begun its phase two. */
export function branchTakes(name: ActionName, branch: { status: number; branchType?: string | undefined }): boolean {
  if (branch.branchType === 'SAGA') return false;
  const { kind } = actions[name];
  return kind === 'delete' || (kind === 'resume' ? branch.status === BRANCH_PAUSED : branch.status <= 2);
}
