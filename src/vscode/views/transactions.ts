import { t } from '@vscode/l10n';
import { showStatus } from '../../core/seata/statuses.ts';
import type { Branch, Transaction } from '../../core/seata/transaction.ts';
import type { TransactionPage } from '../../core/seata/transactions.ts';
import { duration } from '../../core/text/time.ts';
import type { Run } from '../engine.ts';
import { commandsFor } from '../repair-commands.ts';
import { perCluster, type Place } from './clusters.ts';
import { facts, joined, note, paged, type Node } from './node.ts';

const looks = {
  failed: { icon: 'error', color: 'list.errorForeground' },
  retrying: { icon: 'sync', color: 'list.warningForeground' },
  paused: { icon: 'debug-pause', color: 'list.warningForeground' },
  overdue: { icon: 'watch', color: 'list.warningForeground' },
};

/** The database's name is the telling part of a JDBC URL. */
export const shortResource = (resourceId = '') =>
  /^jdbc:.*\/([^/?;]+)/.exec(resourceId.split('?')[0]!)?.[1] ?? resourceId;

export function branchNode({ nameSpaceDetail, hasRepairApi }: Place, transaction: Transaction, branch: Branch): Node {
  const target = { xid: transaction.xid, branchId: branch.branchId, nameSpaceDetail };
  return {
    repair: { commands: commandsFor(hasRepairApi, transaction, branch), target },
    label: shortResource(branch.resourceId) || branch.branchId,
    key: branch.branchId,
    description: joined(branch.branchType, showStatus(branch), branch.branchId),
    tooltip: facts([
      ['branchId', branch.branchId],
      [t`Resource`, branch.resourceId],
      [t`Client`, branch.clientId],
      [t`Data`, branch.applicationData],
    ]),
    icon: branch.branchType === 'TCC' ? 'symbol-event' : 'database',
    copy: branch.branchId,
  };
}

export function transactionNode(place: Place, transaction: Transaction): Node {
  const { xid, transactionName, applicationId, attention, branches } = transaction;
  return {
    label: transactionName ?? xid,
    key: xid,
    description: joined(showStatus(transaction), duration(transaction.ageSeconds), applicationId, xid),
    tooltip: facts([
      ['xid', xid],
      [t`Status`, showStatus(transaction)],
      [t`Application`, applicationId],
      [t`Began`, transaction.beginTime],
      [t`Timeout`, `${transaction.timeoutMs / 1000}s`],
    ]),
    ...(attention ? looks[attention] : { icon: 'circle-outline' }),
    copy: xid,
    subject: { kind: 'transaction', xid, name: transactionName, nameSpaceDetail: place.nameSpaceDetail },
    repair: {
      commands: commandsFor(place.hasRepairApi, transaction),
      target: { xid, nameSpaceDetail: place.nameSpaceDetail },
    },
    children: () =>
      branches?.length
        ? branches.map((branch) => branchNode(place, transaction, branch))
        : [note(branches ? t`No branches.` : t`The branches were not read.`)],
  };
}

async function groups(run: Run, place: Place): Promise<Node[]> {
  const { nameSpaceDetail } = place;
  const toNodes = ({ transactions }: TransactionPage) => transactions.map((one) => transactionNode(place, one));
  const abnormal = (pageNum: number) =>
    run('getAbnormalSessions', { nameSpaceDetail, abnormalSessionParam: { pageNum } });
  const all = (pageNum: number) =>
    run('queryGlobalSession', { nameSpaceDetail, paramDto: { pageNum, withBranch: true } });
  const first = await abnormal(1);
  return [
    {
      label: t`Needs Attention`,
      description: `${first.total}${first.incomplete.length > 0 ? '+' : ''}`,
      expanded: true,
      children: () =>
        paged(async (pageNum) => (pageNum === 1 ? first : abnormal(pageNum)), toNodes, t`Nothing is stuck.`),
    },
    { label: t`All Transactions`, children: () => paged(all, toNodes, t`No transactions.`) },
  ];
}

export const transactionNodes = (run: Run) => perCluster(run, (place) => groups(run, place));
