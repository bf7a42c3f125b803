// Which transactions need a person, judged from status and age alone.
import { RUNNING } from './statuses.ts';

/** In order of urgency. `failed` is Seata's own idea of abnormal; the others are ours. */
export const attentionKinds = ['failed', 'retrying', 'paused', 'overdue'] as const;
export type Attention = (typeof attentionKinds)[number];

export const statusesOf: Record<Attention, number[]> = {
  failed: [10, 12, 14, 16, 17],
  retrying: [3, 5, 7],
  paused: [19, 20],
  overdue: [1, 2, 4, 6, 8, 18],
};

/** The coordinator retries and checks timeouts every second, so what outlasts this is no passing fault. */
const GRACE_MS = 10_000;
/** The db store keeps a finished transaction at status 2 or 4 for 130 s. A minute more allows for a busy coordinator. */
export const LINGER_MS = 190_000;

/** With no branch left, a row at one of these is finished and only waits to be removed. */
export const endingStatuses = [2, 4, 6, 8, 9, 11, 13, 15];

/** The age past which a transaction of this kind and status needs attention. */
export function patienceFor(kind: Attention, status: number): { ms: number; afterTimeout: boolean } {
  if (kind === 'overdue') return { ms: status === RUNNING ? GRACE_MS : LINGER_MS, afterTimeout: true };
  return { ms: kind === 'retrying' ? GRACE_MS : Number.MIN_SAFE_INTEGER, afterTimeout: false };
}

export function attentionOf(status: number, ageMs: number, timeoutMs: number): Attention | undefined {
  const kind = attentionKinds.find((candidate) => statusesOf[candidate].includes(status));
  if (!kind) return undefined;
  const { ms, afterTimeout } = patienceFor(kind, status);
  return ageMs > ms + (afterTimeout ? timeoutMs : 0) ? kind : undefined;
}

/** Phase two takes well under this, so a transaction still in it is worth a look. */
export const PHASE_TWO_MS = 3000;

export const isAlwaysStuck = (status: number) => status !== RUNNING && !endingStatuses.includes(status);

/** Whether a health check should look into a transaction that is not finished. */
export function isSuspect(status: number, ageMs: number, timeoutMs: number): boolean {
  if (status === RUNNING) return attentionOf(status, ageMs, timeoutMs) !== undefined;
  return !endingStatuses.includes(status) || ageMs > PHASE_TWO_MS;
}

/** Whether a finished row has stayed longer than the coordinator takes to remove one. */
export const hasOverstayed = (ageMs: number, timeoutMs: number) => ageMs > timeoutMs + LINGER_MS;
