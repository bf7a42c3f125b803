import * as vscode from 'vscode';
import { parts } from '../core/config/environment.ts';
import { version } from '../version.ts';
import type { Editor } from './editor.ts';

/** Hosts the MCP server in this window, on a free port with a new token, and offers it to the editor's agents. */
export function provideMcpServer({ configuration, engine }: Editor): vscode.Disposable {
  let isServing = false;
  const changed = new vscode.EventEmitter<void>();

  // The editor keeps the tool list of a server that is not running until the server's version changes.
  const toolsVersion = () => {
    const now = configuration.current();
    const offers = parts.flatMap((part) => [now.offers(part), now.offers(part, { forChange: true })]);
    return `${version}+${offers.map(Number).join('')}`;
  };
  let offered = toolsVersion();
  const stopWatching = configuration.onChange(() => {
    // A running server tells its clients itself.
    if (isServing || offered === toolsVersion()) return;
    offered = toolsVersion();
    changed.fire();
  });

  const registration = vscode.lm.registerMcpServerDefinitionProvider('txlens.mcp', {
    onDidChangeMcpServerDefinitions: changed.event,
    // The editor stores what this returns, so the real port and the token are added only when it is resolved.
    provideMcpServerDefinitions: () => [
      new vscode.McpHttpServerDefinition('TxLens', vscode.Uri.parse('http://127.0.0.1/mcp'), {}, offered),
    ],
    async resolveMcpServerDefinition(definition: vscode.McpHttpServerDefinition) {
      const { origin, token } = await engine.call('serveMcp', undefined);
      isServing = true;
      definition.uri = vscode.Uri.parse(`${origin}/mcp`);
      definition.headers = { Authorization: `Bearer ${token}` };
      return definition;
    },
  });
  return vscode.Disposable.from(registration, changed, new vscode.Disposable(stopWatching));
}
