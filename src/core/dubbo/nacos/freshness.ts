// Nacos pushes changes only over gRPC, so what is read over HTTP is kept by its age.
import { setImmediate as nextTurn } from 'node:timers/promises';

const FRESH_MS = 2000;
export const LASTING_MS = 60_000;

/** Answers by key. Callers share a read that is under way, and a failure is not kept. */
export class Recent<T> {
  readonly #entries = new Map<string, { answer: Promise<T>; readAt: number }>();

  get(key: string, read: () => Promise<T>, maxAge = FRESH_MS): Promise<T> {
    const known = this.peek(key, maxAge);
    if (known) return known;
    const entry = { answer: read(), readAt: Infinity };
    this.#entries.set(key, entry);
    entry.answer.then(
      () => (entry.readAt = performance.now()),
      () => (entry.readAt = -Infinity),
    );
    return entry.answer;
  }

  peek(key: string, maxAge = FRESH_MS): Promise<T> | undefined {
    const entry = this.#entries.get(key);
    return entry && performance.now() - entry.readAt < maxAge ? entry.answer : undefined;
  }
}

/** One answer that is read again in the background while it is in use, so that it is fresh without a wait. */
export function followed<T>(read: () => Promise<T>): () => Promise<T> {
  let current: Promise<T> | undefined;
  let usedAt = 0;
  const drop = () => (current = undefined);
  const follow = (answer: Promise<T>) => {
    const again = () => (performance.now() - usedAt < LASTING_MS ? follow(read()) : drop());
    answer.then(() => {
      current = answer;
      setTimeout(again, FRESH_MS).unref();
    }, drop);
  };
  return () => {
    usedAt = performance.now();
    if (!current) follow((current = read()));
    return current;
  };
}

/** Tells each caller whether over `few` have asked in this turn of the event loop, as they do in a search. */
export function crowd(few: number): () => Promise<boolean> {
  let count = 0;
  let verdict: Promise<boolean> | undefined;
  return () => {
    count++;
    return (verdict ??= nextTurn().then(() => {
      const isCrowd = count > few;
      [count, verdict] = [0, undefined];
      return isCrowd;
    }));
  };
}
