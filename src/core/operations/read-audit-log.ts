import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { AuditedCall } from '../pipeline/audit-reader.ts';
import { auditPath } from '../pipeline/audit.ts';
import { oneLine } from '../text/data.ts';
import { isRecord } from '../text/json.ts';
import { paragraphs } from '../text/table.ts';
import { isoTime, localZone, wallClock } from '../text/time.ts';
import { query } from './operation.ts';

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

/** For people: it is not among the tools. */
export const readAuditLog = query({
  name: 'audit',
  summary: 'Show the audit log.',
  effect: 'read',
  input: z.object({ limit: z.int().min(1).max(100_000).optional() }),

  run: async ({ limit = 20 }) => (await import('../pipeline/audit-reader.ts')).readAudit(auditPath(), limit),

  render({ file, calls, more, damaged }) {
    const entries = calls.toReversed().map((call) => {
      const { outcome, env, tool, user, host, client, allowedBy, cause, backup } = call;
      const lines = [
        `${localTime(call)}  ${outcome}  [${env}] ${tool} ${aimOf(call)}`,
        `    ${[`${user}@${host}`, client, allowedBy && t`allowed by: ${allowedBy}`].filter(Boolean).join(', ')}`,
        cause && `    ${cause}`,
        backup && `    ${t`backup: ${backup}`}`,
      ];
      return paragraphs(...lines.map((line) => line && oneLine(line)));
    });
    return paragraphs(
      calls.length === 0 ? t`Nothing is recorded in ${file}.` : t`From ${file}, with times in ${localZone()}:`,
      more && t`There are older entries: raise --limit.`,
      damaged > 0 && t`Lines that could not be read: ${damaged}.`,
      ...entries,
    );
  },
});
