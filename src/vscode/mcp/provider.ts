import * as vscode from 'vscode';
import { parts } from '../../core/config/environment.ts';
import type { LiveConfiguration } from '../../core/config/live-configuration.ts';
import type { Launch } from '../../mcp/client-configuration.ts';
import { version } from '../../version.ts';
import { plainProblem } from '../labels.ts';

/** Offers this window's server to VS Code's agents. Gives undefined in an editor that has no such API. */
export function offerToVsCode(
  configuration: LiveConfiguration,
  prepare: () => Promise<Launch>,
): vscode.Disposable | undefined {
  if (!vscode.lm?.registerMcpServerDefinitionProvider) return undefined;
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
    // The editor stores what this returns, so this window's own command is added only when it is resolved.
    provideMcpServerDefinitions: () => [new vscode.McpStdioServerDefinition('TxLens', 'txlens', [], {}, offered)],
    async resolveMcpServerDefinition(definition) {
      const launch = await prepare().catch((error: unknown) => {
        throw new Error(plainProblem(error));
      });
      isServing = true;
      return Object.assign(definition, launch);
    },
  });
  return vscode.Disposable.from(registration, changed, new vscode.Disposable(stopWatching));
}
