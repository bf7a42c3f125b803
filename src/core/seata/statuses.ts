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

/** A code that a newer Seata adds stands for itself. */
export const globalStatusName = (code: number) => globalNames[code] ?? String(code);
export const branchStatusName = (code: number) => branchNames[code] ?? String(code);

export function globalStatusCode(name: string): number | undefined {
  const code = globalNames.findIndex((known) => known.toLowerCase() === name.toLowerCase());
  return code < 0 ? undefined : code;
}

export function showStatus({ status, statusName }: { status: number; statusName: string }): string {
  return statusName === String(status) ? statusName : `${statusName}(${status})`;
}
