import * as vscode from 'vscode';
import { fromEditorSettings } from '../core/config/editor-settings.ts';
import type { LiveConfiguration } from '../core/config/live-configuration.ts';

/** Only the user's own value counts. An agent can edit a workspace's files, and a cloned repository brings its own. */
export const userValue = (key: string) => vscode.workspace.getConfiguration('txlens').inspect(key)?.globalValue;

export function followSettings(configuration: LiveConfiguration): vscode.Disposable {
  const apply = () =>
    configuration.setEditorSettings(fromEditorSettings(userValue('environments'), userValue('activeEnvironment')));
  apply();
  return vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('txlens') && apply());
}

export async function setActiveEnvironment(name: string): Promise<void> {
  await vscode.workspace
    .getConfiguration('txlens')
    .update('activeEnvironment', name, vscode.ConfigurationTarget.Global);
}

/** Calls the listener now, and after each change. */
export function withConfiguration(configuration: LiveConfiguration, listener: () => void): vscode.Disposable {
  listener();
  return new vscode.Disposable(configuration.onChange(listener));
}
