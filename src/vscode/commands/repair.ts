import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { repairs } from '../../core/operations/repairs.ts';
import { Client } from '../../core/pipeline/client.ts';
import { execute, type Host, type Outcome } from '../../core/pipeline/execute.ts';
import { toProblem } from '../../core/problem.ts';
import { tally } from '../../core/repair/render.ts';
import type { Report } from '../../core/repair/send.ts';
import { titleOf } from '../../core/repair/titles.ts';
import { DATA_END, DATA_START } from '../../core/text/data.ts';
import { plain } from '../labels.ts';
import { repairCommands, type RepairTarget } from '../repair-commands.ts';
import type { Sidebar } from '../views/sidebar.ts';
import type { Row } from '../views/tree.ts';
import { pickTargets } from './repair-targets.ts';

function headline(outcome: Outcome<Report>): string {
  if (!outcome.ok) return `${outcome.problem.cause} ${outcome.problem.next}`;
  const [only, ...others] = outcome.value.results;
  return others.length > 0 ? tally(outcome.value.results) : `${only!.summary} ${only!.reason ?? ''}`;
}

async function tell(title: string, outcome: Outcome<Report>): Promise<void> {
  const show = outcome.isFailure ? vscode.window.showWarningMessage : vscode.window.showInformationMessage;
  const buttons = outcome.ok || outcome.problem.detail ? [t`Show Details`] : [];
  if (!(await show(plain([`${title}:`, headline(outcome), ...outcome.warnings].join(' ')), ...buttons))) return;
  const lines = outcome.text('person').split('\n');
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

/** Until the click, progress stays in the status bar: a toast would cover what the page says will happen. */
function runWithProgress(host: Host, name: keyof typeof repairs, input: object, title: string) {
  const cancel = new AbortController();
  let toast: vscode.Progress<{ message: string }> | undefined;
  const approver: Host['approver'] = async (...asking) => {
    if (!(await host.approver(...asking))) return false;
    const place = { location: vscode.ProgressLocation.Notification, title, cancellable: true };
    void vscode.window.withProgress(place, (progress, token) => {
      toast = progress;
      token.onCancellationRequested(() => cancel.abort());
      return outcome;
    });
    return true;
  };
  const outcome = execute({ ...host, approver }, repairs[name], input, {
    client: new Client('TxLens sidebar'),
    signal: cancel.signal,
    onProgress: (message) => toast?.report({ message }),
  });
  return vscode.window.withProgress({ location: vscode.ProgressLocation.Window, title }, () => outcome);
}

/** Takes the clicked row or the selection, or offers a picker. It only leads to the approval page. */
export async function repair(
  host: Host,
  sidebar: Sidebar,
  command: string,
  clicked?: Row,
  selected?: Row[],
): Promise<void> {
  const { name, force } = repairCommands.get(command)!;
  const title = titleOf(name, force);
  const rows = (selected ?? (clicked ? [clicked] : [])).flatMap(({ node }) =>
    node?.repair?.commands.includes(command) ? node.repair.target : [],
  );
  if (rows.length > 1 && rows.some(({ branchId }) => branchId)) {
    return void vscode.window.showInformationMessage(t`${title}: choose one at a time.`);
  }
  try {
    const targets = rows.length > 0 ? rows : await pickTargets(sidebar.run, command, title);
    if (targets.length === 0) return;
    const outcome = await runWithProgress(host, name, { ...inputFor(targets), ...(force && { force }) }, title);
    void tell(title, outcome);
  } catch (error) {
    const { message, next } = toProblem(error);
    void vscode.window.showWarningMessage(plain(`${message} ${next}`));
  }
}
