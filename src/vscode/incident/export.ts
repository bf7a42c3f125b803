import { homedir } from 'node:os';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { messageOf, Problem } from '../../core/problem.ts';

interface Exported {
  subject: { xid: string } | undefined;
  markdown: string;
  evidence: string;
}

export async function exportIncident({ subject, markdown, evidence }: Exported): Promise<void> {
  const formats = [
    { label: 'Markdown', detail: t`The page as text, for a ticket or a report`, ending: 'md', content: markdown },
    { label: t`Evidence file`, detail: t`Opens as this page in any TxLens`, ending: 'txlens.json', content: evidence },
  ];
  const format = await vscode.window.showQuickPick(formats, { placeHolder: t`Export, with its values masked` });
  if (!format) return;
  const folder = vscode.workspace.workspaceFolders?.[0]?.uri ?? vscode.Uri.file(homedir());
  const name = ['incident', /\d+$/.exec(subject?.xid ?? '')?.[0]].filter(Boolean).join('-');
  const defaultUri = vscode.Uri.joinPath(folder, `${name}.${format.ending}`);
  const target = await vscode.window.showSaveDialog({ defaultUri });
  if (!target) return;
  await vscode.workspace.fs.writeFile(target, Buffer.from(format.content)).then(undefined, (error: unknown) => {
    throw new Problem('usage', t`Cannot write ${target.fsPath} (${messageOf(error)}).`, t`Choose another place.`);
  });
  vscode.window.setStatusBarMessage(t`Exported.`, 5000);
}
