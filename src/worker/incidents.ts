import { evidenceText } from '../core/diagnosis/evidence-file.ts';
import { showSteps } from '../core/diagnosis/render.ts';
import { analyzeUndoLog } from '../core/operations/analyze-undo-log.ts';
import { inspectTransaction } from '../core/operations/inspect-transaction.ts';
import type { Host } from '../core/pipeline/execute.ts';
import { sentences } from '../core/text/sentences.ts';
import { incidentBody, type Mode } from '../pages/incident/body.ts';
import { incidentOf } from '../pages/incident/incident.ts';
import { toMarkdown } from '../pages/incident/markdown.ts';
import type { Caller } from './calls.ts';
import { perform, orThrow, type Progress } from './tools.ts';

export type Question = Partial<Record<'xid' | 'table' | 'pk' | 'text' | 'file' | 'env', string | undefined>> & {
  nameSpaceDetail?: object | undefined;
};

export const incidentCalls = (host: Host) => ({
  /** All that a transaction page needs, so that Reveal and Export show the very moment that the page does. */
  async incident({ question, origin }: { question: Question; origin: Mode['origin'] }, caller: Caller<Progress>) {
    const outcome = orThrow(await perform(host, inspectTransaction, question, caller));
    const [usual, revealed] = [incidentOf(outcome.value), incidentOf(outcome.withMasking(false))];
    const isMasked = JSON.stringify(usual) !== JSON.stringify(revealed);
    // What leaves the editor is masked, whatever the environment's setting and the page's state.
    const shared = outcome.withMasking(true);
    return {
      env: usual.env,
      subject: usual.transactions[0] && {
        xid: usual.transactions[0].xid,
        name: outcome.value.transactions[0]!.transactionName,
      },
      title: usual.transactions[0]?.name ?? usual.verdicts[0]?.title ?? '',
      body: incidentBody(usual, { origin, values: isMasked ? 'masked' : 'plain' }),
      revealedBody: isMasked ? incidentBody(revealed, { origin, values: 'revealed' }) : undefined,
      markdown: toMarkdown(incidentOf(shared)),
      evidence: evidenceText(shared.evidence, { masked: true }),
    };
  },

  /** The SQL that gets a rollback through: for each database the text, or the private file that has it. */
  async mendingSql(input: { xid: string; env: string }, caller: Caller<Progress>) {
    const { sql, notChecked } = orThrow(await perform(host, analyzeUndoLog, input, caller)).value;
    return {
      scripts: sql.map(({ steps, ...script }) => ({ ...script, text: steps && showSteps(steps) })),
      gaps: notChecked.filter(({ failed }) => failed).map(({ what, mend }) => sentences(what, mend)),
    };
  },
});
