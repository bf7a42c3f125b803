// Which transactions need a person, judged from status and age alone.

/** In order of urgency. `failed` is Seata's own idea of abnormal; the others are ours. */
export const attentionKinds = ['failed', 'retrying', 'paused', 'overdue'] as const;
export type Attention = (typeof attentionKinds)[number];

export const statusesOf: Record<Attention, number[]> = {
  failed: [10, 12, 14, 16, 17],
  retrying: [3, 5, 7],
  paused: [19, 20],
  overdue: [1, 2, 4, 6, 8, 18],
};

const BEGIN = 1;
/** The coordinator retries and checks timeouts every second, so what outlasts this is no passing fault. */
const GRACE_MS = 10_000;
/** The db store keeps a finished transaction at status 2 or 4 for 130 s. A minute more allows for a busy coordinator. */
const LINGER_MS = 190_000;

export function attentionOf(status: number, ageMs: number, timeoutMs: number): Attention | undefined {
  const kind = attentionKinds.find((candidate) => statusesOf[candidate].includes(status));
  if (kind === 'retrying') return ageMs > GRACE_MS ? kind : undefined;
  if (kind === 'overdue') return ageMs > timeoutMs + (status === BEGIN ? GRACE_MS : LINGER_MS) ? kind : undefined;
  return kind;
}
