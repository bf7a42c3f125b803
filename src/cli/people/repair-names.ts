import type { ActionName } from '../../core/repair/actions.ts';

/** The word after `txlens repair`. */
export const repairNames: Record<ActionName, string> = {
  changeGlobalStatus: 'retry',
  sendCommitOrRollback: 'send',
  stopGlobalSession: 'pause',
  startGlobalSession: 'resume',
  deleteGlobalSession: 'delete',
  stopBranchRetry: 'stop-branch',
  startBranchRetry: 'resume-branch',
  deleteBranchSession: 'delete-branch',
  deleteGlobalLock: 'free-locks',
};
