import { diagnose } from '../diagnosis/diagnose.ts';
import { showDiagnosis } from '../diagnosis/render.ts';
import { diagnoseTransaction } from './diagnose-transaction.ts';
import { query } from './operation.ts';

/** A diagnosis with all the evidence behind it, for the transaction page. It is not among the tools. */
export const inspectTransaction = query({
  name: 'inspect',
  summary: diagnoseTransaction.summary,
  effect: 'read',
  uses: 'seata',
  input: diagnoseTransaction.input.omit({ save: true }),
  isOffline: ({ file }) => file !== undefined,

  async run(input, context) {
    const evidence = await (await import('../diagnosis/investigate.ts')).evidenceFor(input, context);
    return { ...diagnose(evidence), evidence };
  },

  render: (inspection) => showDiagnosis(inspection),
});

export type Inspection = Awaited<ReturnType<typeof inspectTransaction.run>>;
