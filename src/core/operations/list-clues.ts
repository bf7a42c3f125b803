import * as z from 'zod';
import type { Source } from '../seata/source.ts';
import { optionalText, query } from './operation.ts';

const FIRST_PAGE = { pageNum: 1, pageSize: 100 };

/** What a person may want to ask about: stuck xids, locked tables or their locked keys. It is not among the tools. */
export const listClues = query({
  name: 'listClues',
  summary: 'List stuck transactions, locked tables or locked keys.',
  effect: 'read',
  uses: 'seata',
  input: z.object({ of: z.enum(['xid', 'tableName', 'pk']), table: optionalText, env: optionalText }),

  async run({ of, table }, context) {
    const view = { ...FIRST_PAGE, zone: context.zone, withBranch: false };
    async function read(source: Source) {
      if (of === 'xid') {
        const page = await source.abnormal(undefined, view);
        return { ...page, values: page.transactions.map(({ xid }) => xid) };
      }
      const page = await source.locks({ tableName: table }, view);
      return { ...page, values: page.locks.flatMap((lock) => lock[of] ?? []) };
    }
    const { sources, gaps } = await (await context.seata()).clusters(undefined, context.signal);
    const pages = await Promise.all(sources.map(read));
    return {
      // Under its own name, which masking goes by.
      clues: [...new Set(pages.flatMap(({ values }) => values))].map((value) => ({ [of]: value })),
      isPartial:
        gaps.length > 0 || pages.some(({ total, incomplete }) => total > FIRST_PAGE.pageSize || incomplete.length > 0),
    };
  },

  render: ({ clues }) => clues.flatMap(Object.values).join('\n'),
});
