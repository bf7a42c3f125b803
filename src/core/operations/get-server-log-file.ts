import { t } from '@vscode/l10n';
import * as z from 'zod';
import { levels } from '../diagnosis/logs/layout.ts';
import { incompleteLines, tokensForPage } from '../paging.ts';
import { missing } from '../pipeline/context.ts';
import { Problem } from '../problem.ts';
import { timeRange } from '../seata/time-range.ts';
import { asData } from '../text/data.ts';
import { withoutSecrets } from '../text/known-secrets.ts';
import { suggest } from '../text/suggest.ts';
import { counted, paragraphs } from '../text/table.ts';
import { optionalText, query } from './operation.ts';
import { times } from './seata-arguments.ts';

const COORDINATOR = 'coordinator';

export const getServerLogFile = query({
  name: 'getServerLogFile',
  summary: 'Search coordinator and application logs.',
  effect: 'read',
  uses: 'logs',
  input: z.object({
    xid: optionalText,
    keyword: z.string().max(1000).optional(),
    level: z.enum(levels).optional(),
    ...times,
    source: optionalText,
    limit: z.int().min(1).max(200).optional(),
    env: optionalText,
  }),
  normalize: (raw) =>
    typeof raw.level === 'string' ? { ...raw, level: raw.level.toUpperCase().replace('ING', '') } : raw,

  async run({ source, limit = 20, ...filter }, context) {
    const { env, zone, signal } = context;
    if (env.logs.length === 0) throw missing(env, 'seata.logs');
    const sources = env.logs.filter(({ application = COORDINATOR }) => !source || application === source);
    if (sources.length === 0) {
      const names = new Set(env.logs.map(({ application = COORDINATOR }) => application));
      throw new Problem('usage', t`There is no source of logs named ${source!}.`, suggest(source!, [...names]));
    }
    const { searchLogs } = await import('../diagnosis/logs/search.ts');
    const found = await searchLogs(sources, { ...filter, range: timeRange(filter, zone) }, { limit, zone, signal });
    return { ...found, entries: found.entries.map((entry) => ({ ...entry, text: withoutSecrets(entry.text) })) };
  },

  render({ entries, more, filesSearched, incomplete }) {
    const count = `${entries.length} matching ${entries.length === 1 ? 'entry' : 'entries'}`;
    const lines = entries.map(({ source, file, text }, at) => {
      const heading = file === entries[at - 1]?.file ? '' : `== ${source}: ${file}\n`;
      return heading + text.replaceAll('\t', '  ');
    });
    return paragraphs(
      `${count} in ${counted(filesSearched, 'log')}${entries.length > 1 ? ', the newest first' : ''}.` +
        (more ? ' There are older ones: set timeEnd, narrow the filter or raise limit.' : ''),
      incompleteLines(incomplete),
      lines.length > 0 && asData(lines.join('\n')),
    );
  },
  tokens: ({ limit }) => tokensForPage(limit),
  whenCut: 'Narrow the filter, or raise limit for a longer reply.',
});
