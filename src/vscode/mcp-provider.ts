import { hash } from 'node:crypto';
import * as vscode from 'vscode';
import { usableOperations } from '../core/operations/index.ts';
import type { Host } from '../core/pipeline/execute.ts';
import { version } from '../version.ts';

async function start(host: Host) {
  const [{ serveHttp }, { newSecret }] = await Promise.all([import('../mcp/http.ts'), import('../loopback.ts')]);
  const token = newSecret();
  return { token, ...(await serveHttp(host, { port: 0, token })) };
}

/** Hosts the MCP server in this window, on a free port with a new token, and offers it to the editor's agents. */
export function provideMcpServer(host: Host): vscode.Disposable {
  let server: ReturnType<typeof start> | undefined;
  const changed = new vscode.EventEmitter<void>();

  // The editor keeps the tool list of a server that is not running until the server's version changes.
  const toolsVersion = () => {
    const names = usableOperations(host.configuration.current()).map(({ name }) => name);
    return `${version}+${hash('sha256', names.join()).slice(0, 8)}`;
  };
  let offered = toolsVersion();
  const stopWatching = host.configuration.onChange(() => {
    // A running server tells its clients itself.
    if (server || offered === toolsVersion()) return;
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
      const { origin, token } = await (server ??= start(host));
      definition.uri = vscode.Uri.parse(`${origin}/mcp`);
      definition.headers = { Authorization: `Bearer ${token}` };
      return definition;
    },
  });
  const stop = new vscode.Disposable(() => void server?.then((running) => running.close()));
  return vscode.Disposable.from(registration, changed, new vscode.Disposable(stopWatching), stop);
}
