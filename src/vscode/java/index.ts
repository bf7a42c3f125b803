import * as vscode from 'vscode';
import { registerCommands, type Editor } from '../editor.ts';
import { whileOffered } from '../while-offered.ts';
import { goToSource } from './go-to-source.ts';
import { invokeAtCursor, showInvokeLenses } from './invoke-lenses.ts';

/** The ways between the workspace's Java and the servers. They need no Java extension. */
export function registerJava(editor: Editor): vscode.Disposable {
  return vscode.Disposable.from(
    whileOffered(editor.configuration, 'dubbo', () => showInvokeLenses(editor.engine)),
    registerCommands({
      goToSource: (given: unknown) => goToSource(editor, given),
      invokeAtCursor: () => invokeAtCursor(editor.engine),
    }),
  );
}
