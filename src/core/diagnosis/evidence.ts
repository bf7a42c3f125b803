// All that a diagnosis rests on. Saved as JSON it is the evidence file, so a change here is a change of that format.
// Rules read only the results of comparisons and never a row's values, so masking cannot alter a verdict.
import * as z from 'zod';
import { attentionKinds } from '../seata/attention.ts';

export const FORMAT = 'txlens-evidence';
export const VERSION = 1;

const text = z.string().optional();

const difference = z.enum([
  'value',
  'row-gone',
  'row-exists',
  'column-gone',
  'self-updating',
  'scale',
  'type',
  'serializer', // it gives the client another class, or fewer digits, than the driver does
  'zone', // by a whole offset, with no timezone set
  'unreadable',
]);

/** What Seata does with a statement: skips it as `unchanged` or already `restored`, undoes it, or stops. */
const outcome = z.enum(['unchanged', 'restored', 'undo', 'dirty', 'unknown']);

/** By column, so that masking knows each value's name. */
const cells = z.record(z.string(), z.string().nullable());

const row = z.object({
  table: z.string(),
  key: cells,
  before: cells.nullable(),
  after: cells.nullable(),
  live: cells.nullable(),
  outcome,
  differences: z.array(z.object({ column: text, how: difference })),
  unwritable: z.array(z.string()),
});

const branchUndo = z.object({
  branchId: z.string(),
  database: z.string(),
  serializer: z.string(),
  verdict: z.enum(['clean', 'dirty', 'unknown', 'unread', 'marker', 'settled']),
  problem: z.object({ cause: z.string(), next: z.string(), detail: text }).optional(),
  isDamaged: z.boolean(),
  needsItsTurn: z.boolean(),
  differences: z.array(difference),
  unwritable: z.array(z.string()),
  rowCount: z.int(),
  /** Those that differ come first. */
  rows: z.array(row),
  /** In a backup only: the row of the undo table, with its parts joined. */
  record: z.object({ compressor: z.string(), base64: z.string() }).optional(),
});

const sign = z.object({
  kind: z.enum([
    'registered',
    'committed',
    'rolled-back',
    'timeout',
    'refused',
    'first-phase-failed',
    'marker',
    'offline',
    'failed',
    'dirty',
    'undo-unreadable',
    'threw',
    'waits',
    'blocks',
  ]),
  source: z.string(),
  quote: z.string(),
  /** The first line of its log entry. */
  line: text,
  /** The xid that was refused a lock which this transaction holds. */
  waiter: text,
  /** Epoch milliseconds. */
  time: z.number().optional(),
  branchId: text,
  resourceId: text,
  /** As Seata writes them: stock:1,2;account:7. */
  lockKeys: text,
});

const transaction = z.object({
  status: z.int(),
  statusName: z.string(),
  attention: z.enum(attentionKinds).optional(),
  applicationId: text,
  transactionName: text,
  beginTime: z.string(),
  ageSeconds: z.number(),
  timeoutMs: z.number(),
  branches: z.array(
    z.object({
      branchId: z.string(),
      branchType: text,
      status: z.int(),
      resourceId: text,
      clientId: text,
      applicationData: text,
    }),
  ),
});

const lock = z.object({ tableName: text, pk: text, branchId: z.string(), resourceId: text, lockedAt: text });

/** `failed` tells what should have been readable from what was never configured. */
const gap = z.object({ what: z.string(), mend: z.string(), failed: z.boolean() });

const transactionCase = z.object({
  xid: z.string(),
  cluster: text,
  /** `absent` needs an answer from every node that could have it. */
  lookup: z.enum(['found', 'absent', 'failed']),
  transaction: transaction.optional(),
  /** A second look found the same status and branches. */
  standsStill: z.boolean(),
  lockCount: z.int(),
  locks: z.array(lock),
  locksAreWhole: z.boolean(),
  undo: z.array(branchUndo),
  /** The databases that were read, with the branches whose resource each is. */
  databases: z.array(
    z.object({
      name: z.string(),
      branchIds: z.array(z.object({ branchId: z.string() })),
      missingTable: z.object({ name: z.string(), foundAs: text }).optional(),
    }),
  ),
  logsAreWhole: z.boolean(),
  /** The latest of each kind, for each branch. */
  signs: z.array(sign),
  providers: z.array(z.object({ application: z.string(), isRegistered: z.boolean() })),
  gaps: z.array(gap),
});

/** A row that someone asked about or was refused. */
const contest = z.object({
  table: z.string(),
  pk: text,
  waiter: z.object({ xid: text, quote: z.string(), source: z.string() }).optional(),
  holders: z.array(z.object({ xid: z.string(), tableName: text, pk: text })),
  /** False where a lock could have been missed. */
  isWhole: z.boolean(),
});

export const evidenceSchema = z.object({
  format: z.literal(FORMAT),
  version: z.literal(VERSION),
  masked: z.boolean(),
  env: z.string(),
  collectedAt: z.string(),
  /** The transactions that were asked about, then those that hold what they want. */
  cases: z.array(transactionCase),
  contests: z.array(contest),
  gaps: z.array(gap),
});

export type Evidence = z.output<typeof evidenceSchema>;
export type Case = z.output<typeof transactionCase>;
export type Contest = z.output<typeof contest>;
export type BranchUndo = z.output<typeof branchUndo>;
export type RowComparison = z.output<typeof row>;
export type Difference = z.output<typeof difference>;
export type Outcome = z.output<typeof outcome>;
export type Sign = z.output<typeof sign>;
export type Gap = z.output<typeof gap>;
