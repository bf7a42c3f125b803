import { waitFor } from './wait-for.ts';

interface Read<Result, Reader> {
  readers: Set<{ reader: Reader }>;
  abandon: AbortController;
  result: Promise<Result>;
}

interface Work<Reader> {
  /** Aborts once every caller has left. */
  signal: AbortSignal;
  /** Lets no more callers join. Call it before asking the server, and nobody gets an answer older than their call. */
  close: () => void;
  /** Those who still wait. */
  readers: () => Reader[];
}

/** Callers that want the same thing at the same time get it from one read. Nothing is kept once that has ended. */
export class SharedReads<Result, Reader = undefined> {
  readonly #open = new Map<string, Read<Result, Reader>>();

  async join(
    key: string,
    work: (work: Work<Reader>) => Promise<Result>,
    { signal, reader }: { signal?: AbortSignal; reader?: Reader } = {},
  ): Promise<Result> {
    signal?.throwIfAborted();
    const read = this.#open.get(key) ?? this.#begin(key, work);
    const seat = { reader: reader as Reader };
    const leave = () => {
      read.readers.delete(seat);
      if (read.readers.size > 0) return;
      this.#close(key, read);
      read.abandon.abort();
    };
    read.readers.add(seat);
    return waitFor(read.result, { signal, onGiveUp: leave });
  }

  #begin(key: string, work: (work: Work<Reader>) => Promise<Result>): Read<Result, Reader> {
    const abandon = new AbortController();
    const close = () => this.#close(key, read);
    const readers = () => Array.from(read.readers, ({ reader }) => reader);
    const result = Promise.resolve({ signal: abandon.signal, close, readers }).then(work).finally(close);
    const read: Read<Result, Reader> = { readers: new Set(), abandon, result };
    this.#open.set(key, read);
    return read;
  }

  #close(key: string, read: Read<Result, Reader>): void {
    if (this.#open.get(key) === read) this.#open.delete(key);
  }
}
