import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { registerCommands, type Editor } from '../editor.ts';
import { addEnvironment } from './add-environment.ts';
import { checkConnections } from './check-connections.ts';
import { exportEnvironments } from './export-environments.ts';
import { whichEnvironment } from './prompts.ts';
import { removeEnvironment } from './remove-environment.ts';
import { setPassword } from './set-password.ts';

export function registerSetup(editor: Editor): vscode.Disposable {
  const onEnvironment =
    (title: string, run: (editor: Editor, name: string) => Promise<unknown>) => async (clicked: unknown) => {
      const name = await whichEnvironment(editor, clicked, title);
      if (name !== undefined) await run(editor, name);
    };
  const walkthrough = `${editor.context.extension.id}#start`;
  return registerCommands({
    // A view's title button is given the selected row too, so it cannot be the command of a row's menu.
    addEnvironment: () => addEnvironment(editor),
    addAddress: onEnvironment(t`Add Another Address`, addEnvironment),
    checkConnections: onEnvironment(t`Check Connections`, checkConnections),
    setPassword: onEnvironment(t`Set Password`, setPassword),
    removeEnvironment: onEnvironment(t`Remove Environment`, removeEnvironment),
    exportEnvironments: () => exportEnvironments(editor),
    openWalkthrough: () => vscode.commands.executeCommand('workbench.action.openWalkthrough', walkthrough),
  });
}
