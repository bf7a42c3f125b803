import { existsSync } from 'node:fs';
import * as vscode from 'vscode';
import type { LiveConfiguration } from '../../core/config/live-configuration.ts';
import { userValue } from '../settings.ts';

/** Opens the place where this user keeps environments: the file if they use only that, else their settings. */
export async function editEnvironments(configuration: LiveConfiguration): Promise<void> {
  const { file } = configuration.current();
  const inSettings = userValue('environments') !== undefined;
  if (!inSettings && existsSync(file)) {
    await vscode.window.showTextDocument(vscode.Uri.file(file));
  } else {
    const revealSetting = { key: 'txlens.environments', edit: true };
    await vscode.commands.executeCommand('workbench.action.openSettingsJson', { revealSetting });
  }
}
