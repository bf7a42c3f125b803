import { t } from '@vscode/l10n';
import { MAX_TEXT } from '../../core/diagnosis/clue.ts';
import type { Diagnosis } from '../../core/diagnosis/diagnose.ts';
import type { Finding, Remedy } from '../../core/diagnosis/rules/finding.ts';
import { diagnoseTransaction } from '../../core/operations/diagnose-transaction.ts';
import { Problem } from '../../core/problem.ts';
import { actionNames, actions } from '../../core/repair/actions.ts';
import { shortResource } from '../../core/seata/resource.ts';
import { showStatus } from '../../core/seata/statuses.ts';
import { oneLine } from '../../core/text/data.ts';
import { sentences } from '../../core/text/sentences.ts';
import { duration } from '../../core/text/time.ts';
import { causeLabel } from '../../pages/incident/words.ts';
import { readStdin } from './input.ts';
import { indented, paint, prose, sections, table, type Lines } from './layout.ts';
import { showGaps } from './notes.ts';
import { clusterOf, type Common } from './options.ts';
import { repairNames } from './repair-names.ts';
import type { Session, Work } from './run.ts';
import { showComparison, undo } from './undo.ts';

interface Options extends Common, Partial<Record<'table' | 'pk' | 'file' | 'branch', string>> {
  save?: boolean;
  saveUnmasked?: boolean;
  undo?: boolean;
}

type Summary = Diagnosis['transactions'][number];

/** One word is an evidence file, a row or an id. More are a piece of a log. */
async function questionIn(words: string[]): Promise<object> {
  const clue = (words.join() === '-' ? new TextDecoder().decode(await readStdin()) : words.join(' ')).trim();
  if (clue.length > MAX_TEXT) {
    const next = t`Give only the lines around the error, such as with grep or tail.`;
    throw new Problem('usage', t`The text is over ${MAX_TEXT} characters.`, next);
  }
  if (words.length === 1 && words[0]!.endsWith('.json')) return { file: words[0] };
  if (/\s/.test(clue)) return { text: clue };
  const [, name, pk] = /^(?!xid:)([\p{L}\d_$]+):([^:]+)$/iu.exec(clue) ?? [];
  return name ? { table: name, pk } : { xid: clue };
}

function commandsFor(session: Session, { tool, branchIds = [] }: Remedy, { xid, branches }: Summary): string[] {
  if (tool === 'analyzeUndoLog') return [session.command('diagnose', [xid], { undo: true })];
  const name = actionNames.find((one) => one === tool);
  if (!name) return [];
  const repair = (branch?: string) => session.command(`repair ${repairNames[name]}`, [xid], { branch });
  if (actions[name].target !== 'branch') return [repair()];
  if (branchIds.length > 0) return branchIds.map(repair);
  // With no evidence against one, which of several branches to give up is not ours to choose.
  return [repair(branches.length === 1 ? branches[0]!.branchId : 'BRANCH')];
}

function showFinding(found: Finding, isOneOfSeveral: boolean, commands: (remedy: Remedy) => string[]): Lines[] {
  const { cause, certain, xid, summary, evidence, rows, remedies, avoid } = found;
  const { text, tone } = causeLabel(cause);
  const steps = remedies.flatMap(({ action, forPerson = action, effect, tool }, at) => [
    prose(sentences(forPerson, t`Effect on the data: ${effect}`), { lead: `  ${at + 1}. ` }),
    ...(remedies.findIndex((one) => one.tool === tool) === at
      ? commands(remedies[at]!).map((line) => indented(line, 7))
      : []),
  ]);
  const title = certain || cause === 'unknown' ? text : t`${text} (likely)`;
  return [
    [paint(tone, isOneOfSeveral && xid ? `${title}  ${xid}` : title), prose(summary)],
    evidence.map((line) => prose(line, { lead: '  - ' })),
    showComparison(rows, { all: false }),
    [steps.length > 0 && paint('heading', t`What to do`), ...steps],
    avoid.map((warning) => prose(warning, { lead: '  ! ', style: 'warn' })),
  ];
}

function stateOf({ status, statusName, lookup }: Summary): string {
  if (status !== undefined) return showStatus({ status, statusName: statusName! });
  return lookup === 'absent' ? t`Not at the coordinator` : t`Status not read`;
}

function showTransaction(one: Summary): Lines {
  const { xid, ageSeconds, lockCount, locks, branches, providers } = one;
  const held = locks.map(({ tableName, pk }) => `${tableName}:${pk}`).join(' ');
  const facts: [string, string | false | undefined][] = [
    [t`Status`, stateOf(one)],
    [t`Application`, one.applicationId],
    [t`Name`, one.transactionName],
    [t`Age`, ageSeconds !== undefined && duration(ageSeconds)],
    [t`Locks`, lockCount > 0 && held + (lockCount > locks.length ? ` (+${lockCount - locks.length})` : '')],
    ...branches.map(({ branchId, branchType = '', resourceId }): [string, string] => [
      t`Branch`,
      `${branchId} ${branchType} ${shortResource(resourceId)}`,
    ]),
    ...providers.map(({ application, isRegistered }): [string, string] => [
      'Dubbo',
      isRegistered ? t`${application} is registered` : t`${application} is not registered`,
    ]),
  ];
  return table(
    facts.filter(([, value]) => value),
    [
      [t`Transaction`, ([label]) => label],
      [xid, ([, value]) => value as string],
    ],
  );
}

export const diagnose: Work<Options> = async (session, options, words) => {
  const nameSpaceDetail = clusterOf(options);
  if (options.undo || options.branch) return undo(session, words, options.branch, nameSpaceDetail);

  const { table: tableName, pk, file } = options;
  const save = options.saveUnmasked ? 'unmasked' : options.save && 'masked';
  const input = { table: tableName, pk, file, ...(await questionIn(words)), save, nameSpaceDetail };
  const diagnosis = await session.perform(diagnoseTransaction, input);
  const { findings, transactions, notChecked, fromFile, savedAs, notSaved, collectedAt } = diagnosis;

  function show(found: Finding): Lines[] {
    // Saved evidence may be of another time and environment than a command would reach.
    const subject = fromFile ? undefined : transactions.find(({ xid }) => xid === found.xid);
    return showFinding(found, transactions.length > 1, (step) => (subject ? commandsFor(session, step, subject) : []));
  }
  const text = () =>
    session.labelled(
      sections(
        ...findings.flatMap(show),
        ...transactions.map(showTransaction),
        showGaps(notChecked),
        [fromFile && prose(t`This is saved evidence, as it was at ${collectedAt}.`)],
        [savedAs && paint('plain', t`The evidence is saved as ${savedAs}`)],
      ),
    );
  const remarks = [notSaved && oneLine(t`The evidence was not saved. ${notSaved.cause} ${notSaved.next}`)];
  return { value: diagnosis, text, remarks, isPartial: notChecked.some(({ failed }) => failed) };
};
