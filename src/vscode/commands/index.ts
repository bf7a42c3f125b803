import * as vscode from 'vscode';
import { registerCommands, type Editor } from '../editor.ts';
import { repairCommands } from '../repair-commands.ts';
import type { Sidebar } from '../views/sidebar.ts';
import type { Row, Tree } from '../views/tree.ts';
import { editEnvironments } from './edit-environments.ts';
import { logIn } from './log-in.ts';
import { repair } from './repair.ts';
import { switchEnvironment } from './switch-environment.ts';

export function sidebarCommands(editor: Editor, sidebar: Sidebar): vscode.Disposable {
  const { configuration, engine } = editor;
  const repairs = [...repairCommands.keys()].map((id) => [id, repair.bind(undefined, engine, id)] as const);
  return registerCommands({
    ...Object.fromEntries(repairs),
    switchEnvironment: (clicked: unknown) => switchEnvironment(configuration, clicked),
    editEnvironments: () => editEnvironments(configuration),
    logIn: (clicked: unknown) => logIn(editor, clicked),
    refresh: () => sidebar.refresh(),
    loadMore: (tree: Tree, row: Row) => tree.loadMore(row),
    copy: (row: Row) => vscode.env.clipboard.writeText(row.node.copy ?? row.node.label),
  });
}
