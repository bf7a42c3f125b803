import * as z from 'zod';
import type { Health } from '../diagnosis/health.ts';
import { showGaps } from '../diagnosis/render.ts';
import { showStatus } from '../seata/statuses.ts';
import { asData, oneLine } from '../text/data.ts';
import { counted, paragraphs } from '../text/table.ts';
import { duration } from '../text/time.ts';
import { optionalText, query } from './operation.ts';

type Report = Health['clusters'][number];

const aged = (seconds: number | undefined) => (seconds === undefined ? '' : ` ${duration(seconds)}`);

function showFinished({ cause, count, checked, oldestAgeSeconds }: Report['finished']): string {
  const rows = `${cause}: ${counted(count, 'finished row')}, the oldest${aged(oldestAgeSeconds)}. Harmless to the data`;
  const sampled = checked < count ? ` ${checked} were checked for branches; seata.store.url checks all.` : '';
  const advice =
    cause === 'backlog'
      ? ", but the coordinator's clean-up is behind: see its log and store.db.queryLimit."
      : ', and cleared in about 130s.';
  return rows + advice + sampled;
}

function showCluster({ cluster, total, counts, stuck, undiagnosed, finished, locks }: Report): string[] {
  const byStatus = counts.map((group) => `${group.count} ${showStatus(group)}`).join(', ');
  const groups = stuck.map(({ cause, count, lockCount, examples }) => {
    const named = examples.map(
      ({ xid, transactionName = '', ageSeconds }) => `${xid} ${transactionName}`.trim() + aged(ageSeconds),
    );
    return `${cause}: ${count}, holding ${counted(lockCount, 'lock')}: ${named.join(', ')}${count > named.length ? ', …' : ''}`;
  });
  const oldest = locks.oldest.map(
    ({ tableName, pk, xid, ageSeconds }) => `${tableName}:${pk}${aged(ageSeconds)} by ${xid}`,
  );
  return [
    `${cluster}: ${counted(total, 'transaction')}${byStatus && ` (${byStatus})`}, ${counted(locks.total, 'lock')}`,
    ...groups,
    undiagnosed > 0 ? `not diagnosed: ${undiagnosed} more that may be stuck; getAbnormalSessions lists them` : '',
    finished.count > 0 ? showFinished(finished) : '',
    oldest.length > 0 ? `oldest locks: ${oldest.slice(0, 3).join(', ')}` : '',
    oldest.length > 0
      ? `most locked tables${locks.sampled ? `, in ${locks.sampled} locks read` : ''}: ${locks.tables.map(({ table, count }) => `${table} ${count}`).join(', ')}`
      : '',
  ].filter(Boolean);
}

export const healthCheck = query({
  name: 'healthCheck',
  summary: 'Find what is stuck in all Seata clusters, and why. Start here with no xid.',
  effect: 'read',
  uses: 'seata',
  input: z.object({ env: optionalText }),

  run: async (_input, context) => (await import('../diagnosis/health.ts')).checkHealth(context),

  render({ verdict, clusters, nodesDown, hottestRows, notChecked }) {
    const stuck = clusters.flatMap((cluster) => cluster.stuck).reduce((sum, { count }) => sum + count, 0);
    const more = clusters.reduce((sum, { undiagnosed }) => sum + undiagnosed, 0);
    const headlines = {
      attention: `Needs attention: ${stuck} stuck${more > 0 ? ` and ${more} not diagnosed` : ''}, ${counted(nodesDown.length, 'node')} down.${stuck > 0 ? ' diagnoseTransaction gives the remedies for an xid.' : ''}`,
      unknown: 'Unknown: nothing stuck was found, but not everything could be read.',
      healthy: 'Healthy: nothing is stuck.',
    };
    const lines = [
      ...nodesDown.map(({ cluster, problem }) => `down in ${cluster}: ${problem}`),
      ...clusters.flatMap(showCluster),
      ...(hottestRows.length > 0
        ? [
            `most refused rows in recent logs: ${hottestRows.map(({ row, refusals }) => `${row} ${refusals}x`).join(', ')}`,
          ]
        : []),
    ];
    return paragraphs(
      headlines[verdict],
      lines.length > 0 && asData(lines.map(oneLine).join('\n')),
      showGaps(notChecked),
    );
  },
});
