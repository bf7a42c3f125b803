import * as z from 'zod';
import { headline, incompleteLines, pagingOf, SMALLER_PAGE, tokensForPage } from '../paging.ts';
import { showTransactions } from '../seata/render.ts';
import { globalStatusCode } from '../seata/statuses.ts';
import { timeRange } from '../seata/time-range.ts';
import { paragraphs } from '../text/table.ts';
import { optionalText, pageNum, pageSize, query } from './operation.ts';
import { alsoAtTopLevel, nameSpaceDetail, times } from './seata-arguments.ts';

/** A reply shows a status as RollbackFailed(12). Either half, or the whole, may come back. */
function statusCode(value: unknown): unknown {
  if (typeof value !== 'string') return value;
  const [, digits] = /^(?:\w+\()?(\d+)\)?$/.exec(value) ?? [];
  return digits ? Number(digits) : (globalStatusCode(value) ?? value);
}

const filters = z.object({
  xid: optionalText,
  applicationId: optionalText,
  status: z.preprocess(statusCode, z.int().min(0).max(127)).optional(),
  transactionName: optionalText,
  withBranch: z.boolean().optional(),
  ...times,
  pageNum,
  pageSize,
});

export const queryGlobalSession = query({
  name: 'queryGlobalSession',
  summary: 'Find Seata transactions. Times are yyyy-MM-dd HH:mm:ss.',
  effect: 'read',
  uses: 'seata',
  readsOneCluster: true,
  input: z.object({ paramDto: filters.optional(), nameSpaceDetail, env: optionalText }),
  normalize: alsoAtTopLevel('paramDto', filters),

  async run({ paramDto = {}, nameSpaceDetail: choice }, context) {
    const { zone } = context;
    const range = timeRange(paramDto, zone);
    const cluster = await context.cluster(choice);
    // Whoever asks for one transaction wants its branches.
    const view = { ...pagingOf(paramDto), zone, withBranch: paramDto.withBranch ?? paramDto.xid !== undefined };
    return { cluster: cluster.label, zone, ...(await cluster.transactions({ ...paramDto, range }, view)) };
  },

  render(result) {
    const whyNone = result.incomplete.length === 0 ? ' Filters are exact, and Seata forgets finished ones.' : '';
    return paragraphs(
      headline('transaction', `in ${result.cluster}`, result) +
        (result.total > 0 ? ` Times are ${result.zone}.` : whyNone),
      incompleteLines(result.incomplete),
      showTransactions(result.transactions),
    );
  },
  tokens: (input) => tokensForPage(input.paramDto?.pageSize),
  whenCut: SMALLER_PAGE,
});
