import { t } from '@vscode/l10n';
import { getAbnormalSessions } from '../../core/operations/get-abnormal-sessions.ts';
import { queryGlobalSession } from '../../core/operations/query-global-session.ts';
import { Problem } from '../../core/problem.ts';
import { shortResource } from '../../core/seata/resource.ts';
import { showStatus } from '../../core/seata/statuses.ts';
import type { Branch, Transaction } from '../../core/seata/transaction.ts';
import type { TransactionPage } from '../../core/seata/transactions.ts';
import { oneLine } from '../../core/text/data.ts';
import { sentences } from '../../core/text/sentences.ts';
import { duration, wallClock } from '../../core/text/time.ts';
import { prose, sections, table, type Column, type Lines } from './layout.ts';
import { showExtent, showNext, totalOf } from './notes.ts';
import { clusterOf, listingOf, type Common, type Listing } from './options.ts';
import type { Session, Work } from './run.ts';

interface Options extends Common, Listing {
  abnormal?: boolean;
  status?: number;
  app?: string;
  name?: string;
  branches?: boolean;
  xids?: boolean;
}

function attentionOf({ attention }: Transaction) {
  const words = { failed: t`failed`, retrying: t`retrying`, paused: t`paused`, overdue: t`overdue` };
  return attention && { text: words[attention], tone: attention === 'failed' ? ('bad' as const) : ('warn' as const) };
}

const transactionColumns = (): Column<Transaction>[] => [
  ['xid', (row) => row.xid],
  [t`Status`, showStatus],
  [t`Age`, (row) => duration(row.ageSeconds)],
  [t`Attention`, attentionOf],
  [t`Began`, (row) => wallClock(row.beginTime)],
  [t`Application`, (row) => row.applicationId],
  [t`Name`, (row) => row.transactionName],
];

const branchColumns = (): Column<Branch>[] => [
  [t`Branch`, (row) => row.branchId],
  [t`Type`, (row) => row.branchType],
  [t`Status`, showStatus],
  [t`Resource`, (row) => shortResource(row.resourceId)],
  [t`Client`, (row) => row.clientId],
  // An AT branch's data is only Seata's own flags.
  [t`Data`, (row) => (row.branchType === 'AT' ? undefined : row.applicationData)],
];

/** Each transaction's branches are indented below it. */
function showRows(rows: Transaction[]): Lines {
  const [head, ...lines] = table(rows, transactionColumns());
  const allBranches = rows.flatMap(({ branches = [] }) => branches);
  const [branchHead, ...branchLines] = table(allBranches, branchColumns(), 4);
  const body = rows.flatMap(({ branches = [] }, at) => [lines[at], ...branchLines.splice(0, branches.length)]);
  return [head, branchHead, ...body];
}

function show(session: Session, page: TransactionPage & { cluster: string; zone: string }, isAbnormal = false): string {
  const { cluster, zone, transactions: rows, total, incomplete } = page;
  const found = isAbnormal
    ? t`Transactions that need attention in ${cluster}: ${totalOf(page)}.`
    : t`Transactions in ${cluster}: ${totalOf(page)}.`;
  const whyNone =
    !isAbnormal && total + incomplete.length === 0 && t`Filters are exact, and Seata forgets finished ones.`;
  const stuck = rows.find(({ attention }) => attention);
  return sections(
    [prose(session.labelled(sentences(found, rows.length > 0 ? t`Times are in ${zone}.` : whyNone)))],
    showRows(rows),
    showExtent(page),
    stuck ? showNext(t`To find the cause:`, session.command('diagnose', [stuck.xid])) : [],
  );
}

export const transactions: Work<Options> = async (session, options, [xid]) => {
  const { abnormal, status, app, name, branches, xids } = options;
  if (abnormal && xid !== undefined) throw new Problem('usage', t`--abnormal takes no xid.`, t`Give only one of them.`);
  const common = {
    ...listingOf(options),
    withBranch: branches ?? xid !== undefined,
    nameSpaceDetail: clusterOf(options),
  };
  const page = abnormal
    ? await session.perform(getAbnormalSessions, common)
    : await session.perform(queryGlobalSession, { ...common, xid, status, applicationId: app, transactionName: name });
  return {
    value: page,
    isPartial: page.incomplete.length > 0,
    text: () => (xids ? page.transactions.map((row) => oneLine(row.xid)).join('\n') : show(session, page, abnormal)),
    remarks: xids ? showExtent(page, process.stderr) : [],
  };
};
