import * as vscode from 'vscode';
import {
  dotted,
  environmentsIn,
  fromEditorSettings,
  type EditorSettings,
  type Keys,
} from '../core/config/editor-settings.ts';
import type { LiveConfiguration } from '../core/config/live-configuration.ts';
import { isProblem } from '../core/problem.ts';
import type { Editor } from './editor.ts';
import { readPasswords } from './setup/passwords.ts';

/** Only the user's own value counts. An agent can edit a workspace's files, and a cloned repository brings its own. */
export const userValue = (key: string) => vscode.workspace.getConfiguration('txlens').inspect(key)?.globalValue;

export const setUserValue = async (key: string, value: unknown) =>
  vscode.workspace.getConfiguration('txlens').update(key, value, vscode.ConfigurationTarget.Global);

const editorSettings = (): EditorSettings => ({
  environments: userValue('environments'),
  active: userValue('activeEnvironment'),
});

/** For the core's thread alone. */
export async function settingsWithPasswords(secrets: vscode.SecretStorage): Promise<EditorSettings> {
  const settings = editorSettings();
  const environments = environmentsIn(settings.environments);
  const names = isProblem(environments) ? [] : Object.keys(environments);
  const passwords = await Promise.all(names.map(async (name) => [name, await readPasswords(secrets, name)] as const));
  return { ...settings, passwords: new Map(passwords) };
}

export function followSettings({ context, configuration, engine }: Editor): vscode.Disposable {
  function apply(): void {
    engine.reconfigure();
    configuration.setEditorSettings(fromEditorSettings(editorSettings()));
  }
  apply();
  return vscode.Disposable.from(
    vscode.workspace.onDidChangeConfiguration((event) => event.affectsConfiguration('txlens') && apply()),
    context.secrets.onDidChange(apply),
  );
}

export const setActiveEnvironment = (name: string | undefined) => setUserValue('activeEnvironment', name);

/** It throws for a setting that cannot be read, which must not be written over. */
export function userEnvironments(): Map<string, Keys> {
  const environments = environmentsIn(userValue('environments'));
  if (isProblem(environments)) throw environments;
  return new Map(Object.entries(environments));
}

export const userKeys = (name: string) => dotted(userEnvironments().get(name) ?? {});

/** With no keys, it removes the environment. */
export async function setUserKeys(name: string, keys: Keys | undefined): Promise<void> {
  const environments = userEnvironments();
  if (keys) environments.set(name, keys);
  else environments.delete(name);
  await setUserValue('environments', environments.size > 0 ? Object.fromEntries(environments) : undefined);
}

/** Calls the listener now, and after each change. */
export function withConfiguration(configuration: LiveConfiguration, listener: () => void): vscode.Disposable {
  listener();
  return new vscode.Disposable(configuration.onChange(listener));
}
