import * as vscode from 'vscode';
import type { Launch } from '../../mcp/client-configuration.ts';
import { showProblem } from '../editor.ts';

/** From cursor.com/docs/extension-api. */
interface CursorMcp {
  registerServer(config: { name: string; server: Launch }): void;
  unregisterServer(name: string): void;
}

/** Gives undefined in any other editor. */
export function offerToCursor(prepare: () => Promise<Launch>): vscode.Disposable | undefined {
  const mcp = (vscode as { cursor?: { mcp?: CursorMcp } }).cursor?.mcp;
  if (!mcp) return undefined;
  let isDisposed = false;
  prepare()
    .then((server) => isDisposed || mcp.registerServer({ name: 'TxLens', server }))
    .catch(showProblem);
  return new vscode.Disposable(() => {
    isDisposed = true;
    mcp.unregisterServer('TxLens');
  });
}
