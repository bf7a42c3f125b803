import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { registerCommands, type Editor } from '../editor.ts';
import { addEnvironment } from './add-environment.ts';
import { checkConnections } from './check-connections.ts';
import { exportEnvironments } from './export-environments.ts';
import { whichEnvironment } from './prompts.ts';
import { removeEnvironment } from './remove-environment.ts';
import { setPassword } from './set-password.ts';

async function openWalkthrough({ context }: Editor): Promise<void> {
  // VS Code loads walkthroughs on first use, and until then opens its own in place of ours. This names no step, and is a use.
  await vscode.commands.executeCommand('welcome.markStepIncomplete', 'none').then(undefined, () => {});
  await vscode.commands.executeCommand('workbench.action.openWalkthrough', `${context.extension.id}#start`);
}

export function registerSetup(editor: Editor): vscode.Disposable {
  const onEnvironment =
    (title: string, run: (editor: Editor, name: string) => Promise<unknown>) => async (clicked: unknown) => {
      const name = await whichEnvironment(editor, clicked, title);
      if (name !== undefined) await run(editor, name);
    };
  return registerCommands({
    // A view's title button is given the selected row too, so it cannot be the command of a row's menu.
    addEnvironment: () => addEnvironment(editor),
    addAddress: onEnvironment(t`Add Another Address`, addEnvironment),
    checkConnections: onEnvironment(t`Check Connections`, checkConnections),
    setPassword: onEnvironment(t`Set Password`, setPassword),
    removeEnvironment: onEnvironment(t`Remove Environment`, removeEnvironment),
    exportEnvironments: () => exportEnvironments(editor),
    openWalkthrough: () => openWalkthrough(editor),
  });
}
