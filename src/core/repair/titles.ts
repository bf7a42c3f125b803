import { t } from '@vscode/l10n';
import type { ActionName } from './actions.ts';

/** What a repair does, for a person. */
export function titleOf(name: ActionName, force: boolean): string {
  const titles: Record<ActionName, string> = {
    changeGlobalStatus: t`Retry the failed transaction`,
    sendCommitOrRollback: t`Send phase two now`,
    stopGlobalSession: t`Pause the transaction's retries`,
    startGlobalSession: t`Resume the transaction's retries`,
    deleteGlobalSession: force ? t`Force delete the transaction` : t`Delete the transaction`,
    stopBranchRetry: t`Stop the branch's retries`,
    startBranchRetry: t`Resume the branch's retries`,
    deleteBranchSession: force ? t`Force delete the branch` : t`Delete the branch`,
    deleteGlobalLock: t`Free locks by force`,
  };
  return titles[name];
}
