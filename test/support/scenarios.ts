// The cause that each file of test/lab/seata/scenarios/ must get, for each transaction that it begins. Model-labelled.
export const rightCauses: Record<string, string[]> = {
  'rm-gone': ['resource-offline'],
  'rm-gone-commit': ['resource-offline'],
  commit: ['healthy'],
  'dirty-write': ['dirty-write'],
  'dirty-timeout': ['dirty-write'],
  'dirty-on-update': ['false-dirty'],
  'dirty-scale': ['false-dirty'],
  'same-row-twice': ['rollback-order'],
  'lock-wait': ['lock-wait', 'lock-wait'],
  'orphan-lock': ['orphan-lock', 'orphan-lock'],
  'tcc-cancel-fails': ['phase-two-failing'],
  'tcc-confirm-fails': ['phase-two-failing'],
  'undo-table-missing': ['undo-unreadable'],
  'late-branch': ['timed-out'],
  'undo-log-lost': ['undo-missing'],
  'lingering-commit': ['residue'],
  'lingering-rollback': ['residue'],
  'all-types': ['healthy'],
};

export const causesIn = (diagnosis: { findings: { cause: string }[] }) => diagnosis.findings.map(({ cause }) => cause);

export const without = (keys: Record<string, unknown>, unwanted: RegExp) =>
  Object.fromEntries(Object.entries(keys).filter(([key]) => !unwanted.test(key)));
