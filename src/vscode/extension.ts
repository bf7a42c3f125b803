import { config } from '@vscode/l10n';
import * as vscode from 'vscode';
import { createHost } from '../core/host.ts';
import { askInWebview } from './approval-panel.ts';
import { registerCommands } from './commands/index.ts';
import { provideMcpServer } from './mcp-provider.ts';
import { followSettings } from './settings.ts';
import { showStatusBar } from './status-bar.ts';
import { createSidebar } from './views/sidebar.ts';

/** Opens no connection: a view loads when it is seen, and the MCP server starts when a client asks for it. */
export function activate(context: vscode.ExtensionContext): void {
  if (vscode.l10n.bundle) config({ contents: vscode.l10n.bundle });
  const host = createHost(askInWebview(context.asAbsolutePath('media')));
  context.subscriptions.push(followSettings(host.configuration));
  const sidebar = createSidebar(host);
  context.subscriptions.push(
    sidebar,
    showStatusBar(host.configuration),
    provideMcpServer(host),
    registerCommands(host, sidebar),
  );
}
