import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Problem } from '../../core/problem.ts';
import { registerCommands, type Editor } from '../editor.ts';
import { isCall, openDraft } from './documents.ts';
import { languageFeatures } from './language.ts';
import { showLenses } from './lenses.ts';
import { markCalls } from './marks.ts';
import { newCall } from './new-call.ts';
import { Runner } from './runner.ts';
import { keepSecretsOutOfFiles } from './saving.ts';
import { SecretKeeper } from './secrets.ts';
import { callsView } from './view.ts';

/** A button gives its document's address. A key or the palette means the document in focus. */
function findCall(given: unknown): vscode.TextDocument | undefined {
  const document =
    given instanceof vscode.Uri
      ? vscode.workspace.textDocuments.find(({ uri }) => String(uri) === String(given))
      : vscode.window.activeTextEditor?.document;
  return document && isCall(document) ? document : undefined;
}

function callFor(given: unknown): vscode.TextDocument {
  const document = findCall(given);
  if (document) return document;
  throw new Problem('usage', t`No call is open.`, t`Open a saved one, or start with Invoke Dubbo Method.`);
}

export function registerInvoke(editor: Editor): vscode.Disposable & { refresh(): void } {
  const { engine } = editor;
  const secrets = new SecretKeeper();
  const runner = new Runner(editor, secrets);
  const lenses = showLenses(editor, runner, secrets);
  const view = callsView(engine);
  const commands = registerCommands({
    invoke: (given: unknown) => newCall(editor, given),
    runCall: (given: unknown, env: unknown) => runner.run(callFor(given), typeof env === 'string' ? env : undefined),
    runCallOn: (given: unknown) => runner.runOn(callFor(given)),
    compareCall: (given: unknown) => runner.compare(callFor(given)),
    cancelCall: (given: unknown) => runner.cancel(findCall(given)),
    forgetCallSecrets(given: unknown) {
      secrets.forget(callFor(given).uri);
      lenses.refresh();
    },
    async reopenCall(id: string) {
      const call = await engine.call('recall', id);
      await openDraft(call, call.text);
    },
    async clearCallHistory() {
      if (!(await vscode.window.showWarningMessage(t`Clear the history of calls?`, { modal: true }, t`Clear`))) return;
      await engine.call('clearHistory', undefined);
      view.refreshHistory();
    },
  });
  const owned = vscode.Disposable.from(
    runner,
    lenses,
    view,
    commands,
    runner.onDidChange(view.refreshHistory),
    markCalls(editor),
    languageFeatures(editor),
    keepSecretsOutOfFiles(editor, secrets),
  );
  return { refresh: view.refresh, dispose: () => void owned.dispose() };
}
