import { t } from '@vscode/l10n';
import { shortResource } from '../../core/seata/resource.ts';
import type { ClusterChoice } from '../../core/seata/seata.ts';
import { globalStatuses, globalStatusName, showStatus } from '../../core/seata/statuses.ts';
import type { Branch, Transaction } from '../../core/seata/transaction.ts';
import type { TransactionFilter, TransactionPage } from '../../core/seata/transactions.ts';
import { duration } from '../../core/text/time.ts';
import type { Run } from '../engine.ts';
import { commandsFor } from '../repair-commands.ts';
import { perCluster, type Place } from './clusters.ts';
import { facts, gapNodes, joined, note, paged, type Node } from './node.ts';
import { Search, type Choice } from './search.ts';

const looks = {
  failed: { icon: 'error', color: 'list.errorForeground' },
  retrying: { icon: 'sync', color: 'list.warningForeground' },
  paused: { icon: 'debug-pause', color: 'list.warningForeground' },
  overdue: { icon: 'watch', color: 'list.warningForeground' },
};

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

/** A click on such a row opens the transaction page. */
export function diagnoses(transaction: { xid: string; name?: string | undefined; nameSpaceDetail: ClusterChoice }) {
  const subject = { kind: 'transaction' as const, ...transaction };
  return { subject, command: { command: 'txlens.diagnose', arguments: [subject] } };
}

/** The db store runs a query for each transaction's branches, so they are read only for a row that is opened. */
async function branchNodes(run: Run, place: Place, xid: string): Promise<Node[]> {
  const { nameSpaceDetail } = place;
  const {
    transactions: [found],
    incomplete,
  } = await run('queryGlobalSession', { nameSpaceDetail, paramDto: { xid } });
  const nodes = [
    ...gapNodes(incomplete),
    ...(found?.branches ?? []).map((branch) => branchNode(place, found!, branch)),
  ];
  return nodes.length > 0 ? nodes : [note(found ? t`No branches.` : t`The transaction ended in the meantime.`)];
}

export function transactionNode(run: Run, place: Place, transaction: Transaction): Node {
  const { xid, transactionName, applicationId, attention } = transaction;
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
    ...diagnoses({ xid, name: transactionName, nameSpaceDetail: place.nameSpaceDetail }),
    repair: {
      commands: commandsFor(place.hasRepairApi, transaction),
      target: { xid, nameSpaceDetail: place.nameSpaceDetail },
    },
    children: () => branchNodes(run, place, xid),
  };
}

/** Seata cannot ask for one thing or another, so `either` is two queries. */
type Filter = Omit<TransactionFilter, 'range'> & { either?: Choice<Filter>[] };

export const looksLikeId = (text: string) => /^(\S+:\d+:)?\d+$/.test(text);

const byName = (value: string): Choice<Filter> => ({ field: t`Name`, value, filter: { transactionName: value } });
const byApplication = (value: string): Choice<Filter> => ({
  field: t`Application`,
  value,
  filter: { applicationId: value },
});
const byStatus = (status: number): Choice<Filter> => ({
  field: t`Status`,
  value: showStatus({ status, statusName: globalStatusName(status) }),
  filter: { status },
});

export const transactionSearch = () =>
  new Search<Filter>({
    command: 'txlens.searchTransactions',
    placeholder: t`An xid, a status, or the whole name of an application or a transaction`,
    readings: (text) => [
      ...globalStatuses.map(byStatus).filter(({ value }) => value.toLowerCase().includes(text.toLowerCase())),
      ...(looksLikeId(text)
        ? [{ field: 'xid', value: text, filter: { xid: text } }]
        : [{ field: t`Name or application`, value: text, filter: { either: [byName(text), byApplication(text)] } }]),
    ],
  });

async function clusterRows(run: Run, place: Place, search: Search<Filter>, onCount: (count: number) => void) {
  const { nameSpaceDetail } = place;
  const { filter } = search;
  function toNodes({ transactions }: TransactionPage): Node[] {
    search.offer(transactions.flatMap(({ applicationId }) => (applicationId ? byApplication(applicationId) : [])));
    search.offer(transactions.flatMap(({ transactionName }) => (transactionName ? byName(transactionName) : [])));
    return transactions.map((one) => transactionNode(run, place, one));
  }
  const list = (only: Filter | undefined) =>
    paged(
      (pageNum) => run('queryGlobalSession', { nameSpaceDetail, paramDto: { ...only, pageNum, withBranch: false } }),
      toNodes,
      only ? t`No transaction matches. Seata forgets finished ones.` : t`No transactions.`,
    );
  if (filter)
    return (
      filter.either?.map((one) => ({ label: one.field, expanded: true, children: () => list(one.filter) })) ??
      list(filter)
    );

  const abnormal = (pageNum: number) =>
    run('getAbnormalSessions', { nameSpaceDetail, abnormalSessionParam: { pageNum, withBranch: false } });
  const first = await abnormal(1);
  onCount(first.total);
  return [
    {
      label: t`Needs Attention`,
      description: `${first.total}${first.incomplete.length > 0 ? '+' : ''}`,
      expanded: true,
      children: () =>
        paged(async (pageNum) => (pageNum === 1 ? first : abnormal(pageNum)), toNodes, t`Nothing is stuck.`),
    },
    { label: t`All Transactions`, children: () => list(undefined) },
  ];
}

/** `onCount` gets the number that need attention, in all clusters that have been read. */
export function transactionNodes(run: Run, search: Search<Filter>, onCount: (count: number) => void) {
  const counts = new Map<string, number>();
  return perCluster(run, (place) =>
    clusterRows(run, place, search, (count) => {
      counts.set(JSON.stringify(place.nameSpaceDetail), count);
      onCount(counts.values().reduce((sum, one) => sum + one));
    }),
  );
}
