const globalNames = [
  'UnKnown',
  'Begin',
  'Committing',
  'CommitRetrying',
  'Rollbacking',
  'RollbackRetrying',
  'TimeoutRollbacking',
  'TimeoutRollbackRetrying',
  'AsyncCommitting',
  'Committed',
  'CommitFailed',
  'Rollbacked',
  'RollbackFailed',
  'TimeoutRollbacked',
  'TimeoutRollbackFailed',
  'Finished',
  'CommitRetryTimeout',
  'RollbackRetryTimeout',
  'Deleting',
  'StopCommitOrCommitRetry',
  'StopRollbackOrRollbackRetry',
];

const branchNames = [
  'Unknown',
  'Registered',
  'PhaseOne_Done',
  'PhaseOne_Failed',
  'PhaseOne_Timeout',
  'PhaseTwo_Committed',
  'PhaseTwo_CommitFailed_Retryable',
  'PhaseTwo_CommitFailed_Unretryable',
  'PhaseTwo_Rollbacked',
  'PhaseTwo_RollbackFailed_Retryable',
  'PhaseTwo_RollbackFailed_Unretryable',
  'PhaseTwo_CommitFailed_XAER_NOTA_Retryable',
  'PhaseTwo_RollbackFailed_XAER_NOTA_Retryable',
  'PhaseOne_RDONLY',
  'STOP_RETRY',
];

export const DELETING = 18;
export const BRANCH_PAUSED = 14;

export const globalStatuses = [...globalNames.keys()];

/** A code that a newer Seata adds stands for itself. */
export const globalStatusName = (code: number) => globalNames[code] ?? String(code);
export const branchStatusName = (code: number) => branchNames[code] ?? String(code);

export function globalStatusCode(name: string): number | undefined {
  const code = globalNames.findIndex((known) => known.toLowerCase() === name.toLowerCase());
  return code < 0 ? undefined : code;
}

const commitStatuses = [2, 3, 8, 9, 10, 16, 19];
const rollbackStatuses = [4, 5, 6, 7, 11, 12, 13, 14, 17, 20];

/** What has been decided for a transaction, if anything. */
export function directionOf(status = -1): 'commit' | 'rollback' | undefined {
  return commitStatuses.includes(status) ? 'commit' : rollbackStatuses.includes(status) ? 'rollback' : undefined;
}

/** The status at which the coordinator takes up again what it gave up at this one. */
export const retryStatusOf = (status: number) => (directionOf(status) === 'commit' ? 3 : status === 14 ? 7 : 5);

export function showStatus({ status, statusName }: { status: number; statusName: string }): string {
  return statusName === String(status) ? statusName : `${statusName}(${status})`;
}

/** The status that Seata calls Begin. */
export const RUNNING = 1;
