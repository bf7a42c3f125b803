import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { MAX_TEXT } from '../../core/diagnosis/clue.ts';
import { Problem } from '../../core/problem.ts';
import { plain } from '../labels.ts';

function checkLength(length: number): void {
  if (length <= MAX_TEXT) return;
  const cause = t`The text has ${length} characters, and TxLens takes ${MAX_TEXT} at most.`;
  throw new Problem('limit', cause, t`Select only the log entry or the stack trace of the failure.`);
}

async function diagnose(text: string): Promise<void> {
  checkLength(text.length);
  if (!text.trim()) {
    const next = t`Select or copy an xid, a log line or a stack trace, and try again.`;
    throw new Problem('usage', t`There is nothing to diagnose.`, next);
  }
  await vscode.commands.executeCommand('txlens.diagnose', { text });
}

/** The clipboard may hold anything, so it is shown before it is used. */
async function offerOtherText(line: string): Promise<void> {
  const choices = [
    { label: t`Current Line`, text: line },
    { label: t`Clipboard`, text: await vscode.env.clipboard.readText() },
  ]
    .filter(({ text }) => text.trim())
    .map((choice) => ({
      ...choice,
      detail: plain(
        choice.text
          .trim()
          .slice(0, 200)
          .split(/[\r\n]/)[0]!,
      ),
    }));
  if (choices.length === 0) return diagnose('');
  const choice = await vscode.window.showQuickPick(choices, {
    placeHolder: t`Nothing is selected. Choose the text to diagnose`,
  });
  if (choice) await diagnose(choice.text);
}

export async function diagnoseSelection(): Promise<void> {
  const editor = vscode.window.activeTextEditor;
  if (!editor) return offerOtherText('');
  const { document, selection } = editor;
  const selected = editor.selections.filter(({ isEmpty }) => !isEmpty);
  if (selected.length === 0) return offerOtherText(document.lineAt(selection.active).text);
  // Before the text is put together, as all of a large log may be selected.
  checkLength(selected.reduce((sum, { start, end }) => sum + document.offsetAt(end) - document.offsetAt(start), 0));
  await diagnose(selected.map((range) => document.getText(range)).join('\n'));
}

/** The stable API does not give a terminal's selection, so it goes through the clipboard, whose text is put back. */
export async function diagnoseTerminalSelection(): Promise<void> {
  const { clipboard } = vscode.env;
  const before = await clipboard.readText();
  let selected: string;
  try {
    await clipboard.writeText('');
    await vscode.commands.executeCommand('workbench.action.terminal.copySelection');
    selected = await clipboard.readText();
  } finally {
    await clipboard.writeText(before);
  }
  await diagnose(selected);
}
