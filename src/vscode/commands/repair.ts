import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { outcomeWord } from '../../core/pipeline/outcome-word.ts';
import type { ActionName } from '../../core/repair/actions.ts';
import { tally } from '../../core/repair/render.ts';
import type { Report } from '../../core/repair/send.ts';
import { titleOf } from '../../core/repair/titles.ts';
import { DATA_END, DATA_START } from '../../core/text/data.ts';
import { sentences } from '../../core/text/sentences.ts';
import type { InputOf } from '../../worker/tools.ts';
import type { Engine, Finished } from '../engine.ts';
import { plain } from '../labels.ts';
import { withApprovalProgress } from '../progress.ts';
import { repairCommands, type RepairTarget } from '../repair-commands.ts';
import { rowsOfMenu, type Row } from '../views/tree.ts';
import { pickTargets } from './repair-targets.ts';

function headline(outcome: Finished<Report>): string {
  if (!outcome.ok) return sentences(outcome.problem.cause, outcome.problem.next);
  const [only, ...others] = outcome.value.results;
  return others.length > 0 ? tally(outcome.value.results, outcomeWord) : sentences(only!.summary, only!.reason);
}

async function tell(title: string, outcome: Finished<Report>): Promise<void> {
  const show = outcome.isFailure ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const message = plain(sentences(`${title}:`, headline(outcome), ...outcome.warnings));
  // A notification with no button is cut to one line, which would hide a refusal's next step.
  if (!(await show(message, t`Show Details`))) return;
  const lines = outcome.text.split('\n');
  const content = lines.filter((line) => line !== DATA_START && line !== DATA_END).join('\n');
  await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
}

/** Rows from several clusters leave it to the core to find each. */
function inputFor([first, ...others]: RepairTarget[]) {
  if (others.length === 0) return first!;
  const isOneCluster = others.every(({ nameSpaceDetail }) => nameSpaceDetail === first!.nameSpaceDetail);
  return {
    xids: [first!, ...others].map(({ xid }) => xid),
    ...(isOneCluster && { nameSpaceDetail: first!.nameSpaceDetail }),
  };
}

/** Leads to the approval page, and says what came of it. Gives whether anything may have been sent. */
export async function runRepair(engine: Engine, name: ActionName, input: InputOf<ActionName>): Promise<boolean> {
  const title = titleOf(name, input.force ?? false);
  const outcome = await withApprovalProgress(title, (options) => engine.execute(name, input, options));
  void tell(title, outcome);
  return outcome.ok;
}

/** Takes the clicked row or the selection, or offers a picker. It only leads to the approval page. */
export async function repair(engine: Engine, command: string, clicked?: Row, selected?: Row[]): Promise<void> {
  const { name, force } = repairCommands.get(command)!;
  const title = titleOf(name, force);
  const rows = rowsOfMenu(clicked, selected).flatMap(({ node }) =>
    node.repair?.commands.includes(command) ? node.repair.target : [],
  );
  if (rows.length > 1 && rows.some(({ branchId }) => branchId)) {
    return void vscode.window.showInformationMessage(t`${title}: choose one at a time.`);
  }
  const targets = rows.length > 0 ? rows : await pickTargets(engine.run, command, title);
  if (targets.length > 0) await runRepair(engine, name, { ...inputFor(targets), ...(force && { force }) });
}
