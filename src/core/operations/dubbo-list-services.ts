import * as z from 'zod';
import { headline, incompleteLines } from '../paging.ts';
import { paragraphs, table } from '../text/table.ts';
import { optionalText, pageNum, query } from './operation.ts';

const PAGE_SIZE = 50;
const METHODS_SHOWN = 5;

export const dubboListServices = query({
  name: 'dubbo_list_services',
  summary: 'Search Dubbo services by interface, application or method name.',
  effect: 'read',
  uses: 'dubbo',
  input: z.object({ keyword: optionalText, pageNum, env: optionalText }),

  run: async ({ keyword, pageNum: page = 1 }, context) =>
    (await context.dubbo()).list(keyword, { pageNum: page, pageSize: PAGE_SIZE }),

  render: (result) =>
    paragraphs(
      headline('service', `at ${result.registry}`, result),
      incompleteLines(result.incomplete),
      table(result.services, {
        service: (row) => row.service,
        'group/*:version': (row) => row.keys.map((key) => key.replace(row.service, '*')).join(' '),
        applications: (row) => row.applications.join(' '),
        providers: (row) => row.providers,
        'matching methods': (row) =>
          row.matchingMethods.slice(0, METHODS_SHOWN).join(' ') +
          (row.matchingMethods.length > METHODS_SHOWN ? ' …' : ''),
      }),
    ),
  whenCut: 'Narrow the keyword.',
});
