/** For work that sees the signal to end what it began, as runSql does on the server. */
const GRACE_MS = 1000;

/**
 * For work that changes nothing. Some of what it waits for is shared with other calls and takes no signal, such as a
 * login or a registry's list. A cancelled call leaves that behind.
 */
export async function unlessCancelled<T>(work: T | Promise<T>, signal: AbortSignal): Promise<T> {
  const { promise: cancelled, reject } = Promise.withResolvers<never>();
  let grace: NodeJS.Timeout | undefined;
  const giveUp = () => (grace = setTimeout(() => reject(signal.reason), GRACE_MS));
  if (signal.aborted) giveUp();
  signal.addEventListener('abort', giveUp);
  try {
    return await Promise.race([work, cancelled]);
  } finally {
    clearTimeout(grace);
    signal.removeEventListener('abort', giveUp);
  }
}
