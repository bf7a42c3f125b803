import * as vscode from 'vscode';
import type { Host } from '../../core/pipeline/execute.ts';
import { repairCommands } from '../repair-commands.ts';
import type { Sidebar } from '../views/sidebar.ts';
import type { Row, Tree } from '../views/tree.ts';
import { editEnvironments } from './edit-environments.ts';
import { logIn } from './log-in.ts';
import { repair } from './repair.ts';
import { switchEnvironment } from './switch-environment.ts';

/** An agent can run any editor command, so none of these may approve. A repair only leads to the approval page. */
export function registerCommands(host: Host, sidebar: Sidebar): vscode.Disposable {
  const { configuration } = host;
  const repairs = [...repairCommands.keys()].map((id) => [id, repair.bind(undefined, host, sidebar, id)] as const);
  const commands = {
    ...Object.fromEntries(repairs),
    switchEnvironment: (clicked: unknown) => switchEnvironment(configuration, clicked),
    editEnvironments: () => editEnvironments(configuration),
    logIn: (clicked: unknown) => logIn(configuration, sidebar, clicked),
    refresh: () => sidebar.refresh(),
    loadMore: (tree: Tree, row: Row) => tree.loadMore(row),
    copy: (row: Row) => vscode.env.clipboard.writeText(row.node.copy ?? row.node.label),
  };
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`txlens.${name}`, run),
  );
  return vscode.Disposable.from(...registered);
}
