import { t } from '@vscode/l10n';
import type { Paged, Paging } from '../paging.ts';
import { attempt, isProblem } from '../problem.ts';
import type { Cluster } from './cluster.ts';
import { readAll, readPage, toPage, type Listing } from './listing.ts';
import { transactionTable, type TransactionRecord } from './records.ts';
import { longBefore, within, type TimeRange } from './time-range.ts';
import { toTransaction, type Transaction } from './transaction.ts';

export interface TransactionFilter {
  /** A whole xid, or just the transaction id that it ends in. */
  xid?: string | undefined;
  applicationId?: string | undefined;
  transactionName?: string | undefined;
  status?: number | undefined;
  range?: TimeRange | undefined;
}

export interface View extends Paging {
  zone: string;
  withBranch: boolean;
}

export type TransactionPage = Paged & { transactions: Transaction[] };

export const isBareId = (xid: string | undefined) => xid !== undefined && /^\d+$/.test(xid);

export function transactionListing(filter: TransactionFilter): Listing<TransactionRecord> {
  const { xid, applicationId, transactionName, status, range } = filter;
  return {
    table: transactionTable,
    parameters: { xid: isBareId(xid) ? undefined : xid, applicationId, transactionName, status },
    keep: (row) =>
      (xid === undefined || row.xid === xid || row.transactionId === xid) &&
      (applicationId === undefined || row.applicationId === applicationId) &&
      (transactionName === undefined || row.transactionName === transactionName) &&
      (status === undefined || row.status === status) &&
      within(range, row.beginTime),
    isPastRange: (row) => longBefore(range, row.beginTime),
  };
}

/** The db store runs a query for each transaction's branches, so they are fetched only for the rows that are shown. */
export async function present(
  cluster: Cluster,
  signal: AbortSignal,
  { rows, ...page }: Paged & { rows: TransactionRecord[] },
  view: View,
): Promise<TransactionPage> {
  const gaps = new Set(page.incomplete);

  async function withBranches(row: TransactionRecord): Promise<TransactionRecord> {
    if (row.branchSessionVOs) return row;
    const parameters = { xid: row.xid, withBranch: true };
    const again = await attempt(readAll(cluster, signal, { ...transactionListing({ xid: row.xid }), parameters }));
    const fresh = isProblem(again) ? undefined : again.rows[0];
    if (fresh) return { ...row, branchSessionVOs: fresh.branchSessionVOs };
    const why = isProblem(again) ? again.message : (again.gaps[0] ?? t`The transaction ended in the meantime.`);
    gaps.add(t`Some branches were not read. ${why}`);
    return row;
  }

  const records = view.withBranch ? await Promise.all(rows.map(withBranches)) : rows;
  cluster.listedXids.add(rows);
  const moment = { ...view, now: Date.now() };
  return { ...page, incomplete: [...gaps], transactions: records.map((record) => toTransaction(record, moment)) };
}

export async function findTransactions(
  cluster: Cluster,
  signal: AbortSignal,
  given: TransactionFilter,
  view: View,
): Promise<TransactionPage> {
  const filter = { ...given, xid: cluster.listedXids.of(given.xid) ?? given.xid };
  const listing = transactionListing(filter);
  const paging = { pageNum: view.pageNum, pageSize: view.pageSize };
  const page =
    filter.range || isBareId(filter.xid)
      ? toPage(await readAll(cluster, signal, listing), paging)
      : await readPage(cluster, signal, listing, paging, { withBranch: view.withBranch });
  return present(cluster, signal, page, view);
}
