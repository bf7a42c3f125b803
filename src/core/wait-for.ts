interface Patience {
  signal?: AbortSignal | undefined;
  deadline?: { ms: number; reason: () => unknown };
  /** Runs at the moment of giving up, before the caller hears of it. */
  onGiveUp?: () => void;
}

/** Waits for the work, unless the signal aborts or the deadline passes first. That does not stop the work. */
export async function waitFor<T>(work: T | Promise<T>, { signal, deadline, onGiveUp }: Patience): Promise<T> {
  const gaveUp = Promise.withResolvers<never>();
  function giveUp(reason: unknown): void {
    gaveUp.reject(reason);
    onGiveUp?.();
  }
  const cancel = () => giveUp(signal?.reason);
  const timer = deadline && setTimeout(() => giveUp(deadline.reason()), deadline.ms);
  if (signal?.aborted) cancel();
  signal?.addEventListener('abort', cancel);
  try {
    return await Promise.race([gaveUp.promise, work]);
  } finally {
    clearTimeout(timer);
    signal?.removeEventListener('abort', cancel);
  }
}
