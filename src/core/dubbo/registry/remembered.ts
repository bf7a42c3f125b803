import { setTimeout as sleep } from 'node:timers/promises';
import { attempt, isProblem, type Problem } from '../../problem.ts';

/** How long a new try is waited for, after one has failed. */
const SECOND_CHANCE_MS = 200;
const MOST_KEPT = 10_000;

/**
 * Answers that never change, such as an application's services at one revision. A failure is tried again at each
 * use, but hardly waited for, so a provider that is out of reach slows only the first call.
 */
export class Remembered<T> {
  readonly #entries = new Map<string, { answer: Promise<T | Problem>; failure?: Problem; isOver: boolean }>();

  get(key: string, read: () => Promise<T>): Promise<T | Problem> {
    let entry = this.#entries.get(key);
    if (!entry || (entry.failure && entry.isOver)) {
      if (this.#entries.size >= MOST_KEPT) this.#entries.clear();
      const fresh = (entry = { answer: attempt(read()), failure: entry?.failure, isOver: false });
      this.#entries.set(key, fresh);
      fresh.answer.then(
        (answer) => Object.assign(fresh, { failure: isProblem(answer) ? answer : undefined, isOver: true }),
        () => this.#entries.delete(key),
      );
    }
    const { answer, failure } = entry;
    return failure ? Promise.race([answer, sleep(SECOND_CHANCE_MS, failure)]) : answer;
  }
}

/** Parses a text again only when it has changed. */
export function parsedOnce<T>(parse: (text: string, key: string) => T): (key: string, text: string) => T {
  const known = new Map<string, { text: string; value: T }>();
  return (key, text) => {
    if (known.get(key)?.text !== text) known.set(key, { text, value: parse(text, key) });
    return known.get(key)!.value;
  };
}
