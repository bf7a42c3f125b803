import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { LiveConfiguration } from '../core/config/live-configuration.ts';
import { toProblem } from '../core/problem.ts';
import type { Engine } from './engine.ts';
import { plainProblem } from './labels.ts';

/** What every feature of the extension is given. */
export interface Editor {
  context: vscode.ExtensionContext;
  /** Which environments there are, and what they offer. Only the engine connects to them. */
  configuration: LiveConfiguration;
  engine: Engine;
}

/** A notification with the cause and the next step. A mistake in the settings has a button that leads there. */
export async function showProblem(error: unknown): Promise<void> {
  const buttons = toProblem(error).kind === 'config' ? [t`Edit Environments`] : [];
  if (await vscode.window.showWarningMessage(plainProblem(error), ...buttons)) {
    await vscode.commands.executeCommand('txlens.editEnvironments');
  }
}

/** An agent can run any editor command and read what it returns. So none may approve, and none returns anything. */
export function registerCommands(commands: Record<string, (...given: never[]) => unknown>): vscode.Disposable {
  const registered = Object.entries(commands).map(([name, run]) =>
    vscode.commands.registerCommand(`txlens.${name}`, async (...given: never[]) => {
      try {
        await run(...given);
      } catch (error) {
        void showProblem(error);
      }
    }),
  );
  return vscode.Disposable.from(...registered);
}
