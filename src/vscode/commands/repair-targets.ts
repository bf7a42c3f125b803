// Which repairs apply to a transaction, a branch or a lock, and finding a target from the palette.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { actions } from '../../core/repair/actions.ts';
import { sentences } from '../../core/text/sentences.ts';
import type { Run } from '../engine.ts';
import { repairCommands, type RepairTarget } from '../repair-commands.ts';
import { firstPages, PAGE_SIZE } from '../first-pages.ts';
import { plain } from '../labels.ts';
import { placeOf, type Place } from '../views/clusters.ts';
import { lockNode } from '../views/locks.ts';
import { joined, type Node } from '../views/node.ts';
import { branchNode, transactionNode } from '../views/transactions.ts';

async function candidatesIn(run: Run, place: Place, target: 'transaction' | 'branch' | 'lock') {
  const { nameSpaceDetail } = place;
  if (target === 'lock') {
    const { pages, isWhole } = await firstPages((paramDto) => run('queryGlobalLock', { nameSpaceDetail, paramDto }));
    return { isWhole, nodes: pages.flatMap(({ locks }) => locks.map((lock) => lockNode(run, place, lock))) };
  }
  const [{ pages, isWhole }, newest] = await Promise.all([
    firstPages((abnormalSessionParam) => run('getAbnormalSessions', { nameSpaceDetail, abnormalSessionParam })),
    run('queryGlobalSession', { nameSpaceDetail, paramDto: { pageSize: PAGE_SIZE, withBranch: true } }),
  ]);
  const transactions = new Map([...pages, newest].flatMap((page) => page.transactions).map((one) => [one.xid, one]));
  const nodes = [...transactions.values()].flatMap((transaction) => {
    if (target === 'transaction') return transactionNode(run, place, transaction);
    return (transaction.branches ?? [])
      .map((branch) => branchNode(place, transaction, branch))
      .map((node) => ({
        ...node,
        description: joined(transaction.transactionName, node.description, transaction.xid),
      }));
  });
  return { isWhole, nodes };
}

/** Gives none if the user backs out. */
export async function pickTargets(run: Run, command: string, title: string): Promise<RepairTarget[]> {
  const { target } = actions[repairCommands.get(command)!.name];
  const { clusters } = await run('getTCNameSpaces', {});
  const found = await Promise.all(clusters.map((cluster) => candidatesIn(run, placeOf(cluster), target)));
  const items = found
    .flatMap(({ nodes }): Node[] => nodes)
    .filter(({ repair }) => repair?.commands.includes(command))
    .map(({ label, description = '', repair }) => ({
      label: plain(label),
      description: plain(description),
      target: repair!.target,
    }));
  const note = found.every(({ isWhole }) => isWhole) ? '' : t`Not all were listed.`;
  if (items.length === 0) {
    void vscode.window.showInformationMessage(sentences(t`${title}: nothing was found that this applies to.`, note));
    return [];
  }
  const options = {
    title,
    placeHolder: sentences(t`Choose the target. You will see the effect before anything is sent.`, note),
    matchOnDescription: true,
  };
  const chosen =
    target === 'transaction' && items.length > 1
      ? await vscode.window.showQuickPick(items, { ...options, canPickMany: true })
      : await vscode.window.showQuickPick(items, options);
  return [chosen ?? []].flat().map((item) => item.target);
}
