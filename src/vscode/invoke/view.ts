// The Dubbo Calls view: the workspace's saved calls, and the user's history.
import { posix } from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { methodName } from '../../core/dubbo/service-key.ts';
import { outcomeWord } from '../../core/pipeline/outcome-word.ts';
import type { Engine } from '../engine.ts';
import { facts, gapNodes, joined, note, type Node } from '../views/node.ts';
import { Tree } from '../views/tree.ts';
import { ENDING, FILES } from './documents.ts';

const MOST_FILES = 1000;

async function savedNodes(): Promise<Node[]> {
  if (!vscode.workspace.isTrusted) return [note(t`Trust this workspace to run its calls`)];
  const files = await vscode.workspace.findFiles(FILES, '**/node_modules/**', MOST_FILES + 1);
  const nodes = files.slice(0, MOST_FILES).map((file) => {
    const path = vscode.workspace.asRelativePath(file);
    return {
      label: posix.basename(path, ENDING),
      key: path,
      description: posix.parse(path).dir,
      tooltip: path,
      icon: 'json',
      command: { command: 'vscode.open', arguments: [file] },
    };
  });
  if (nodes.length === 0) return [note(t`Save a call to share it in git.`)];
  const gaps = files.length > MOST_FILES ? [t`Only ${MOST_FILES} files are listed.`] : [];
  return [...gapNodes(gaps), ...nodes.sort((a, b) => (a.key < b.key ? -1 : 1))];
}

async function historyNodes(engine: Engine): Promise<Node[]> {
  const { calls, unread } = await engine.call('listHistory', undefined);
  const clock = new Intl.DateTimeFormat(vscode.env.language, { dateStyle: 'short', timeStyle: 'medium' });
  const nodes = calls.map((call): Node => {
    const isDone = call.outcome === 'done';
    const ending = isDone ? `${call.elapsedMs} ms` : outcomeWord(call.outcome);
    return {
      label: methodName(call.method),
      key: call.id,
      description: joined(call.env, call.preview, ending, clock.format(call.time), call.service),
      tooltip: facts([
        [t`Service`, call.service],
        [t`Method`, call.method],
        [t`Arguments`, call.preview],
        [t`Time`, clock.format(call.time)],
        [t`Outcome`, joined(call.env, ending)],
      ]),
      icon: isDone ? 'pass' : 'error',
      color: isDone ? 'testing.iconPassed' : 'list.errorForeground',
      command: { command: 'txlens.reopenCall', arguments: [call.id] },
    };
  });
  const gaps = gapNodes(unread > 0 ? [t`Calls that are damaged, or from a newer TxLens: ${unread}.`] : []);
  return nodes.length + unread > 0 ? [...gaps, ...nodes] : [note(t`No call has been run.`)];
}

export function callsView(engine: Engine) {
  // Searching a large workspace takes long, so a new entry in the history does not repeat it.
  let saved: Promise<Node[]> | undefined;
  const tree = new Tree('txlens.calls', () => [
    { label: t`Saved`, icon: 'repo', expanded: true, children: () => (saved ??= savedNodes()) },
    { label: t`History`, icon: 'history', expanded: true, children: () => historyNodes(engine) },
  ]);
  const refreshHistory = () => tree.refresh();
  function refresh(): void {
    saved = undefined;
    tree.refresh();
  }
  const files = vscode.workspace.createFileSystemWatcher(FILES, false, true);
  const { onDidDeleteFiles, onDidRenameFiles, onDidGrantWorkspaceTrust, onDidChangeWorkspaceFolders } =
    vscode.workspace;
  // The watcher says nothing of the files in a folder that goes as a whole.
  const changes = [files.onDidCreate, files.onDidDelete, onDidDeleteFiles, onDidRenameFiles];
  const owned = vscode.Disposable.from(
    tree,
    files,
    ...[...changes, onDidGrantWorkspaceTrust, onDidChangeWorkspaceFolders].map((event) => event(refresh)),
    // Another window may have run a call.
    vscode.window.onDidChangeWindowState(({ focused }) => focused && refreshHistory()),
  );
  return { refresh, refreshHistory, dispose: () => void owned.dispose() };
}
