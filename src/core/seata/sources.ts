// Chooses between a cluster's coordinators and its tables.
import { t } from '@vscode/l10n';
import { attempt, isProblem, Problem } from '../problem.ts';
import { sentences } from '../text/sentences.ts';
import { findAbnormal } from './abnormal.ts';
import { takeCensus } from './census.ts';
import { isFromDatabase, type Cluster } from './cluster.ts';
import { readAll } from './listing.ts';
import { findLocks, lockListing } from './locks.ts';
import { lockTable, transactionTable } from './records.ts';
import type { Queries, Source } from './source.ts';
import { storeQueries } from './store/queries.ts';
import type { Store } from './store/store.ts';
import { findTransactions, isBareId, transactionListing } from './transactions.ts';

async function findXid(cluster: Cluster, signal: AbortSignal, id: string) {
  const listed = cluster.listedXids.of(id);
  if (listed) return { xid: listed, gaps: [] };
  // Locks are indexed by both ids. The redis store refuses, and then the transactions answer.
  const byLock = [{ transactionId: id }, { branchId: id }].map((filter) =>
    attempt(readAll(cluster, signal, { ...lockListing(filter), isEnough: () => true })),
  );
  const [lock] = (await Promise.all(byLock)).flatMap((found) => (isProblem(found) ? [] : found.rows));
  if (lock) return { xid: lock.xid, gaps: [] };

  const listing = { ...transactionListing({}), parameters: { withBranch: true } };
  const keep: typeof listing.keep = (row) =>
    row.transactionId === id || row.branchSessionVOs?.some((branch) => branch.branchId === id) === true;
  const { rows, gaps } = await readAll(cluster, signal, { ...listing, keep, isEnough: (read) => read.some(keep) });
  return { xid: rows[0]?.xid, gaps };
}

function apiQueries(cluster: Cluster, signal: AbortSignal): Queries {
  return {
    transactions: findTransactions.bind(undefined, cluster, signal),
    abnormal: findAbnormal.bind(undefined, cluster, signal),
    locks: findLocks.bind(undefined, cluster, signal),
    xidOf: findXid.bind(undefined, cluster, signal),
    census: () => takeCensus(cluster, signal),
    knowsTransactions: () => cluster.ask(transactionTable, { pageNum: 1, pageSize: 1 }, signal).then(() => true),
  };
}

const AGREEMENT_MS = 60_000;
const agreedUntil = new WeakMap<Store, number>();

/** Whether the coordinators keep both their transactions and their locks in these very tables. */
async function agrees(cluster: Cluster, store: Store, signal: AbortSignal): Promise<boolean> {
  if (Date.now() < (agreedUntil.get(store) ?? 0)) return true;
  const sample = { pageNum: 1, pageSize: 20 };
  const [transactions, locks] = await Promise.all([
    cluster.ask(transactionTable, sample, signal),
    cluster.ask(lockTable, sample, signal),
  ]);
  const xids = transactions.answers.flatMap(({ data }) => data.map(({ xid }) => xid));
  if (xids.length === 0 || !(await store.hasAny(xids, signal))) return false;
  const held = locks.answers.filter(({ total }) => total > 0);
  // With no lock to go by, the answer holds for now only.
  if (held.length === 0) return !(await store.hasLocks(signal));
  if (!held.every(isFromDatabase)) return false;
  agreedUntil.set(store, Date.now() + AGREEMENT_MS);
  return true;
}

/** The coordinators answer. The tables do where those are down, or would have to be read through page by page. */
function bothQueries(cluster: Cluster, store: Store, signal: AbortSignal): Queries {
  const [api, tables] = [apiQueries(cluster, signal), storeQueries(store, signal)];

  async function choose<T>(ask: (queries: Queries) => Promise<T>, scans: unknown = false): Promise<T> {
    if (scans && (await attempt(agrees(cluster, store, signal))) === true) return ask(tables);
    const answer = await attempt(ask(api));
    if (!isProblem(answer)) return answer;
    const stored = await attempt(ask(tables));
    if (isProblem(stored)) throw new Problem(answer.kind, sentences(answer.message, stored.message), answer.next);
    return typeof stored === 'object'
      ? { ...stored, notice: t`Read from the store's tables. ${answer.message}` }
      : stored;
  }
  return {
    transactions: (filter, view) =>
      choose((from) => from.transactions(filter, view), filter.range ?? isBareId(filter.xid)),
    abnormal: (range, view) => choose((from) => from.abnormal(range, view), range),
    locks: (filter, view) => choose((from) => from.locks(filter, view), filter.range ?? filter.pk ?? filter.resourceId),
    xidOf: (id) => choose((from) => from.xidOf(id), true),
    census: (zone) => choose((from) => from.census(zone), true),
    knowsTransactions: () => choose((from) => from.knowsTransactions()),
  };
}

export function sourceOf(cluster: Cluster, signal: AbortSignal): Source {
  const { label, store } = cluster;
  if (!store) return { label, cluster, ...apiQueries(cluster, signal) };
  const hasCoordinators = cluster.nodes.length > 0 || cluster.namingServer;
  return { label, cluster, ...(hasCoordinators ? bothQueries(cluster, store, signal) : storeQueries(store, signal)) };
}
