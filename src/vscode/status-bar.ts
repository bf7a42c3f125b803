import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { LiveConfiguration } from '../core/config/live-configuration.ts';
import { plain } from './labels.ts';
import { withConfiguration } from './settings.ts';

export function showStatusBar(configuration: LiveConfiguration): vscode.Disposable {
  const item = vscode.window.createStatusBarItem('txlens.environment', vscode.StatusBarAlignment.Left);
  item.name = t`TxLens environment`;
  item.tooltip = t`Switch the TxLens environment`;
  item.command = 'txlens.switchEnvironment';
  const following = withConfiguration(configuration, () => {
    const { active, names } = configuration.current();
    item.text = `$(server-environment) TxLens: ${plain(active ?? t`choose`)}`;
    if (names.length > 0) item.show();
    else item.hide();
  });
  return vscode.Disposable.from(item, following);
}
