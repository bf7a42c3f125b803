import { t } from '@vscode/l10n';
import pLimit, { type LimitFunction } from 'p-limit';
import { Problem } from '../../problem.ts';

/** A provider has 200 threads by default, and its real consumers need them. */
export const CALLS_AT_ONCE = 32;

/** Bounds the calls that are under way at each application. */
export class Turns {
  readonly #limits = new Map<string, LimitFunction>();

  /** Waits no longer than `patience`. A call that has given up is never sent. */
  async take<T>(application: string, patience: number, signal: AbortSignal, send: () => Promise<T>): Promise<T> {
    if (!this.#limits.has(application)) this.#limits.set(application, pLimit(CALLS_AT_ONCE));
    const limit = this.#limits.get(application)!;
    if (limit.activeCount + limit.pendingCount < CALLS_AT_ONCE) return limit(send);

    signal.throwIfAborted();
    const gaveUp = Promise.withResolvers<never>();
    let isWaiting = true;
    function stopWaiting(reason?: unknown): void {
      isWaiting = false;
      clearTimeout(timer);
      signal.removeEventListener('abort', cancel);
      if (reason) gaveUp.reject(reason);
    }
    const cancel = () => stopWaiting(signal.reason);
    const timer = setTimeout(() => {
      const cause = t`${CALLS_AT_ONCE} other calls to ${application} are under way, and no turn came within ${patience} ms. Nothing was sent.`;
      stopWaiting(new Problem('limit', cause, t`Call again when some have ended.`));
    }, patience);
    signal.addEventListener('abort', cancel);
    return Promise.race([gaveUp.promise, limit(() => (isWaiting ? (stopWaiting(), send()) : gaveUp.promise))]);
  }
}
