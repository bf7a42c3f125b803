import type { RowComparison } from '../evidence.ts';

/** The most serious first. */
export const causes = [
  'undo-missing',
  'undo-skipped',
  'dirty-write',
  'rollback-order',
  'undo-unreadable',
  'false-dirty',
  'orphan-lock',
  'resource-offline',
  'phase-two-failing',
  'paused',
  'retry-needed',
  'coordinator-stalled',
  'unknown',
  'lock-wait',
  'timed-out',
  'backlog',
  'residue',
  'healthy',
] as const;
export type Cause = (typeof causes)[number];

/** Those that need no one to act on the transaction. */
export const harmless = new Set<Cause>(['timed-out', 'backlog', 'residue', 'healthy']);

export interface Remedy {
  action: string;
  /** The same for a page with buttons, where `action` speaks of tools. */
  forPerson?: string;
  /** What it does to the data. */
  effect: string;
  /** The tool that carries it out or writes its SQL, where one does. */
  tool?: string | undefined;
  /** For a tool that acts on one branch: those that the evidence points to. */
  branchIds?: string[];
}

export interface Finding {
  cause: Cause;
  /** False where the evidence points to the cause without ruling out every other. */
  certain: boolean;
  xid: string | undefined;
  /** Our own words, with no text from a server in them. The same goes for remedies and `avoid`. */
  summary: string;
  evidence: string[];
  rows: RowComparison[];
  /** In the order to try them. */
  remedies: Remedy[];
  avoid: string[];
}

type Details = Partial<Pick<Finding, 'certain' | 'rows' | 'remedies' | 'avoid'>> & {
  evidence?: (string | false | undefined)[];
};

export function finding(cause: Cause, xid: string | undefined, summary: string, details: Details = {}): Finding {
  const { certain = cause !== 'unknown', evidence = [], rows = [], remedies = [], avoid = [] } = details;
  const lines = [...new Set(evidence.filter((line) => typeof line === 'string'))];
  return { cause, certain, xid, summary, evidence: lines, rows, remedies, avoid };
}
