// The buttons above a call. They name the environment that a click would run on.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { joined } from '../views/node.ts';
import { effectOn } from './destinations.ts';
import { CALLS, mayUse } from './documents.ts';
import type { Runner } from './runner.ts';
import type { SecretKeeper } from './secrets.ts';

export function showLenses({ engine, configuration }: Editor, runner: Runner, secrets: SecretKeeper) {
  async function buttons(document: vscode.TextDocument): Promise<(vscode.Command | false)[]> {
    if (!mayUse(document))
      return [{ title: t`Trust this workspace to run its calls`, command: 'workbench.trust.manage' }];
    const button = (title: string, name: string, ...more: unknown[]) => ({
      title,
      command: `txlens.${name}`,
      arguments: [document.uri, ...more],
    });
    const on = runner.runningOn(document);
    // Cancel is not where Run was, or a double click would press it.
    if (on) return [{ title: plain(t`Running on ${on}…`), command: '' }, button(t`Cancel`, 'cancelCall')];

    const { targets } = await engine.call('outlineCall', { text: document.getText(), toRun: false });
    const { active } = configuration.current();
    const target = targets.find(({ env }) => env === active);
    return [
      !!target && button(`$(play)\u00A0${plain(joined(t`Run on ${target.env}`, effectOn(target)))}`, 'runCall', active),
      button(t`Run Elsewhere…`, 'runCallOn'),
      targets.length > 1 && button(t`Compare…`, 'compareCall'),
      secrets.holds(document.uri) && button(t`Forget Secrets`, 'forgetCallSecrets'),
    ];
  }

  const changed = new vscode.EventEmitter<void>();
  const refresh = () => changed.fire();
  const top = new vscode.Range(0, 0, 0, 0);
  const owned = vscode.Disposable.from(
    changed,
    runner.onDidChange(refresh),
    new vscode.Disposable(configuration.onChange(refresh)),
    vscode.workspace.onDidGrantWorkspaceTrust(refresh),
    vscode.languages.registerCodeLensProvider(CALLS, {
      onDidChangeCodeLenses: changed.event,
      provideCodeLenses: async (document) =>
        (await buttons(document)).flatMap((command) => (command ? new vscode.CodeLens(top, command) : [])),
    }),
  );
  return { refresh, dispose: () => void owned.dispose() };
}
