import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { editEnvironment } from '../commands/edit-environments.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { setActiveEnvironment, userEnvironments, userValue } from '../settings.ts';
import { saveEnvironment } from './entries.ts';

export async function removeEnvironment(editor: Editor, name: string): Promise<void> {
  const { configuration, engine } = editor;
  if (userEnvironments().has(name)) {
    const detail = t`Its settings and saved passwords are deleted. Its servers are not touched.`;
    if (!(await vscode.window.showWarningMessage(plain(t`Remove ${name}?`), { modal: true, detail }, t`Remove`)))
      return;
    await saveEnvironment(editor, name, undefined, {});
    if (!configuration.current().names.includes(name)) {
      if (userValue('activeEnvironment') === name) await setActiveEnvironment(undefined);
      return engine.call('forgetAdminLogin', name);
    }
  }
  void vscode.window.showInformationMessage(plain(t`${name} is set in this file. To remove it, delete its lines.`));
  await editEnvironment(configuration, name);
}
