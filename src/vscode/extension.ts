import { config } from '@vscode/l10n';
import * as vscode from 'vscode';
import { LiveConfiguration } from '../core/config/live-configuration.ts';
import { registerCommonCommands } from './commands/index.ts';
import type { Editor } from './editor.ts';
import { Engine } from './engine.ts';
import { registerIncidentPages } from './incident/index.ts';
import { registerJava } from './java/index.ts';
import { registerLinks } from './links/index.ts';
import { registerInvoke } from './invoke/index.ts';
import { registerMcp } from './mcp/index.ts';
import { followSettings, settingsWithPasswords } from './settings.ts';
import { registerSetup } from './setup/index.ts';
import { showStatusBar } from './status-bar.ts';
import { registerSidebar } from './views/sidebar.ts';
import { registerWatch } from './watch.ts';

/** Opens no connection: a view loads when it is seen, and the MCP server starts when a client asks for it. */
export function activate(context: vscode.ExtensionContext): void {
  if (vscode.l10n.bundle) config({ contents: vscode.l10n.bundle });
  const engine = new Engine(context, () => settingsWithPasswords(context.secrets));
  const editor: Editor = { context, engine, configuration: new LiveConfiguration(undefined, { onlyDraws: true }) };
  context.subscriptions.push(engine, followSettings(editor));
  const calls = registerInvoke(editor);
  context.subscriptions.push(
    calls,
    registerSidebar(editor, calls),
    showStatusBar(editor.configuration),
    registerMcp(editor),
    registerCommonCommands(editor),
    registerSetup(editor),
    registerWatch(editor),
    registerIncidentPages(editor),
    registerLinks(editor),
    registerJava(editor),
  );
}
