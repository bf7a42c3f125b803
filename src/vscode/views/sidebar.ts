import { unwatchFile, watchFile } from 'node:fs';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Part } from '../../core/config/environment.ts';
import { auditPath } from '../../core/pipeline/audit.ts';
import type { ProblemReport } from '../../core/problem.ts';
import { registerCommands, type Editor } from '../editor.ts';
import { withConfiguration } from '../settings.ts';
import { auditNodes } from './audit.ts';
import { clusterNodes } from './clusters.ts';
import { environmentNodes } from './environments.ts';
import { lockNodes, lockSearch } from './locks.ts';
import { problemNodes, type Node } from './node.ts';
import { pollWhileVisible } from './polling.ts';
import type { Search } from './search.ts';
import { serviceNodes, serviceSearch } from './services.ts';
import { transactionNodes, transactionSearch } from './transactions.ts';
import { rowsOfMenu, Tree, type Row } from './tree.ts';

/** A failed search keeps the row that ends it. */
function searchable<Filter>(
  id: string,
  search: Search<Filter>,
  load: (search: Search<Filter>) => Promise<Node[]>,
  toNodes = problemNodes,
) {
  const roots = async () => [...search.nodes(), ...(await load(search))];
  const tree = new Tree(id, roots, (problem, isRoot) => [...(isRoot ? search.nodes() : []), ...toNodes(problem)]);
  async function change(given: unknown): Promise<void> {
    if (!(await search.change(given))) return;
    tree.refresh({ outdated: true });
    await vscode.commands.executeCommand(`${id}.focus`);
  }
  return { tree, search, change };
}

function copy(clicked?: Row, selected?: readonly Row[]) {
  const given = rowsOfMenu(clicked, selected);
  const rows = given.length > 0 ? given : (Tree.lastUsed?.view.selection ?? []);
  const lines = new Set(rows.map(({ node }) => node.copy ?? node.label));
  return lines.size > 0 && vscode.env.clipboard.writeText([...lines].join('\n'));
}

export function registerSidebar(
  { configuration: live, engine }: Editor,
  calls: { refresh(): void },
): vscode.Disposable {
  const { run } = engine;
  let shownEnvironment: string | undefined;
  function setBadge(value: number): void {
    transactions.tree.view.badge = { value, tooltip: t`Transactions that need attention: ${value}` };
  }
  function dubboProblemNodes(problem: ProblemReport): Node[] {
    const { active } = live.current();
    const isAdmin = problem.kind === 'login' && active !== undefined && live.current().has(active, 'admin_url');
    const logIn = { label: t`Log In`, icon: 'sign-in', command: { command: 'txlens.logIn', arguments: [active] } };
    return problemNodes(problem, isAdmin ? logIn : undefined);
  }

  function loadTransactions(search: ReturnType<typeof transactionSearch>): Promise<Node[]> {
    // An answer that comes after a switch is not of the environment in view.
    const env = shownEnvironment;
    const onCount = (count: number) => env === shownEnvironment && setBadge(count);
    return transactionNodes(run, search, onCount).catch((error: unknown) => {
      onCount(0);
      throw error;
    });
  }

  const transactions = searchable('txlens.transactions', transactionSearch(), loadTransactions);
  const locks = searchable('txlens.locks', lockSearch(), (search) => lockNodes(run, search));
  const services = searchable(
    'txlens.services',
    serviceSearch(),
    (search) => serviceNodes(run, search),
    dubboProblemNodes,
  );
  const lists = [transactions, locks, services];
  const servers = [new Tree('txlens.clusters', () => clusterNodes(run)), ...lists.map(({ tree }) => tree)];
  const audit = new Tree('txlens.audit', () => auditNodes(run));
  const trees = [new Tree('txlens.environments', () => environmentNodes(run)), ...servers, audit];

  const following = withConfiguration(live, () => {
    const configuration = live.current();
    const setContext = (key: string, value: boolean) =>
      vscode.commands.executeCommand('setContext', `txlens.${key}`, value);
    for (const part of ['seata', 'dubbo'] satisfies Part[]) void setContext(part, configuration.offers(part));
    void setContext('repairs', configuration.offers('seata', { forChange: true }));
    const outdated = shownEnvironment !== (shownEnvironment = configuration.active);
    if (outdated) {
      setBadge(0);
      for (const { search } of lists) search.reset();
    }
    // Each view names its environment, so that a screenshot of one cannot be taken for another.
    for (const { view } of servers) view.description = configuration.active;
    for (const tree of trees) tree.refresh({ outdated });
  });

  // Agents and other processes write the log too. A call with a backup is a repair that was sent.
  const logFile = auditPath();
  async function followLog(): Promise<void> {
    audit.refresh();
    const affected = [transactions.tree, locks.tree];
    const isSeen = affected.some(({ view }) => view.visible);
    const newest = isSeen ? await engine.execute('readAuditLog', { limit: 1 }) : undefined;
    if (!newest?.ok || newest.value.calls[0]?.backup) for (const tree of affected) tree.refresh();
  }
  const onEntry = () => void followLog().catch(console.error);
  watchFile(logFile, { interval: 500, persistent: false }, onEntry);

  const commands = registerCommands({
    refresh() {
      for (const tree of trees) tree.refreshNow();
      calls.refresh();
    },
    loadMore: (tree: Tree, row: Row) => tree.loadMore(row),
    copy,
    searchTransactions: transactions.change,
    searchLocks: locks.change,
    searchServices: services.change,
  });
  const stopWatching = new vscode.Disposable(() => unwatchFile(logFile, onEntry));
  return vscode.Disposable.from(following, commands, stopWatching, ...servers.map(pollWhileVisible), ...trees);
}
