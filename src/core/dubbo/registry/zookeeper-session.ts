// node-zookeeper-client has no deadlines, reconnects for ever, even after close, and throws from socket events.
// This gives it exactly one connection, and ends the session when that connection ends.
import type { Socket } from 'node:net';
import { t } from '@vscode/l10n';
import zookeeper from 'node-zookeeper-client';
import type { Login } from '../../config/registry-address.ts';
import { showAddress, type Address } from '../../config/values.ts';
import { codeOf, Problem } from '../../problem.ts';

/** The parts of the library's connection manager that this file takes over. */
interface Manager {
  servers: Address[];
  socket?: Socket;
  connectTimeoutHandler?: NodeJS.Timeout;
  onSocketData(bytes: Buffer): void;
  onSocketError(error: Error): void;
  onSocketClosed(): void;
  /** Sends a ping, after a third of the session's timeout with nothing to do. */
  onSocketTimeout(): void;
}

type Callback<T> = (error: Error | zookeeper.Exception | null, value: T) => void;

const NO_NODE = -101;
const NO_AUTH = -102;
const SESSION_TIMEOUT_MS = 30_000;

export class Session {
  /** Settles when the connection is up, or has failed. */
  readonly ready: Promise<Session>;
  /** Gives the cause, once the session is over. */
  readonly ended: Promise<Problem>;
  readonly #address: string;
  readonly #timeout: number;
  readonly #client: zookeeper.Client;
  readonly #manager: Manager;
  readonly #waiting = new Set<(problem: Problem) => void>();
  readonly #markEnded: (problem: Problem) => void;
  #cause: Problem | undefined;

  constructor(address: Address, login: Login | undefined, timeout: number) {
    this.#address = showAddress(address);
    this.#timeout = timeout;
    ({ promise: this.ended, resolve: this.#markEnded } = Promise.withResolvers<Problem>());
    this.#client = zookeeper.createClient('unused', { sessionTimeout: SESSION_TIMEOUT_MS, retries: 0 });
    const manager = (this.#manager = (this.#client as unknown as { connectionManager: Manager }).connectionManager);

    if (login) this.#client.addAuthInfo('digest', Buffer.from(`${login.username}:${login.password}`));

    // Its own address parser cannot read IPv6.
    manager.servers = [address];
    const onData = manager.onSocketData.bind(manager);
    // Nothing else would notice a connection that a firewall has forgotten, and its watches would never fire.
    let unanswered: NodeJS.Timeout | undefined;
    const ping = manager.onSocketTimeout.bind(manager);
    manager.onSocketTimeout = () => {
      unanswered ??= setTimeout(() => this.end(t`no answer within ${timeout} ms`, 'timeout'), timeout).unref();
      ping();
    };
    manager.onSocketData = (bytes) => {
      clearTimeout(unanswered);
      unanswered = undefined;
      try {
        onData(bytes);
      } catch {
        this.end(t`it does not answer as ZooKeeper does`);
      }
    };
    manager.onSocketError = (error) => this.end(codeOf(error));
    manager.onSocketClosed = () => this.end(t`it closed the connection`);

    this.ready = this.#guarded<Session>((resolve) => {
      this.#client.once('connected', () => {
        // Deadlines keep the process alive while a read is under way. An idle session must not.
        manager.socket?.unref();
        resolve(this);
      });
      this.#client.connect();
    });
  }

  /** Undefined means that the node does not exist. `onChange` is called once, when the answer is no longer true. */
  children(path: string, onChange: () => void): Promise<string[] | undefined> {
    return this.#read(path, onChange, (done) => this.#client.getChildren(path, onChange, done));
  }

  text(path: string, onChange: () => void): Promise<string | undefined> {
    return this.#read(path, onChange, (done) =>
      this.#client.getData(path, onChange, (error, data: Buffer | undefined) => done(error, data?.toString() ?? '')),
    );
  }

  end(why: string, kind: 'unreachable' | 'timeout' = 'unreachable'): void {
    if (this.#cause) return;
    const next = t`Check that it is running, that the registry address is right, and that this machine can reach it.`;
    this.#cause = new Problem(kind, t`Cannot read ZooKeeper at ${this.#address}: ${why}.`, next);
    clearTimeout(this.#manager.connectTimeoutHandler);
    this.#manager.socket?.destroy();
    for (const reject of this.#waiting) reject(this.#cause);
    this.#markEnded(this.#cause);
  }

  #read<T>(path: string, onChange: () => void, start: (done: Callback<T>) => void): Promise<T | undefined> {
    // A path is made of what providers have registered. No node has such a one, and the library would throw.
    if (/\/\.{0,2}(\/|$)|\p{Cc}/u.test(path)) return Promise.resolve(undefined);
    return this.#guarded<T | undefined>((resolve, reject) =>
      start((error, value) => {
        const code = error && 'code' in error ? error.code : undefined;
        if (!error) {
          resolve(value);
        } else if (code === NO_NODE) {
          // A failed read leaves no watch, so ask to hear of the node's creation.
          this.#client.exists(path, onChange, (failure, stat) => (failure || stat) && onChange());
          resolve(undefined);
        } else if (code === NO_AUTH) {
          const next = t`Set registry_username and registry_password to a digest login that may read it.`;
          reject(new Problem('login', t`ZooKeeper denies reading ${path}.`, next));
        } else {
          reject(new Problem('server', t`ZooKeeper failed to read ${path}.`, t`Look in its log.`, error.toString()));
        }
      }),
    );
  }

  async #guarded<T>(start: (resolve: (value: T) => void, reject: (problem: Problem) => void) => void): Promise<T> {
    if (this.#cause) throw this.#cause;
    const { promise, resolve, reject } = Promise.withResolvers<T>();
    const deadline = setTimeout(() => this.end(t`no answer within ${this.#timeout} ms`, 'timeout'), this.#timeout);
    this.#waiting.add(reject);
    try {
      start(resolve, reject);
      return await promise;
    } finally {
      clearTimeout(deadline);
      this.#waiting.delete(reject);
    }
  }
}
