// How an audited call reads, for the command line and the editor alike.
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
