import type { NacosAddress } from '../../config/registry-address.ts';
import { attempt, isProblem, joinProblems, type Problem } from '../../problem.ts';
import { Server } from './server.ts';

/** Servers that stand in for one another. One is used until it fails. */
export class Cluster {
  readonly #address: NacosAddress;
  readonly #timeout: number;
  #current: Promise<Server> | undefined;

  constructor(address: NacosAddress, timeout: number) {
    this.#address = address;
    this.#timeout = timeout;
  }

  /** `work` only reads, so it is begun again on the next server. */
  async use<T>(work: (server: Server) => Promise<T>, urls = this.#address.urls): Promise<T> {
    const chosen = (this.#current ??= this.#choose(urls));
    const server = await chosen;
    const result = await attempt(work(server));
    if (!isProblem(result)) return result;
    if (!server.failure) throw result;
    if (this.#current === chosen) this.#current = undefined;
    const others = urls.filter((url) => url !== server.url);
    if (others.length === 0 || others.length === urls.length || result.kind === 'login') throw result;
    return this.use(work, others);
  }

  /** Tries every server at once, so that a dead one costs no time. */
  async #choose(urls: string[]): Promise<Server> {
    try {
      return await Promise.any(urls.map((url) => Server.open(url, this.#timeout, this.#address)));
    } catch (error) {
      this.#current = undefined;
      throw joinProblems((error as AggregateError).errors as Problem[]);
    }
  }
}
