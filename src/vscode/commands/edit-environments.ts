import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { LiveConfiguration } from '../../core/config/live-configuration.ts';
import { userValue } from '../settings.ts';

async function openSettings(): Promise<void> {
  // Editing starts a new line, and VS Code cannot write to settings that have unsaved changes.
  const revealSetting = { key: 'txlens.environments', edit: userValue('environments') === undefined };
  // A profile's own settings cannot hold it.
  await vscode.commands.executeCommand('workbench.action.openApplicationSettingsJson', { revealSetting });
}

/** Opens the place where this user keeps environments: the file if they use only that, else their settings. */
export async function editEnvironments(configuration: LiveConfiguration): Promise<void> {
  const { file } = configuration.current();
  if (userValue('environments') !== undefined || !existsSync(file)) return openSettings();
  await vscode.window.showTextDocument(vscode.Uri.file(file));
}

/** Opens the place where one environment has this key, or else where it begins. */
export async function editEnvironment(configuration: LiveConfiguration, name: string, key = ''): Promise<void> {
  const layers = configuration.current().layersOf(name);
  const setting = layers.find((layer) => layer.has(key))?.get(key) ?? layers[0]?.values().next().value;
  const [, file, line] = /^(.+):(\d+)$/.exec(setting?.where ?? '') ?? [];
  if (!file) return openSettings();
  const start = new vscode.Position(Number(line) - 1, 0);
  await vscode.window.showTextDocument(vscode.Uri.file(file), { selection: new vscode.Range(start, start) });
}
