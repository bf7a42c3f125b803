// What the buttons beside a page's remedies do.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Problem } from '../../core/problem.ts';
import { actions, branchTakes, type ActionName } from '../../core/repair/actions.ts';
import { shortResource } from '../../core/seata/resource.ts';
import { oneLine } from '../../core/text/data.ts';
import { sentences } from '../../core/text/sentences.ts';
import { runRepair } from '../commands/repair.ts';
import type { Engine } from '../engine.ts';
import { plain } from '../labels.ts';

type Target = { xid: string; env: string };

/** Gives whether there was any. */
export async function openSql(engine: Engine, target: Target): Promise<boolean> {
  const place = { location: vscode.ProgressLocation.Window, title: t`Open SQL` };
  const { scripts, gaps } = await vscode.window.withProgress(place, () => engine.call('mendingSql', target));
  const troubles = [
    ...gaps,
    ...scripts.flatMap(({ problem }) => (problem ? sentences(problem.cause, problem.next) : [])),
  ];
  if (troubles.length > 0) void vscode.window.showWarningMessage(plain(sentences(...troubles)));
  else if (scripts.length === 0) throw new Problem('not-found', t`No row needs mending now.`, t`Refresh the page.`);

  const written = scripts.filter(({ problem }) => !problem);
  for (const { database, text, savedAs } of written) {
    const heading = oneLine(t`Run this yourself in the database ${database} of ${target.env}. TxLens never runs it.`);
    const document = await (savedAs
      ? vscode.workspace.openTextDocument(savedAs)
      : vscode.workspace.openTextDocument({ language: 'sql', content: `-- ${heading}\n${text}\n` }));
    await vscode.window.showTextDocument(document, { viewColumn: vscode.ViewColumn.Beside, preview: false });
  }
  return written.length > 0;
}

/** The transaction as it is now, in whichever cluster has it. */
async function locate(engine: Engine, { xid, env }: Target) {
  const { clusters } = await engine.run('getTCNameSpaces', { env });
  for (const { namespace, cluster, hasRepairApi } of clusters) {
    const nameSpaceDetail = { namespace, cluster };
    const { transactions } = await engine.run('queryGlobalSession', { env, nameSpaceDetail, paramDto: { xid } });
    if (transactions[0]) return { hasRepairApi, branches: transactions[0].branches ?? [] };
  }
  throw new Problem('not-found', t`The coordinator does not have this transaction.`, t`Refresh the page.`);
}

/** Leads to the approval page. Gives whether the transaction may have changed. */
export async function repairFromPage(engine: Engine, name: ActionName, target: Target): Promise<boolean> {
  const { kind, target: aim } = actions[name];
  if (aim === 'lock' || (aim === 'transaction' && kind !== 'delete')) return runRepair(engine, name, target);

  const { hasRepairApi, branches } = await locate(engine, target);
  // Before Seata 2.4 there is only the force delete, and the approval page says which it is.
  const input = { ...target, ...(kind === 'delete' && !hasRepairApi && { force: true }) };
  if (aim === 'transaction') return runRepair(engine, name, input);
  const choices = branches
    .filter((branch) => branchTakes(name, branch))
    .map(({ branchId, resourceId }) => ({
      label: plain(shortResource(resourceId)),
      description: plain(branchId),
      branchId,
    }));
  if (choices.length === 0) throw new Problem('not-found', t`No branch takes this repair now.`, t`Refresh the page.`);
  const placeHolder = t`Choose the target. You will see the effect before anything is sent.`;
  const chosen = choices.length === 1 ? choices[0] : await vscode.window.showQuickPick(choices, { placeHolder });
  return chosen !== undefined && runRepair(engine, name, { ...input, branchId: chosen.branchId });
}
