import * as vscode from 'vscode';
import { registerCommands, type Editor } from '../editor.ts';
import { whileOffered } from '../while-offered.ts';
import { askAgent } from './ask-agent.ts';
import { linkLogs } from './log-links.ts';
import { diagnoseSelection, diagnoseTerminalSelection } from './selection.ts';
import { linkTerminals } from './terminal-links.ts';

/** The ways from a log to a diagnosis, and from a transaction to an agent. */
export function registerLinks(editor: Editor): vscode.Disposable {
  return vscode.Disposable.from(
    whileOffered(editor.configuration, 'seata', () => vscode.Disposable.from(linkLogs(), linkTerminals())),
    registerCommands({
      diagnoseSelection,
      diagnoseTerminalSelection,
      askAgent: (given: unknown) => askAgent(editor, given),
    }),
  );
}
