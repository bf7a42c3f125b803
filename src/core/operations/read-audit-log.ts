import { t } from '@vscode/l10n';
import * as z from 'zod';
import { aimOf, causeOf, localTime, resultsOf } from '../pipeline/audit-words.ts';
import { auditPath } from '../pipeline/audit.ts';
import { outcomeWord } from '../pipeline/outcome-word.ts';
import { oneLine } from '../text/data.ts';
import { paragraphs } from '../text/table.ts';
import { localZone } from '../text/time.ts';
import { query } from './operation.ts';

/** For people: it is not among the tools. */
export const readAuditLog = query({
  name: 'audit',
  summary: 'Show the audit log.',
  effect: 'read',
  input: z.object({ limit: z.int().min(1).max(100_000).optional() }),

  run: async ({ limit = 20 }) => (await import('../pipeline/audit-reader.ts')).readAudit(auditPath(), limit),

  render({ file, calls, more, damaged }) {
    const entries = calls.toReversed().map((call) => {
      const { outcome, env, tool, user, host, client, allowedBy, backup } = call;
      const cause = causeOf(call);
      const unfinished = resultsOf(call).filter((result) => result.outcome !== 'done');
      const lines = [
        `${localTime(call)}  ${outcomeWord(outcome)}  [${env}] ${tool} ${aimOf(call)}`,
        `    ${[`${user}@${host}`, client, allowedBy && t`allowed by: ${allowedBy}`].filter(Boolean).join(', ')}`,
        cause && `    ${cause}`,
        ...unfinished.map((result) => `      ${result.xid}  ${outcomeWord(result.outcome)}`),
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
