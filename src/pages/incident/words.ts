// A person's names for what the evidence holds as codes.
import { t } from '@vscode/l10n';
import type { BranchUndo, Difference, Sign } from '../../core/diagnosis/evidence.ts';
import type { Cause } from '../../core/diagnosis/rules/finding.ts';

export type Tone = 'bad' | 'warn' | 'good' | 'plain';

export interface Label {
  text: string;
  tone: Tone;
}

const labelled =
  <Key extends string>(labels: () => Record<Key, [text: string, tone: Tone]>) =>
  (key: Key): Label => {
    const [text, tone] = labels()[key];
    return { text, tone };
  };

export const causeLabel = labelled<Cause>(() => ({
  'undo-missing': [t`Undo record missing`, 'bad'],
  'undo-skipped': [t`A branch was never undone`, 'bad'],
  'dirty-write': [t`Dirty write`, 'bad'],
  'rollback-order': [t`Branches undone in the wrong order`, 'bad'],
  'undo-unreadable': [t`Undo record unreadable`, 'bad'],
  'false-dirty': [t`False dirty write`, 'bad'],
  'orphan-lock': [t`Orphan lock`, 'bad'],
  'resource-offline': [t`Application offline`, 'bad'],
  'phase-two-failing': [t`Phase two keeps failing`, 'bad'],
  paused: [t`Retries paused`, 'warn'],
  'retry-needed': [t`Needs a retry`, 'warn'],
  'coordinator-stalled': [t`Coordinator stalled`, 'bad'],
  unknown: [t`Cause not known`, 'warn'],
  'lock-wait': [t`Lock wait`, 'warn'],
  'timed-out': [t`Timed out`, 'plain'],
  backlog: [t`Clean-up backlog`, 'plain'],
  residue: [t`Finished`, 'good'],
  healthy: [t`Nothing is wrong`, 'good'],
}));

export const signLabel = labelled<Sign['kind']>(() => ({
  registered: [t`Registered`, 'plain'],
  committed: [t`Committed`, 'good'],
  'rolled-back': [t`Rolled back`, 'good'],
  timeout: [t`Timed out`, 'warn'],
  refused: [t`Late branch refused`, 'warn'],
  'first-phase-failed': [t`Phase one failed`, 'warn'],
  marker: [t`No undo record`, 'warn'],
  offline: [t`Application offline`, 'bad'],
  failed: [t`Phase two failed`, 'bad'],
  dirty: [t`Found a dirty row`, 'bad'],
  'undo-unreadable': [t`Undo record unreadable`, 'bad'],
  threw: [t`Threw an exception`, 'bad'],
  waits: [t`Was refused a lock`, 'warn'],
  blocks: [t`Blocked a request`, 'warn'],
}));

export const verdictLabel = labelled<BranchUndo['verdict']>(() => ({
  dirty: [t`Rows are dirty`, 'bad'],
  clean: [t`Rows are clean`, 'good'],
  unknown: [t`Rows may be dirty`, 'warn'],
  unread: [t`Rows not compared`, 'warn'],
  marker: [t`No undo record`, 'warn'],
  settled: [t`Settled by hand`, 'plain'],
}));

export const differenceLabel = labelled<Difference | 'unwritable'>(() => ({
  value: [t`Changed since`, 'bad'],
  'row-gone': [t`The row is gone`, 'bad'],
  'row-exists': [t`The row is back`, 'bad'],
  'column-gone': [t`The column is gone`, 'bad'],
  'self-updating': [t`Updates itself`, 'warn'],
  scale: [t`Another scale`, 'warn'],
  type: [t`Another type`, 'warn'],
  serializer: [t`Read back in another form`, 'warn'],
  zone: [t`Off by a time zone`, 'warn'],
  unreadable: [t`Could not be read`, 'warn'],
  unwritable: [t`Cannot be written back`, 'bad'],
}));
