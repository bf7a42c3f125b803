// The values behind a call's placeholders. They are kept in memory, until the window closes.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Secrets } from '../../core/calls/secrets.ts';
import { showProblem, type Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { isCall, rangeOf, shortName, type Named } from './documents.ts';

/** A value serves one file, environment, method and place. So no other file gets it, and no edit sends it elsewhere. */
const keyOf = (env: string, { service, method }: Named, place: string) => JSON.stringify([env, service, method, place]);

export class SecretKeeper {
  /** By the file's path, which a new call keeps when it is saved. */
  readonly #files = new Map<string, Map<string, string>>();

  keep({ path }: vscode.Uri, env: string, call: Named, secrets: Secrets): void {
    const kept = this.#files.get(path) ?? new Map<string, string>();
    for (const [place, value] of Object.entries(secrets))
      this.#files.set(path, kept.set(keyOf(env, call, place), value));
  }

  holds = ({ path }: vscode.Uri) => this.#files.has(path);
  forget = ({ path }: vscode.Uri) => this.#files.delete(path);

  /** Asks for those that it lacks. Undefined if the user gives up. */
  async valuesFor(uri: vscode.Uri, env: string, call: Named & { places: string[] }): Promise<Secrets | undefined> {
    const secrets: Secrets = {};
    for (const place of call.places) {
      const value =
        this.#files.get(uri.path)?.get(keyOf(env, call, place)) ??
        (await vscode.window.showInputBox({
          title: plain(t`${shortName(call)} on ${env}`),
          prompt: plain(t`The value of ${place}. It is kept only until this window closes.`),
          password: true,
          ignoreFocusOut: true,
        }));
      if (value === undefined) return undefined;
      secrets[place] = value;
    }
    this.keep(uri, env, call, secrets);
    return secrets;
  }
}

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
