import type { Socket } from 'node:net';
import * as vscode from 'vscode';
import { directLaunch, installRelay } from '../../mcp/relay/install.ts';
import { WindowListener } from '../../mcp/relay/listener.ts';
import { registerCommands, type Editor } from '../editor.ts';
import type { Engine } from '../engine.ts';
import { copyConfiguration } from './copy-configuration.ts';
import { offerToCursor } from './cursor.ts';
import { offerToVsCode } from './provider.ts';

function serve(engine: Engine, socket: Socket): void {
  const client = crypto.randomUUID();
  const left = new AbortController();
  // The relay then tells its client, and connects again.
  const drop = () => void socket.destroy();
  engine
    .call('serveMcpClient', client, {
      signal: left.signal,
      onNotice: (notice) => typeof notice === 'object' && socket.write(notice.message),
    })
    .then(drop, drop);
  socket.setEncoding('utf8').on('close', () => left.abort());
  socket.on('data', (text: string) => void engine.call('fromMcpClient', { client, text }).catch(drop));
}

/** Every client reaches this window through the relay. The core starts when the first one connects. */
export function registerMcp(editor: Editor): vscode.Disposable {
  const listener = new WindowListener((socket) => serve(editor.engine, socket));
  const announce = () => listener.announce(vscode.workspace.workspaceFolders?.map(({ uri }) => uri.fsPath) ?? []);
  async function prepare() {
    await installRelay(editor.context.asAbsolutePath('dist/relay.js'), vscode.l10n.bundle);
    await announce();
    return directLaunch(listener.id);
  }

  // Nobody has asked for MCP yet. Whoever does prepares again, and is shown the failure.
  prepare().catch(console.error);
  return vscode.Disposable.from(
    listener,
    vscode.window.onDidChangeWindowState(({ focused }) => focused && announce().catch(console.error)),
    vscode.workspace.onDidChangeWorkspaceFolders(() => announce().catch(console.error)),
    offerToCursor(prepare) ?? offerToVsCode(editor.configuration, prepare) ?? vscode.Disposable.from(),
    registerCommands({ copyMcpConfiguration: () => copyConfiguration(prepare) }),
  );
}
