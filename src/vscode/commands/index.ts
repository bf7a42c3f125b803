import * as vscode from 'vscode';
import type { LiveConfiguration } from '../../core/config/live-configuration.ts';
import type { Sidebar } from '../views/sidebar.ts';
import type { Row, Tree } from '../views/tree.ts';
import { editEnvironments } from './edit-environments.ts';
import { switchEnvironment } from './switch-environment.ts';

/** An agent can run any editor command, so none of these may approve or send a change. */
export function registerCommands(configuration: LiveConfiguration, sidebar: Sidebar): vscode.Disposable {
  const commands = {
    switchEnvironment: (clicked: unknown) => switchEnvironment(configuration, clicked),
    editEnvironments: () => editEnvironments(configuration),
    refresh: () => sidebar.refresh(),
    loadMore: (tree: Tree, row: Row) => tree.loadMore(row),
    copy: (row: Row) => vscode.env.clipboard.writeText(row.node.copy ?? row.node.label),
  };
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`txlens.${name}`, run),
  );
  return vscode.Disposable.from(...registered);
}
