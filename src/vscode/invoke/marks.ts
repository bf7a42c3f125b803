// Errors and Java types in a call. The worker does the work.
import * as vscode from 'vscode';
import type { checkCall } from '../../core/calls/check.ts';
import type { Editor } from '../editor.ts';
import { CALLS, isCall, mayUse, rangeOf } from './documents.ts';

const TYPING_MS = 250;

type Checked = Awaited<ReturnType<typeof checkCall>>;

export function markCalls({ engine, configuration }: Editor): vscode.Disposable {
  const diagnostics = vscode.languages.createDiagnosticCollection('TxLens');
  const hints = new WeakMap<vscode.TextDocument, { version: number; found: Checked['hints'] }>();
  const hintsChanged = new vscode.EventEmitter<void>();
  const timers = new WeakMap<vscode.TextDocument, NodeJS.Timeout>();

  async function check(document: vscode.TextDocument): Promise<void> {
    const [timer, { version }] = [timers.get(document), document];
    const { remarks, hints: found } = await engine.call('checkCall', document.getText());
    if (timers.get(document) !== timer) return;
    const marks = remarks.map(({ message, severity, ...span }) =>
      Object.assign(new vscode.Diagnostic(rangeOf(document, span), message, vscode.DiagnosticSeverity[severity]), {
        source: 'TxLens',
      }),
    );
    diagnostics.set(document.uri, marks);
    hints.set(document, { version, found });
    hintsChanged.fire();
  }
  function checkSoon(document: vscode.TextDocument): void {
    // A new call is empty for a moment.
    const isBlank = document.isUntitled && document.version === 1 && !document.getText();
    if (!isCall(document) || !mayUse(document) || isBlank) return;
    clearTimeout(timers.get(document));
    timers.set(
      document,
      setTimeout(() => void check(document).catch(console.error), TYPING_MS),
    );
  }
  function forget(document: vscode.TextDocument): void {
    clearTimeout(timers.get(document));
    if (timers.delete(document)) diagnostics.delete(document.uri);
  }
  const checkAll = () => vscode.workspace.textDocuments.forEach(checkSoon);

  function provideInlayHints(document: vscode.TextDocument, range: vscode.Range) {
    const { version, found = [] } = hints.get(document) ?? {};
    if (version !== document.version) return [];
    const [start, end] = [document.offsetAt(range.start), document.offsetAt(range.end)];
    return found
      .filter(({ offset }) => start <= offset && offset <= end)
      .map(({ offset, type }) => ({ position: document.positionAt(offset), label: type, paddingLeft: true }));
  }

  checkAll();
  return vscode.Disposable.from(
    diagnostics,
    hintsChanged,
    new vscode.Disposable(configuration.onChange(checkAll)),
    vscode.workspace.onDidGrantWorkspaceTrust(checkAll),
    vscode.workspace.onDidOpenTextDocument(checkSoon),
    vscode.workspace.onDidChangeTextDocument(({ document }) => checkSoon(document)),
    // The registry may have come back, or the provider may have changed.
    vscode.window.onDidChangeActiveTextEditor((editor) => editor && checkSoon(editor.document)),
    vscode.workspace.onDidCloseTextDocument(forget),
    vscode.languages.registerInlayHintsProvider(CALLS, {
      provideInlayHints,
      onDidChangeInlayHints: hintsChanged.event,
    }),
  );
}
