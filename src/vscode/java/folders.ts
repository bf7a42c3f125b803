import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Problem } from '../../core/problem.ts';

/** The only way to the workspace's Java, so that none is read before it is trusted. */
export function trustedFolders(): string[] {
  if (!vscode.workspace.isTrusted) {
    const next = t`Run Workspaces: Manage Workspace Trust, and try again.`;
    throw new Problem('refused', t`TxLens reads no source code in an untrusted workspace.`, next);
  }
  return (vscode.workspace.workspaceFolders ?? []).flatMap(({ uri }) => (uri.scheme === 'file' ? uri.fsPath : []));
}
