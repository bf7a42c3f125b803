import * as z from 'zod';
import { MAX_TEXT } from '../diagnosis/clue.ts';
import { showDiagnosis } from '../diagnosis/render.ts';
import { oneLine } from '../text/data.ts';
import { sentences } from '../text/sentences.ts';
import { paragraphs } from '../text/table.ts';
import { optionalText, query } from './operation.ts';
import { nameSpaceDetail } from './seata-arguments.ts';

export const diagnoseTransaction = query({
  name: 'diagnoseTransaction',
  summary: 'Why is a Seata transaction stuck or a row locked? Give xid, table+pk, a log as text, or an evidence file.',
  effect: 'read',
  uses: 'seata',
  input: z.object({
    xid: optionalText,
    table: optionalText,
    pk: optionalText,
    text: z.string().max(MAX_TEXT).optional(),
    file: optionalText,
    save: z.enum(['masked', 'unmasked']).optional(),
    nameSpaceDetail,
    env: optionalText,
  }),
  normalize({ tableName, branchId, transactionId, save, ...rest }) {
    const given = {
      table: tableName,
      xid: transactionId ?? branchId,
      ...rest,
      save: save === true ? 'masked' : save || undefined,
    };
    return Object.fromEntries(Object.entries(given).filter(([, value]) => value !== undefined));
  },
  isOffline: ({ file }) => file !== undefined,

  run: async (input, context) => (await import('../diagnosis/investigate.ts')).investigate(input, context),

  isFailure: ({ notSaved }) => notSaved !== undefined,

  render: ({ savedAs, notSaved, fromFile, ...diagnosis }) =>
    paragraphs(
      notSaved && oneLine(sentences('The evidence was not saved.', notSaved.cause, notSaved.next)),
      showDiagnosis(diagnosis),
      fromFile && `This is saved evidence, as it was at ${oneLine(diagnosis.collectedAt)}.`,
      savedAs && `The evidence is saved as ${savedAs}`,
    ),
  whenCut: 'Ask about one xid, or use analyzeUndoLog.',
});
