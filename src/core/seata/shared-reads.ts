// Equal reads that arrive while one is in flight wait for it to end, and then share the next request. Joining the one
// in flight could give a caller the state from before its own repair, or someone else's.

/** A request that hangs holds the next one back for no longer than this. */
const MOST_WAIT_MS = 500;

type Send<T> = (signal: AbortSignal) => Promise<T>;

interface Flight<T> {
  reply: PromiseWithResolvers<T>;
  stop: AbortController;
  callers: number;
}

/** There is one for each request in flight that others may wait behind. */
interface Lane<T> {
  waiting?: { flight: Flight<T>; send: Send<T>; timer: NodeJS.Timeout } | undefined;
}

const newFlight = <T>(): Flight<T> => ({ reply: Promise.withResolvers(), stop: new AbortController(), callers: 0 });

export class SharedReads<T> {
  readonly #lanes = new Map<string, Lane<T>>();

  /** `send` gets a signal that fires once every caller that shares its request has cancelled. */
  async read(key: string, signal: AbortSignal | undefined, send: Send<T>): Promise<T> {
    signal?.throwIfAborted();
    const lane = this.#lanes.get(key);
    const flight = lane ? this.#waitIn(lane, key, send) : this.#launch(key, newFlight(), send);
    const own = Promise.withResolvers<T>();
    flight.reply.promise.then(own.resolve, own.reject);
    flight.callers++;
    function leave() {
      own.reject(signal?.reason);
      if (--flight.callers > 0) return;
      flight.stop.abort(signal?.reason);
      if (lane?.waiting?.flight !== flight) return;
      clearTimeout(lane.waiting.timer);
      lane.waiting = undefined;
    }
    signal?.addEventListener('abort', leave);
    try {
      return await own.promise;
    } finally {
      signal?.removeEventListener('abort', leave);
    }
  }

  #waitIn(lane: Lane<T>, key: string, send: Send<T>): Flight<T> {
    lane.waiting ??= { flight: newFlight(), send, timer: setTimeout(() => this.#advance(key, lane), MOST_WAIT_MS) };
    return lane.waiting.flight;
  }

  #launch(key: string, flight: Flight<T>, send: Send<T>): Flight<T> {
    const lane: Lane<T> = {};
    this.#lanes.set(key, lane);
    void send(flight.stop.signal)
      .finally(() => this.#advance(key, lane))
      .then(flight.reply.resolve, flight.reply.reject);
    return flight;
  }

  #advance(key: string, lane: Lane<T>): void {
    if (this.#lanes.get(key) !== lane) return;
    this.#lanes.delete(key);
    const { waiting } = lane;
    lane.waiting = undefined;
    clearTimeout(waiting?.timer);
    if (waiting) this.#launch(key, waiting.flight, waiting.send);
  }
}
