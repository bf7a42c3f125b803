import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Problem } from '../../core/problem.ts';
import { sentences } from '../../core/text/sentences.ts';
import { listed } from '../../core/text/suggest.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { settingsWithPasswords, userEnvironments } from '../settings.ts';

/** The dialog also keeps an agent, which can run any command, from having the passwords written out. */
export async function exportEnvironments({ context, configuration, engine }: Editor): Promise<void> {
  const names = [...userEnvironments().keys()];
  if (names.length === 0)
    throw new Problem('usage', t`The editor's settings have no environment.`, t`Run "TxLens: Add Environment".`);
  const { file } = configuration.current();
  const [without, including] = [t`Without Passwords`, t`With Passwords`];
  const detail = [
    t`The txlens command and other MCP clients read ${file}. Its lines are kept, and only your account can read it.`,
    t`Without passwords, it names an environment variable for each. With them, they are plain text that any program of yours can read.`,
  ].join('\n\n');
  const choice = await vscode.window.showWarningMessage(
    plain(t`Export ${listed(names)}?`),
    { modal: true, detail },
    without,
    including,
  );
  if (!choice) return;

  const settings = await settingsWithPasswords(context.secrets);
  const { added, kept, variables } = await engine.call('exportSettings', {
    settings,
    withPasswords: choice === including,
  });
  const outcome = [
    t`Lines added to ${file}: ${added}.`,
    variables.length > 0 && t`Set these variables to the passwords where txlens runs: ${variables.join(', ')}.`,
    kept.length > 0 && t`Left out, as the file says otherwise: ${listed(kept)}.`,
  ];
  void vscode.window
    .showInformationMessage(plain(sentences(...outcome)), t`Open File`)
    .then((open) => (open ? vscode.window.showTextDocument(vscode.Uri.file(file)) : undefined));
}
