import * as z from 'zod';
import { headline, incompleteLines, pagingOf, SMALLER_PAGE, tokensForPage } from '../paging.ts';
import { showLocks } from '../seata/render.ts';
import { timeRange } from '../seata/time-range.ts';
import { paragraphs } from '../text/table.ts';
import { optionalText, pageNum, pageSize, query } from './operation.ts';
import { alsoAtTopLevel, nameSpaceDetail, seataId, times } from './seata-arguments.ts';

const filters = z.object({
  xid: optionalText,
  tableName: optionalText,
  pk: optionalText,
  transactionId: seataId.optional(),
  branchId: seataId.optional(),
  resourceId: optionalText,
  ...times,
  pageNum,
  pageSize,
});

export const queryGlobalLock = query({
  name: 'queryGlobalLock',
  summary: 'List global row locks.',
  effect: 'read',
  uses: 'seata',
  readsOneCluster: true,
  input: z.object({ paramDto: filters.optional(), nameSpaceDetail, env: optionalText }),
  normalize: alsoAtTopLevel('paramDto', filters),

  async run({ paramDto = {}, nameSpaceDetail: choice }, context) {
    const { zone } = context;
    const range = timeRange(paramDto, zone);
    const cluster = await context.cluster(choice);
    const found = await cluster.locks({ ...paramDto, range }, { ...pagingOf(paramDto), zone });
    return { cluster: cluster.label, zone, ...found };
  },

  render: (result) =>
    paragraphs(
      headline('lock', `in ${result.cluster}`, result) +
        (result.locks.some((lock) => lock.lockedAt) ? ` Times are ${result.zone}.` : ''),
      incompleteLines(result.incomplete),
      showLocks(result.locks),
    ),
  tokens: (input) => tokensForPage(input.paramDto?.pageSize),
  whenCut: SMALLER_PAGE,
});
