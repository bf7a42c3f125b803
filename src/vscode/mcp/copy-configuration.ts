import { hostname } from 'node:os';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { sentences } from '../../core/text/sentences.ts';
import { clientForms } from '../../mcp/client-configuration.ts';
import { lastingLaunch } from '../../mcp/relay/install.ts';
import { plain } from '../labels.ts';

export async function copyConfiguration(prepare: () => Promise<unknown>): Promise<void> {
  const choices = clientForms().map((form) => ({ ...form, label: form.client, detail: form.where }));
  const choice = await vscode.window.showQuickPick(choices, { placeHolder: t`Choose the MCP client` });
  if (!choice) return;
  await prepare();
  const content = choice.write(lastingLaunch());
  await vscode.env.clipboard.writeText(content);
  const machine = vscode.env.remoteName
    ? t`It is for a client on ${hostname()}, the remote machine of this window.`
    : t`It works while an editor window is open.`;
  // A notification with no button is cut to one line.
  void vscode.window
    .showInformationMessage(
      plain(sentences(t`Copied the MCP configuration.`, choice.where, machine)),
      t`Show Configuration`,
    )
    .then(async (show) => show && vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content })));
}
