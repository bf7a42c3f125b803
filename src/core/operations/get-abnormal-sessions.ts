import * as z from 'zod';
import { headline, incompleteLines, pagingOf, SMALLER_PAGE, tokensForPage } from '../paging.ts';
import { attentionKinds } from '../seata/attention.ts';
import { showTransactions } from '../seata/render.ts';
import { timeRange } from '../seata/time-range.ts';
import { paragraphs } from '../text/table.ts';
import { optionalText, pageNum, pageSize, query } from './operation.ts';
import { alsoAtTopLevel, nameSpaceDetail, times } from './seata-arguments.ts';

const filters = z.object({ withBranch: z.boolean().optional(), ...times, pageNum, pageSize });

export const getAbnormalSessions = query({
  name: 'getAbnormalSessions',
  summary: 'List failed, retrying, paused or overdue transactions.',
  effect: 'read',
  uses: 'seata',
  readsOneCluster: true,
  input: z.object({ abnormalSessionParam: filters.optional(), nameSpaceDetail, env: optionalText }),
  normalize: alsoAtTopLevel('abnormalSessionParam', filters),

  async run({ abnormalSessionParam: filter = {}, nameSpaceDetail: choice }, context) {
    const { zone } = context;
    const range = timeRange(filter, zone);
    const cluster = await context.cluster(choice);
    const view = { ...pagingOf(filter), zone, withBranch: filter.withBranch ?? true };
    return { cluster: cluster.label, zone, ...(await cluster.abnormal(range, view)) };
  },

  render(result) {
    const kinds = attentionKinds.filter((kind) => result.counts[kind] > 0);
    const counts = kinds.map((kind) => `${result.counts[kind]} ${kind}`).join(', ');
    return paragraphs(
      headline('abnormal transaction', `in ${result.cluster}`, result) +
        (counts && ` ${counts}. Times are ${result.zone}.`),
      incompleteLines(result.incomplete),
      showTransactions(result.transactions),
    );
  },
  tokens: (input) => tokensForPage(input.abnormalSessionParam?.pageSize),
  whenCut: SMALLER_PAGE,
});
