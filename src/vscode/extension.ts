import { config } from '@vscode/l10n';
import * as vscode from 'vscode';
import { LiveConfiguration } from '../core/config/live-configuration.ts';
import { sidebarCommands } from './commands/index.ts';
import type { Editor } from './editor.ts';
import { Engine } from './engine.ts';
import { provideMcpServer } from './mcp-provider.ts';
import { editorSettings, followSettings } from './settings.ts';
import { showStatusBar } from './status-bar.ts';
import { createSidebar } from './views/sidebar.ts';

/** Opens no connection: a view loads when it is seen, and the MCP server starts when a client asks for it. */
export function activate(context: vscode.ExtensionContext): void {
  if (vscode.l10n.bundle) config({ contents: vscode.l10n.bundle });
  const engine = new Engine(context, editorSettings);
  const editor: Editor = { context, engine, configuration: new LiveConfiguration() };
  context.subscriptions.push(engine, followSettings(editor));
  const sidebar = createSidebar(editor);
  context.subscriptions.push(
    sidebar,
    showStatusBar(editor.configuration),
    provideMcpServer(editor),
    sidebarCommands(editor, sidebar),
  );
}
