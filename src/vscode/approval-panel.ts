import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Approver } from '../core/pipeline/approval.ts';
import { approvalPage } from '../pages/approval.ts';

export function askInWebview(mediaFolder: string): Approver {
  return async (request, signal) => {
    // With the focus here, a space that the user is typing elsewhere could press a button.
    const place = { viewColumn: vscode.ViewColumn.Active, preserveFocus: true };
    const options = { enableScripts: true, localResourceRoots: [] };
    const panel = vscode.window.createWebviewPanel('txlens.approval', t`TxLens approval`, place, options);
    try {
      panel.webview.html = approvalPage(request, { mediaFolder, language: vscode.env.language });
      return await new Promise<boolean>((resolve) => {
        panel.webview.onDidReceiveMessage((answer) => resolve(answer === 'approve'));
        panel.onDidDispose(() => resolve(false));
        signal.addEventListener('abort', () => resolve(false));
      });
    } finally {
      panel.dispose();
    }
  };
}
