import * as z from 'zod';
import { linesOf, marks, partName, purposeOf, statusName, tally } from '../setup/check.ts';
import { oneLine } from '../text/data.ts';
import { paragraphs } from '../text/table.ts';
import { optionalText, query } from './operation.ts';

/** For people: it is not among the tools. */
export const checkConnections = query({
  name: 'checkConnections',
  summary: 'Test each part of an environment, and say how to mend it.',
  effect: 'read',
  input: z.object({ env: optionalText }),

  run: async (_input, context) => ({
    checks: await (await import('../setup/check-environment.ts')).checkEnvironment(context),
  }),

  isFailure: ({ checks }) => checks.some(({ status }) => status === 'fails'),

  render({ checks }) {
    const lines = checks.flatMap((check) => {
      const heading = [marks[check.status], partName(check.part), check.target].filter(Boolean).join(' ');
      const body = [...linesOf(check), purposeOf(check.part)];
      return [`${heading}: ${statusName(check)}`, ...body.map((line) => `    ${line}`)];
    });
    return paragraphs(tally(checks), ...lines.map(oneLine));
  },
});
