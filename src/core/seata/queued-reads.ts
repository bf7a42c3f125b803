// Equal reads that arrive while one is in flight wait for it to end, and then share the next request. Joining the one
// in flight could give a caller the state from before its own repair, or someone else's.
import { SharedReads } from '../shared-reads.ts';
import { waitFor } from '../wait-for.ts';

/** A request that hangs holds the next one back for no longer than this. */
const MOST_WAIT_MS = 500;

type Send<T> = (signal: AbortSignal) => Promise<T>;

export class QueuedReads<T> {
  readonly #inFlight = new Map<string, Promise<T>>();
  readonly #waiting = new SharedReads<T>();

  /** `send` gets a signal that fires once every caller that shares its request has cancelled. */
  async read(key: string, signal: AbortSignal | undefined, send: Send<T>): Promise<T> {
    const earlier = this.#inFlight.get(key);
    if (!earlier) return waitFor(this.#send(key, signal ?? new AbortController().signal, send), { signal });
    return this.#waiting.join(
      key,
      async (shared) => {
        const deadline = { ms: MOST_WAIT_MS, reason: () => undefined };
        // How the earlier request ends is for its own callers to hear.
        await waitFor(earlier, { signal: shared.signal, deadline }).catch(() => {});
        shared.close();
        return this.#send(key, shared.signal, send);
      },
      { signal },
    );
  }

  #send(key: string, signal: AbortSignal, send: Send<T>): Promise<T> {
    signal.throwIfAborted();
    const reply = send(signal).finally(() => {
      if (this.#inFlight.get(key) === reply) this.#inFlight.delete(key);
    });
    this.#inFlight.set(key, reply);
    return reply;
  }
}
