// Saving a call takes its secrets out, or else warns of them.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { showProblem, type Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { isCall, rangeOf } from './documents.ts';
import type { SecretKeeper } from './secrets.ts';

/** Save As may give a call any name, and so any language. */
function holdsCall(document: vscode.TextDocument): boolean {
  const isCopyOf = (other: vscode.TextDocument) =>
    other.lineCount === document.lineCount && isCall(other) && other.getText() === document.getText();
  return isCall(document) || vscode.workspace.textDocuments.some(isCopyOf);
}

export function keepSecretsOutOfFiles({ engine, configuration }: Editor, keeper: SecretKeeper): vscode.Disposable {
  async function takeOut({ document, reason }: vscode.TextDocumentWillSaveEvent): Promise<vscode.TextEdit[]> {
    const { edits, secrets, text } = await engine.call('takeOutSecrets', document.getText());
    if (edits.length === 0) return [];
    const env = configuration.current().active;
    // Auto Save may have caught a value half typed.
    if (reason === vscode.TextDocumentSaveReason.AfterDelay) keeper.forget(document.uri);
    else if (env) keeper.keep(document.uri, env, await engine.call('outlineCall', { text, toRun: false }), secrets);
    const places = Object.keys(secrets).join(', ') || t`a comment`;
    void vscode.window.showInformationMessage(
      plain(t`Secrets are not saved: ${places}. Run asks for one that this window no longer has.`),
    );
    return edits.map((edit) => vscode.TextEdit.replace(rangeOf(document, edit), edit.content));
  }

  /** The editor can skip the step above, as Save without Formatting does. */
  async function warnOfSaved(document: vscode.TextDocument): Promise<void> {
    const { edits, isDoubtful } = await engine.call('takeOutSecrets', document.getText());
    if (edits.length === 0 && !isDoubtful) return;
    const name = vscode.workspace.asRelativePath(document.uri);
    void vscode.window.showWarningMessage(
      plain(t`${name} was saved with what may be a secret. Remove it before you commit.`),
    );
  }

  return vscode.Disposable.from(
    vscode.workspace.onWillSaveTextDocument((event) => holdsCall(event.document) && event.waitUntil(takeOut(event))),
    vscode.workspace.onDidSaveTextDocument(
      (document) => holdsCall(document) && warnOfSaved(document).catch(showProblem),
    ),
  );
}
