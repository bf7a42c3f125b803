// What the coordinators hold of one transaction.
import { t } from '@vscode/l10n';
import { attempt, isProblem, succeeded } from '../../problem.ts';
import { toLock } from '../../seata/locks.ts';
import type { Contents, Source } from '../../seata/source.ts';
import { toTransaction } from '../../seata/transaction.ts';
import type { Case, Gap } from '../evidence.ts';
import { failure, partial, type Scope } from './scope.ts';

export type Standing = Pick<
  Case,
  'cluster' | 'lookup' | 'transaction' | 'lockCount' | 'locks' | 'locksAreWhole' | 'gaps'
>;

async function askCluster(source: Source, xid: string, zone: string, mostLocks: number): Promise<Standing> {
  const paging = { pageNum: 1, pageSize: 100, zone };
  const [found, held] = await Promise.all([
    attempt(source.transactions({ xid }, { ...paging, withBranch: true })),
    attempt(source.locks({ xid }, { ...paging, pageSize: Math.max(mostLocks, paging.pageSize) })),
  ]);
  const gapsOf = (page: typeof found | typeof held): Gap[] =>
    isProblem(page) ? [failure(page.toJSON())] : page.incomplete.map(partial);
  const [record] = succeeded(found) ? found.transactions : [];
  const gaps = gapsOf(found);
  const locks = succeeded(held) ? held.locks : [];

  // Its locks show that these tables are the lock store, but not that transactions are kept there too.
  if (!record && gaps.length === 0 && locks.length > 0 && (await attempt(source.knowsTransactions())) !== true) {
    const what = t`The store's transaction table is empty, so transactions may be kept elsewhere.`;
    gaps.push({ what, mend: t`Set ${'seata.url'}.`, failed: true });
  }
  const lookup = record?.branches ? 'found' : gaps.length === 0 ? 'absent' : 'failed';
  const notice = succeeded(found) && found.notice;
  return {
    cluster: source.label,
    lookup,
    transaction: record?.branches && { ...record, branches: record.branches },
    lockCount: succeeded(held) ? held.total : 0,
    locks: locks.slice(0, mostLocks),
    locksAreWhole: succeeded(held) && held.incomplete.length === 0 && held.total <= mostLocks,
    gaps: [
      ...gaps,
      ...gapsOf(held),
      ...(notice ? [{ what: notice, mend: t`Start the coordinator.`, failed: false }] : []),
    ],
  };
}

/** Undefined for one that is not there with its branches: only a lookup can call it absent. */
export function standingIn(contents: Contents, xid: string, zone: string, mostLocks: number): Standing | undefined {
  const record = contents.transactions.find((row) => row.xid === xid);
  const transaction = record && toTransaction(record, { zone, now: Date.now(), withBranch: true });
  if (!transaction?.branches) return undefined;
  const locks = contents.locks.filter((row) => row.xid === xid);
  return {
    cluster: contents.cluster,
    lookup: 'found',
    transaction: { ...transaction, branches: transaction.branches },
    lockCount: locks.length,
    locks: locks.slice(0, mostLocks).map((row) => toLock(row, zone)),
    locksAreWhole: locks.length <= mostLocks,
    gaps: [],
  };
}

export async function lookUp({ context, sources, gaps }: Scope, xid: string, mostLocks: number): Promise<Standing> {
  const answers = await Promise.all(sources.map((source) => askCluster(source, xid, context.zone, mostLocks)));
  const owner = answers.find(({ transaction }) => transaction);
  if (owner) return owner;
  const holder = answers.find(({ lockCount }) => lockCount > 0);
  // Clusters may share one lock table, so every one of them must lack the transaction.
  const isAbsent = gaps.length === 0 && answers.every(({ lookup }) => lookup === 'absent');
  return {
    lockCount: 0,
    locks: [],
    locksAreWhole: isAbsent && answers.every(({ locksAreWhole }) => locksAreWhole),
    ...holder,
    lookup: isAbsent ? 'absent' : 'failed',
    gaps: [...gaps, ...answers.flatMap((answer) => answer.gaps)],
  };
}
