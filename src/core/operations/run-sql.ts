import * as z from 'zod';
import { tokensForPage } from '../paging.ts';
import { counted, paragraphs, table } from '../text/table.ts';
import { optionalText, query } from './operation.ts';

export const runSql = query({
  name: 'runSql',
  summary: 'Run one SELECT on a business database.',
  effect: 'read',
  uses: 'sql',
  input: z.object({
    sql: z.string(),
    database: optionalText,
    maxRows: z.int().min(1).max(1000).optional(),
    env: optionalText,
  }),

  run: async ({ sql, database, maxRows = 50 }, context) =>
    (await import('../database/free-query.ts')).runFreeQuery(context, database, sql, maxRows),

  render({ database, columns, rows, more }) {
    // Quotes tell the text "NULL" and empty text from NULL.
    const cell = (value: string | null | undefined) =>
      value === 'NULL' || value === '' ? `"${value}"` : (value ?? 'NULL');
    const shown = Object.fromEntries(columns.map((name) => [name, (row: (typeof rows)[number]) => cell(row[name])]));
    return paragraphs(
      more
        ? `INCOMPLETE: the first ${counted(rows.length, 'row')} from ${database}. Narrow the query, or raise maxRows.`
        : `${counted(rows.length, 'row')} from ${database}.`,
      table(rows, shown),
    );
  },
  tokens: ({ maxRows = 0 }) => (maxRows > 50 ? tokensForPage(maxRows) : undefined),
  whenCut: 'Select fewer columns or rows.',
});
