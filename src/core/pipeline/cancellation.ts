import { waitFor } from '../wait-for.ts';

/** For work that sees the signal to end what it began, as runSql does on the server. */
const GRACE_MS = 1000;

/**
 * For work that changes nothing. Some of what it waits for is shared with other calls and takes no signal, such as a
 * login or a registry's list. A cancelled call leaves that behind.
 */
export async function unlessCancelled<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  try {
    return await waitFor(work, { signal });
  } catch (error) {
    if (!signal.aborted) throw error;
    return waitFor(work, { deadline: { ms: GRACE_MS, reason: () => signal.reason } });
  }
}
