import { once } from 'node:events';
import { connect, type Socket } from 'node:net';
import { t } from '@vscode/l10n';
import { showAddress, type Address } from '../../config/values.ts';
import { codeOf, Problem, type ProblemKind } from '../../problem.ts';
import { writeHessian } from '../hessian/writer.ts';
import {
  encodeFrame,
  EVENT,
  FrameSplitter,
  HESSIAN2,
  MAX_BODY_MB,
  OK,
  REQUEST,
  TWO_WAY,
  type Frame,
} from './frames.ts';

/** Shorter than any firewall's patience, so a call is never written into a connection that is silently dead. */
const IDLE_MS = 50_000;

const connections = new Map<string, Promise<Connection>>();

function mayHaveRun(kind: ProblemKind, what: string): Problem {
  const next = t`It was sent once and will not be retried. Check the data with a read before calling again.`;
  return new Problem(kind, t`${what} The call may have run.`, next);
}

/** One socket to a provider, shared by all calls to it. */
export class Connection {
  readonly #name: string;
  readonly #socket: Socket;
  readonly #waiting = new Map<bigint, (answer: Frame | Problem) => void>();
  readonly #idle: NodeJS.Timeout;
  #lastId = 0n;
  #closed = false;

  /** Failing here means that nothing was sent. */
  static to(address: Address, timeout: number): Promise<Connection> {
    const name = showAddress(address);
    let connection = connections.get(name);
    if (!connection) connections.set(name, (connection = Connection.#open(name, address, timeout)));
    return connection;
  }

  static async #open(name: string, { host, port }: Address, timeout: number): Promise<Connection> {
    const socket = connect({ host, port, noDelay: true });
    const signal = AbortSignal.timeout(timeout);
    try {
      await once(socket, 'connect', { signal });
      return new Connection(name, socket);
    } catch (error) {
      socket.destroy();
      connections.delete(name);
      const why = signal.aborted ? t`no answer within ${timeout} ms` : codeOf(error);
      const next = t`Check that it is running. A provider in a container often registers an address that only its own network can reach.`;
      throw new Problem('unreachable', t`Cannot connect to the provider at ${name} (${why}). Nothing was sent.`, next);
    }
  }

  private constructor(name: string, socket: Socket) {
    this.#name = name;
    this.#socket = socket.unref();
    this.#idle = setTimeout(() => (this.#waiting.size > 0 ? this.#idle.refresh() : this.#close()), IDLE_MS).unref();
    const splitter = new FrameSplitter();
    socket.on('data', (chunk: Buffer) => {
      for (const frame of splitter.push(chunk)) this.#receive(frame);
    });
    socket.on('error', () => this.#close());
    socket.on('end', () => this.#close());
  }

  /** Writes the request once. */
  async request(body: Buffer, timeout: number, signal: AbortSignal): Promise<Frame> {
    signal.throwIfAborted();
    if (this.#closed) {
      throw new Problem('unreachable', t`${this.#name} closed the connection. Nothing was sent.`, t`Call again.`);
    }
    const id = ++this.#lastId;
    const { promise, resolve } = Promise.withResolvers<Frame | Problem>();
    const cancel = () => resolve(mayHaveRun('cancelled', t`The call was cancelled.`));
    const late = () => resolve(mayHaveRun('timeout', t`${this.#name} did not answer within ${timeout} ms.`));
    const deadline = setTimeout(late, timeout);
    signal.addEventListener('abort', cancel);
    this.#waiting.set(id, resolve);
    this.#socket.write(encodeFrame({ flags: REQUEST | TWO_WAY | HESSIAN2, status: 0, id, body }));

    const answer = await promise;
    clearTimeout(deadline);
    signal.removeEventListener('abort', cancel);
    this.#waiting.delete(id);
    if (answer instanceof Problem) throw answer;
    this.#idle.refresh();
    return answer;
  }

  #receive(frame: Frame | 'not-dubbo' | 'too-large'): void {
    if (frame === 'not-dubbo') {
      this.#close(mayHaveRun('bad-reply', t`${this.#name} does not speak the dubbo protocol.`));
    } else if (frame === 'too-large') {
      this.#close(mayHaveRun('limit', t`${this.#name} sent a reply of over ${MAX_BODY_MB} MB.`));
    } else if (!(frame.flags & REQUEST)) {
      this.#waiting.get(frame.id)?.(frame);
    } else if (frame.flags & EVENT && frame.flags & TWO_WAY) {
      const heartbeat = { flags: EVENT | HESSIAN2, status: OK, id: frame.id, body: writeHessian([null]) };
      this.#socket.write(encodeFrame(heartbeat));
    }
  }

  #close(problem?: Problem): void {
    if (this.#closed) return;
    this.#closed = true;
    connections.delete(this.#name);
    clearTimeout(this.#idle);
    this.#socket.destroy();
    const lost = problem ?? mayHaveRun('unreachable', t`${this.#name} closed the connection before it answered.`);
    for (const settle of this.#waiting.values()) settle(lost);
  }
}
