import { t } from '@vscode/l10n';
import { repairs } from '../../core/operations/repairs.ts';
import { outcomeWord } from '../../core/pipeline/outcome-word.ts';
import { Problem } from '../../core/problem.ts';
import { actions, MAX_TARGETS, type ActionName } from '../../core/repair/actions.ts';
import { tally } from '../../core/repair/render.ts';
import type { Report, Result } from '../../core/repair/send.ts';
import { showStatus } from '../../core/seata/statuses.ts';
import { sentences } from '../../core/text/sentences.ts';
import { indented, paint, prose, sections, type Lines } from './layout.ts';
import { showNext } from './notes.ts';
import { clusterOf, type Common } from './options.ts';
import type { Session, Work } from './run.ts';

type Options = Common & Partial<Record<'branch' | 'table' | 'pk' | 'resource', string>> & { force?: boolean };

const tones = { done: 'good', retrying: 'warn', 'not-sent': 'warn', unknown: 'bad', failed: 'bad' } as const;

const wordsOf = ({ outcome, summary, reason }: Result) => sentences(t`${outcomeWord(outcome)}: ${summary}`, reason);

function showTarget({ xid, status, statusName, details = [] }: Result): Lines {
  const state = status === undefined ? '' : `  ${showStatus({ status, statusName: statusName! })}`;
  return [indented(xid + state), ...details.map((line) => prose(line, { lead: '    ' }))];
}

function show(session: Session, { results, backup }: Report): string {
  // What needs someone comes last, where a long list leaves it on the screen.
  const { done = [], open = [] } = Object.groupBy(results, ({ outcome }) => (outcome === 'done' ? 'done' : 'open'));
  const groups = [...Map.groupBy([...done, ...open], wordsOf)].map(([words, alike]) => [
    prose(session.labelled(words), { style: tones[alike[0]!.outcome] }),
    ...alike.flatMap(showTarget),
  ]);
  return sections(
    ...groups,
    [
      results.length > 1 && paint('heading', tally(results, outcomeWord)),
      backup && paint('plain', t`backup: ${backup}`),
    ],
    open[0] ? showNext(t`To see how it stands now:`, session.command('diagnose', [open[0].xid])) : [],
  );
}

export const repair =
  (name: ActionName): Work<Options> =>
  async (session, options, words) => {
    // zsh hands over a variable that holds several lines as one word.
    const xids = words.flatMap((word) => word.trim().split(/\s+/));
    if (xids.includes('')) throw new Problem('usage', t`The xid is empty.`, t`Correct it and call again.`);
    if (xids.length > MAX_TARGETS)
      throw new Problem('usage', t`One approval covers ${MAX_TARGETS} transactions at most.`, t`Split the list.`);
    const report = await session.perform(repairs[name], {
      ...(actions[name].target === 'branch' ? { xid: words[0] } : { xids }),
      branchId: options.branch,
      tableName: options.table,
      pk: options.pk,
      resourceId: options.resource,
      force: options.force,
      nameSpaceDetail: clusterOf(options),
    });
    return { value: report, text: () => show(session, report) };
  };
