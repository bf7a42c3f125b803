import type { ZooKeeperAddress } from '../../config/registry-address.ts';
import { joinProblems, type Problem } from '../../problem.ts';
import { Session } from './zookeeper-session.ts';

const IDLE_MS = 300_000;

/** Reads from ZooKeeper. An answer is kept until a watch says that it changed, or its session ends. */
export class ZooKeeperCache {
  readonly #address: ZooKeeperAddress;
  readonly #timeout: number;
  #session: Promise<Session> | undefined;
  #idle: NodeJS.Timeout | undefined;
  #answers = new Map<string, Promise<unknown>>();
  #changes = 0;

  constructor(address: ZooKeeperAddress, timeout: number) {
    this.#address = address;
    this.#timeout = timeout;
  }

  changes(): number {
    this.#idle?.refresh();
    return this.#changes;
  }

  /** `parse` runs once for each state of the node, so it must be the same function for one path. */
  children<T>(path: string, parse: (children: string[] | undefined) => T): Promise<T> {
    return this.#cached(`children ${path}`, async (session, forget) => parse(await session.children(path, forget)));
  }

  text<T>(path: string, parse: (text: string | undefined) => T): Promise<T> {
    return this.#cached(`text ${path}`, async (session, forget) => parse(await session.text(path, forget)));
  }

  #cached<T>(key: string, read: (session: Session, forget: () => void) => Promise<T>): Promise<T> {
    this.#idle?.refresh();
    const answers = this.#answers;
    const known = answers.get(key);
    if (known) return known as Promise<T>;
    const forget = () => {
      this.#changes++;
      if (answers.get(key) === answer) answers.delete(key);
    };
    const answer = (this.#session ??= this.#connect()).then((session) => read(session, forget));
    answers.set(key, answer);
    answer.catch(forget);
    return answer;
  }

  /** Tries every host at once, so that a dead one costs no time. */
  async #connect(): Promise<Session> {
    const reset = () => {
      clearTimeout(this.#idle);
      this.#session = this.#idle = undefined;
      this.#answers = new Map();
      this.#changes++;
    };
    const sessions = this.#address.hosts.map((host) => new Session(host, this.#address.login, this.#timeout));
    try {
      const winner = await Promise.any(sessions.map((session) => session.ready));
      for (const session of sessions) if (session !== winner) session.end('not needed');
      this.#idle = setTimeout(() => winner.end('idle'), IDLE_MS).unref();
      void winner.ended.then(reset);
      return winner;
    } catch (error) {
      reset();
      throw joinProblems((error as AggregateError).errors as Problem[]);
    }
  }
}
