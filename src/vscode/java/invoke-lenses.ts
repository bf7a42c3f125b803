import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Problem } from '../../core/problem.ts';
import type { Invokable } from '../../core/source/invokable.ts';
import type { Engine } from '../engine.ts';
import { plainProblem } from '../labels.ts';
import type { Subject } from '../subject.ts';
import { trustedFolders } from './folders.ts';

const SETTING = 'txlens.codeLens';
/** Lenses are asked for at every pause in typing. A change made outside the editor shows after this time. */
const RESCAN_MS = 30_000;

const toSubject = ({ service, method }: Invokable): Subject => ({ kind: 'method', service, method });

function toLens(found: Invokable): vscode.CodeLens {
  const { line, character } = found.at;
  return new vscode.CodeLens(new vscode.Range(line, character, line, character), {
    title: t`Invoke`,
    tooltip: t`Prepare a Dubbo call to ${found.service}`,
    command: 'txlens.invoke',
    arguments: [toSubject(found)],
  });
}

/** No lens at all would say that nothing here can be called, and a notification would come with each edit. */
const failureLens = (error: unknown) =>
  new vscode.CodeLens(new vscode.Range(0, 0, 0, 0), { title: `TxLens: ${plainProblem(error)}`, command: '' });

/** Only the workspace's files decide where a lens goes, so opening a file connects to nothing. */
export function showInvokeLenses(engine: Engine): vscode.Disposable {
  const changed = new vscode.EventEmitter<void>();
  let savedAt = 0;

  async function provideCodeLenses(document: vscode.TextDocument): Promise<vscode.CodeLens[]> {
    if (!vscode.workspace.isTrusted || !vscode.workspace.getConfiguration().get(SETTING)) return [];
    const text = document.getText();
    if (!/\binterface\s|dubbo/i.test(text)) return [];
    const since = Math.max(savedAt, Date.now() - RESCAN_MS);
    const asking = engine.call('serviceMethods', { folders: trustedFolders(), since, text });
    return asking.then(
      (methods) => methods.map(toLens),
      (error: unknown) => [failureLens(error)],
    );
  }

  return vscode.Disposable.from(
    changed,
    vscode.languages.registerCodeLensProvider('java', { provideCodeLenses, onDidChangeCodeLenses: changed.event }),
    vscode.workspace.onDidSaveTextDocument(({ languageId }) => {
      if (languageId !== 'java' && languageId !== 'xml') return;
      savedAt = Date.now();
      changed.fire();
    }),
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration(SETTING) && changed.fire()),
    vscode.workspace.onDidGrantWorkspaceTrust(() => changed.fire()),
  );
}

export async function invokeAtCursor(engine: Engine): Promise<void> {
  const sources = { folders: trustedFolders(), since: Date.now() };
  const editor = vscode.window.activeTextEditor;
  const found =
    editor?.document.languageId === 'java' &&
    (await engine.call('methodAt', {
      ...sources,
      text: editor.document.getText(),
      line: editor.selection.active.line,
    }));
  if (!found) {
    const next = t`Put it in a method of a Java interface, or in one that implements it.`;
    throw new Problem('usage', t`The cursor is not in an interface's method.`, next);
  }
  await vscode.commands.executeCommand('txlens.invoke', toSubject(found));
}
