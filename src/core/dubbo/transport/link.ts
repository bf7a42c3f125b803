// The connections to providers: one for each address, with the deadline of each call on it.
import { once, type EventEmitter } from 'node:events';
import { t } from '@vscode/l10n';
import { showAddress, type Address } from '../../config/values.ts';
import { codeOf, Problem } from '../../problem.ts';
import { hungUp, mayHaveRun } from './protocol.ts';

/** Shorter than any firewall's patience, so a call is never written into a connection that is silently dead. */
const IDLE_MS = 50_000;

interface Opening extends EventEmitter {
  destroy(): void;
  unref(): unknown;
}

/** One connection to a provider, which all calls to it share. */
export class Link<Socket extends Opening> {
  readonly name: string;
  readonly socket: Socket;
  readonly #leavePool: () => void;
  readonly #waiting = new Set<(problem: Problem) => void>();
  readonly #idle: NodeJS.Timeout;
  #isRetired = false;
  #isClosed = false;

  constructor(name: string, socket: Socket, leavePool: () => void) {
    this.name = name;
    this.socket = socket;
    this.#leavePool = leavePool;
    this.#idle = setTimeout(() => this.retire(), IDLE_MS).unref();
    socket.unref();
    for (const event of ['error', 'end', 'close']) socket.on(event, () => this.close());
  }

  /** `write` sends the request, and later settles it. */
  async exchange<T>(
    timeout: number,
    signal: AbortSignal | undefined,
    write: (settle: (answer: T | Problem) => void) => void,
  ): Promise<T> {
    signal?.throwIfAborted();
    if (this.#isClosed) {
      throw new Problem('unreachable', t`${this.name} closed the connection. Nothing was sent.`, t`Call again.`);
    }
    const { promise, resolve } = Promise.withResolvers<T | Problem>();
    const cancel = () => resolve(mayHaveRun('cancelled', t`The call was cancelled.`));
    const deadline = setTimeout(() => {
      resolve(mayHaveRun('timeout', t`${this.name} did not answer within ${timeout} ms.`));
      // It may have stopped in the middle of a reply, which would swallow the next one.
      this.retire();
    }, timeout);
    signal?.addEventListener('abort', cancel);
    this.#waiting.add(resolve);
    this.#idle.refresh();
    try {
      write(resolve);
      const answer = await promise;
      if (answer instanceof Problem) throw answer;
      return answer;
    } finally {
      clearTimeout(deadline);
      signal?.removeEventListener('abort', cancel);
      this.#waiting.delete(resolve);
      if (this.#isRetired) this.retire();
    }
  }

  /** Later calls get a new connection. Those under way finish on this one. */
  retire(): void {
    this.#isRetired = true;
    this.#leavePool();
    if (this.#waiting.size === 0) this.close();
  }

  close(problem?: Problem): void {
    if (this.#isClosed) return;
    this.#isClosed = true;
    this.#leavePool();
    clearTimeout(this.#idle);
    this.socket.destroy();
    for (const settle of this.#waiting) settle(problem ?? hungUp(this.name));
  }
}

/** Keeps one channel for each address. A socket is ready once it has emitted `readyEvent`. */
export function pool<Socket extends Opening, T>(
  dial: (address: Address) => Socket,
  readyEvent: string,
  toChannel: (link: Link<Socket>) => T,
): (address: Address, timeout: number) => Promise<T> {
  const channels = new Map<string, Promise<T>>();

  async function open(name: string, address: Address, timeout: number, leavePool: () => void): Promise<T> {
    const socket = dial(address).on('error', () => {});
    const closed = new AbortController();
    const signal = AbortSignal.any([AbortSignal.timeout(timeout), closed.signal]);
    socket.once('close', () => closed.abort());
    try {
      await once(socket, readyEvent, { signal });
      return toChannel(new Link(name, socket, leavePool));
    } catch (error) {
      const silence = closed.signal.aborted ? t`it closed the connection` : t`no answer within ${timeout} ms`;
      const why = codeOf(error) === 'ABORT_ERR' ? silence : codeOf(error);
      socket.destroy();
      leavePool();
      const next = t`Check that it is running. A provider in a container often registers an address that only its own network can reach: then give the reachable one in address_map.`;
      throw new Problem('unreachable', t`Cannot connect to the provider at ${name} (${why}). Nothing was sent.`, next);
    }
  }

  return (address, timeout) => {
    const name = showAddress(address);
    const known = channels.get(name);
    if (known) return known;
    const channel: Promise<T> = open(
      name,
      address,
      timeout,
      () => channels.get(name) === channel && channels.delete(name),
    );
    channels.set(name, channel);
    return channel;
  };
}
