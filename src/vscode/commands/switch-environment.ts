import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { LiveConfiguration } from '../../core/config/live-configuration.ts';
import { plain } from '../labels.ts';
import { setActiveEnvironment } from '../settings.ts';

/** Takes the clicked environment, or offers a picker. */
export async function switchEnvironment(configuration: LiveConfiguration, clicked: unknown): Promise<void> {
  const { names, active } = configuration.current();
  if (typeof clicked === 'string' && names.includes(clicked)) return setActiveEnvironment(clicked);
  if (names.length === 0) return vscode.commands.executeCommand('txlens.addEnvironment');
  const choices = names.map((name) => ({ name, label: plain(name), description: name === active ? t`active` : '' }));
  const choice = await vscode.window.showQuickPick(choices, {
    placeHolder: t`Choose the environment for the sidebar and for agents`,
  });
  if (choice) await setActiveEnvironment(choice.name);
}
