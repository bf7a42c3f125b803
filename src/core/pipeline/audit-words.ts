// How an audited call reads, for the command line and the editor alike.
import { t } from '@vscode/l10n';
import { isRecord } from '../text/json.ts';
import { isoTime, localZone, wallClock } from '../text/time.ts';
import type { AuditedCall } from './audit-reader.ts';

export const localTime = ({ time }: AuditedCall) => wallClock(isoTime(Date.parse(time) || 0, localZone()));

/** What a call was aimed at, in a few words. */
export function aimOf({ input }: AuditedCall): string {
  const { xids, service, method, branchId, tableName, pk, force } = isRecord(input) ? input : {};
  const [first, ...others] = Array.isArray(xids) ? xids : [];
  const parts = [
    first,
    others.length > 0 && `+${others.length}`,
    branchId,
    tableName,
    pk,
    force && 'force',
    service,
    method,
  ];
  return parts.filter((part) => typeof part === 'string').join(' ');
}

/** A call whose last line is not an outcome has no cause of its own. */
export function causeOf({ outcome, cause }: AuditedCall): string | undefined {
  if (cause) return cause;
  if (outcome === 'approved') return t`Nothing has been sent. TxLens was stopped after the click, or is still at work.`;
  if (outcome !== 'unknown') return undefined;
  return t`It may have been sent. TxLens was stopped, could not log the outcome, or is still at work. Look at the state before you repeat it.`;
}

/** What became of each transaction of a set. With no outcome, any of them may have been sent. */
export function resultsOf({ input, outcome, results }: AuditedCall): { xid: string; outcome: string }[] {
  const xids = outcome === 'unknown' && isRecord(input) && Array.isArray(input.xids) ? input.xids : [];
  return results ?? (xids.length > 1 ? xids.map((xid) => ({ xid: String(xid), outcome })) : []);
}
