import { unwatchFile, watchFile } from 'node:fs';
import * as vscode from 'vscode';
import type { Part } from '../../core/config/environment.ts';
import { auditPath } from '../../core/pipeline/audit.ts';
import type { Editor } from '../editor.ts';
import { withConfiguration } from '../settings.ts';
import { auditNodes } from './audit.ts';
import { clusterNodes } from './clusters.ts';
import { environmentNodes } from './environments.ts';
import { lockNodes } from './locks.ts';
import { serviceNodes } from './services.ts';
import { transactionNodes } from './transactions.ts';
import { Tree } from './tree.ts';

export interface Sidebar extends vscode.Disposable {
  refresh(): void;
}

export function createSidebar({ configuration: live, engine }: Editor): Sidebar {
  const { run } = engine;
  const environments = new Tree('txlens.environments', () => environmentNodes(run));
  const transactions = new Tree('txlens.transactions', () => transactionNodes(run));
  const locks = new Tree('txlens.locks', () => lockNodes(run));
  const servers = [
    new Tree('txlens.clusters', () => clusterNodes(run)),
    transactions,
    locks,
    new Tree('txlens.services', () => serviceNodes(run)),
  ];
  const audit = new Tree('txlens.audit', () => auditNodes(run));
  const trees = [environments, ...servers, audit];
  const refresh = () => trees.forEach((tree) => tree.refresh());

  const following = withConfiguration(live, () => {
    const configuration = live.current();
    for (const part of ['seata', 'dubbo'] satisfies Part[]) {
      void vscode.commands.executeCommand('setContext', `txlens.${part}`, configuration.offers(part));
    }
    void vscode.commands.executeCommand(
      'setContext',
      'txlens.repairs',
      configuration.offers('seata', { forChange: true }),
    );
    // Each view names its environment, so that a screenshot of one cannot be taken for another.
    for (const { view } of servers) view.description = configuration.active;
    for (const tree of trees) tree.refresh({ outdated: true });
  });
  // Agents and other processes write the log too. A call with a backup is a repair that was sent.
  const logFile = auditPath();
  function onEntry(): void {
    audit.refresh();
    void engine.execute('readAuditLog', { limit: 1 }).then((outcome) => {
      if (outcome.ok && outcome.value.calls[0]?.backup) for (const tree of [transactions, locks]) tree.refresh();
    });
  }
  watchFile(logFile, { interval: 500, persistent: false }, onEntry);
  const owned = vscode.Disposable.from(following, new vscode.Disposable(() => unwatchFile(logFile, onEntry)), ...trees);
  return { refresh, dispose: () => void owned.dispose() };
}
