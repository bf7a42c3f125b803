import type * as vscode from 'vscode';
import { registerCommands, type Editor } from '../editor.ts';
import { repairCommands } from '../repair-commands.ts';
import { editEnvironments } from './edit-environments.ts';
import { logIn } from './log-in.ts';
import { repair } from './repair.ts';
import { switchEnvironment } from './switch-environment.ts';

export function registerCommonCommands(editor: Editor): vscode.Disposable {
  const { configuration, engine } = editor;
  const repairs = [...repairCommands.keys()].map((id) => [id, repair.bind(undefined, engine, id)] as const);
  return registerCommands({
    ...Object.fromEntries(repairs),
    switchEnvironment: (clicked: unknown) => switchEnvironment(configuration, clicked),
    editEnvironments: () => editEnvironments(configuration),
    logIn: (clicked: unknown) => logIn(editor, clicked),
  });
}
