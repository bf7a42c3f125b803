import * as vscode from 'vscode';
import { fromEditorSettings, type EditorSettings } from '../core/config/editor-settings.ts';
import type { LiveConfiguration } from '../core/config/live-configuration.ts';
import type { Editor } from './editor.ts';

/** Only the user's own value counts. An agent can edit a workspace's files, and a cloned repository brings its own. */
export const userValue = (key: string) => vscode.workspace.getConfiguration('txlens').inspect(key)?.globalValue;

export const editorSettings = (): EditorSettings => ({
  environments: userValue('environments'),
  active: userValue('activeEnvironment'),
});

export function followSettings({ configuration, engine }: Editor): vscode.Disposable {
  function apply(): void {
    engine.reconfigure();
    configuration.setEditorSettings(fromEditorSettings(editorSettings()));
  }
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
