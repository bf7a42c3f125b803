// What can be asked of a cluster, whether its coordinators answer or its tables.
import type { Paging } from '../paging.ts';
import type { AbnormalPage } from './abnormal.ts';
import type { Cluster } from './cluster.ts';
import type { LockFilter, LockPage } from './locks.ts';
import type { LockRecord, TransactionRecord } from './records.ts';
import type { TimeRange } from './time-range.ts';
import type { TransactionFilter, TransactionPage, View } from './transactions.ts';

export interface Contents {
  cluster: string;
  transactions: TransactionRecord[];
  locks: LockRecord[];
}

/** A whole cluster in brief. Its lists are bounded, and its counts are not. */
export interface Census {
  counts: { status: number; count: number }[];
  /** Transactions that are worth a look: all of them, or the oldest of each status. */
  stuck: TransactionRecord[];
  stuckTotal: number;
  /** Rows at an ending status with no branch left. `checked` of them were seen to have none. */
  finished: { count: number; checked: number; overstayed: boolean; oldestBegin: number | undefined };
  /** With `sampled`, the rest is known of only so many. */
  locks: { total: number; sampled?: number; oldest: LockRecord[]; tables: { table: string; count: number }[] };
  /** Holders of locks that were not among the transactions. Only a lookup of each can call it an orphan. */
  unknownHolders: string[];
  /** Of a small store that was read whole a moment ago, branches included. */
  contents?: Contents | undefined;
  gaps: string[];
  notice?: string;
}

export const MAX_STUCK_OF_A_STATUS = 1000;
export const LOCKS_SHOWN = 5;

export interface Queries {
  transactions(filter: TransactionFilter, view: View): Promise<TransactionPage>;
  abnormal(range: TimeRange | undefined, view: View): Promise<AbnormalPage>;
  locks(filter: LockFilter, view: Paging & { zone: string }): Promise<LockPage>;
  /** The xid that a bare transaction or branch id belongs to. */
  xidOf(id: string): Promise<{ xid: string | undefined; gaps: string[] }>;
  census(zone: string): Promise<Census>;
  /** False for tables that show no sign of holding the transactions: locks can be kept apart from those. */
  knowsTransactions(): Promise<boolean>;
}

export interface Source extends Queries {
  label: string;
  cluster: Cluster;
}
