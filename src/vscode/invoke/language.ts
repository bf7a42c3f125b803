// Completion and formatting in a call. The worker does the work.
import * as vscode from 'vscode';
import type { Editor } from '../editor.ts';
import { CALLS, mayUse, rangeOf } from './documents.ts';

/** A key's simple value is left selected, to be typed over. */
function toSnippet(insert: string): vscode.SnippetString {
  const [, before, value = '', after = ''] = /^("[^"]*": "?)([^"{[,]*)("?,?)$/.exec(insert) ?? [];
  const snippet = new vscode.SnippetString().appendText(
    before ?? insert.replace(/^(?: {2})+/gm, (indent) => '\t'.repeat(indent.length / 2)),
  );
  return before ? snippet.appendPlaceholder(value).appendText(after) : snippet;
}

export function languageFeatures({ engine }: Editor): vscode.Disposable {
  async function provideCompletionItems(document: vscode.TextDocument, position: vscode.Position) {
    const request = { text: document.getText(), offset: document.offsetAt(position) };
    const found = mayUse(document) ? await engine.call('completeCall', request) : undefined;
    const items = found?.suggestions.map(({ label, about, kind, insert, filter }, index) => ({
      label: { label, description: about },
      kind: vscode.CompletionItemKind[kind],
      range: rangeOf(document, found.span),
      insertText: toSnippet(insert),
      filterText: filter,
      sortText: String(index).padStart(5, '0'),
    }));
    return new vscode.CompletionList(items, found?.isIncomplete);
  }

  async function provideDocumentFormattingEdits(document: vscode.TextDocument, options: vscode.FormattingOptions) {
    const text = document.getText();
    const whole = rangeOf(document, { offset: 0, length: text.length });
    return [vscode.TextEdit.replace(whole, await engine.call('formatCall', { ...options, text }))];
  }

  return vscode.Disposable.from(
    vscode.languages.registerCompletionItemProvider(CALLS, { provideCompletionItems }, '"'),
    vscode.languages.registerDocumentFormattingEditProvider(CALLS, { provideDocumentFormattingEdits }),
  );
}
