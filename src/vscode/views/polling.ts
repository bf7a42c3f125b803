import * as vscode from 'vscode';
import { refreshSeconds, repeat } from '../repeat.ts';
import type { Tree } from './tree.ts';

/** Keeps a view fresh while it is in sight, and asks nothing while it is not. */
export function pollWhileVisible(tree: Tree): vscode.Disposable {
  let polling: vscode.Disposable | undefined;
  function follow(): void {
    polling?.dispose();
    const seconds = refreshSeconds();
    polling = tree.view.visible && seconds > 0 ? repeat(seconds, () => tree.poll()) : undefined;
  }
  follow();
  return vscode.Disposable.from(
    tree.view.onDidChangeVisibility(({ visible }) => {
      follow();
      // It comes back with the rows that it had when it went.
      if (visible && polling) void tree.poll();
    }),
    vscode.workspace.onDidChangeConfiguration(
      (event) => event.affectsConfiguration('txlens.refreshSeconds') && follow(),
    ),
    new vscode.Disposable(() => void polling?.dispose()),
  );
}
