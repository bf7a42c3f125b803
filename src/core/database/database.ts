import { Socket } from 'node:net';
import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import type { DatabaseLogin } from '../config/evidence-sources.ts';
import { showDatabase, type Dialect, type JdbcAddress } from '../config/jdbc.ts';
import { brokeOff, isHangUp } from '../network/hang-up.ts';
import { authorities, certificateProblem } from '../network/trust.ts';
import { attempt, codeOf, isProblem, Problem } from '../problem.ts';
import { SharedReads } from '../shared-reads.ts';
import { waitFor } from '../wait-for.ts';
import type { Column, Driver, Session } from './driver.ts';
import { compile, name, pathOf, type Cell, type Sql } from './sql.ts';

const CONNECTIONS = 4;
const IDLE_MS = 30_000;
const MAX_RESULT_MB = 128;

export interface Rows {
  columns: Column[];
  rows: Cell[][];
  changed: number;
  /** Set where there were more rows than were asked for. The connection is then of no further use. */
  cut?: true;
}

export type Run = (query: Sql, mostRows?: number) => Promise<Rows>;

interface Link {
  socket: Socket;
  session?: Session;
  idle?: NodeJS.Timeout;
}

const drivers: Record<Dialect, () => Promise<{ driver: Driver }>> = {
  mysql: () => import('./mysql.ts'),
  postgresql: () => import('./postgresql.ts'),
};

/** One configured database. Its connections close themselves when idle, and never keep the process alive. */
export class Database {
  readonly address: JdbcAddress;
  readonly #login: DatabaseLogin;
  readonly timeout: number;
  readonly #turn = pLimit(CONNECTIONS);
  readonly #idle = new Set<Link>();
  readonly #reads = new SharedReads<Rows>();
  #tls: JdbcAddress['tls'];

  constructor(login: DatabaseLogin, timeout: number) {
    if (login.address.dialect === 'unsupported') {
      const cause = t`TxLens has no driver for ${login.address.what}, which ${login.key} uses.`;
      throw new Problem('unsupported', cause, t`It reads MySQL, MariaDB and PostgreSQL. Look into that one by hand.`);
    }
    this.address = login.address;
    this.#login = login;
    this.timeout = timeout;
    this.#tls = login.address.tls;
  }

  /** A table as a setting or an undo record spells it. */
  table(written: string): Sql {
    const { dialect, schema } = this.address;
    const path = pathOf(written, dialect);
    return name(...(schema && path.length === 1 ? pathOf(schema, dialect) : []), ...path);
  }

  /** Equal queries that have not been sent yet share their rows, so no answer is older than its question. */
  async read(query: Sql, signal: AbortSignal): Promise<Rows> {
    const key = JSON.stringify(compile(query, this.address.dialect));
    return this.#reads.join(key, (shared) => this.#read(query, shared.signal, shared.close), { signal });
  }

  async #read(query: Sql, signal: AbortSignal, onSend: () => void): Promise<Rows> {
    const once = () => this.session((run) => (onSend(), run(query)), signal, { reuse: true });
    const hadIdle = this.#idle.size > 0;
    const result = await attempt(once());
    if (!isProblem(result)) return result;
    if (result.kind !== 'unreachable' && result.kind !== 'timeout') throw result;
    // The server or a firewall may have dropped the idle connections without our noticing.
    for (const link of this.#idle) link.socket.destroy();
    if (!hadIdle || result.kind === 'timeout') throw result;
    return once();
  }

  /** Gives the work one connection. Unless it is to be reused, it is then closed, which ends all that the work set. */
  session<T>(work: (run: Run) => Promise<T>, signal: AbortSignal, { reuse = false, graceMs = 0 } = {}): Promise<T> {
    // The time in the queue counts, or calls to a frozen server would wait for one another's deadlines.
    const deadline = performance.now() + this.timeout + graceMs;
    return this.#turn(async () => {
      const { driver } = await drivers[this.address.dialect]();
      signal.throwIfAborted();
      // MySQL blocks a host that often hangs up during the handshake.
      if (performance.now() >= deadline) throw this.#late();
      const link: Link = (reuse && this.#takeIdle()) || { socket: new Socket() };
      const working = this.#ready(link, driver).then((session) =>
        work(async (query, mostRows = Infinity) => {
          const rows = await this.#run(session, query, mostRows);
          if (rows.cut) link.socket.destroy();
          return rows;
        }),
      );
      try {
        const ms = Math.max(1, deadline - performance.now());
        const result = await waitFor(working, { signal, deadline: { ms, reason: () => this.#late() } });
        if (reuse) this.#keep(link);
        else if (!link.socket.destroyed) link.session?.end();
        return result;
      } catch (error) {
        link.socket.destroy();
        throw signal.aborted || !(error instanceof Error) ? error : this.#explain(error, driver);
      }
    });
  }

  #takeIdle(): Link | undefined {
    for (const link of this.#idle) {
      this.#idle.delete(link);
      clearTimeout(link.idle);
      if (link.socket.readyState === 'open') return link;
    }
    return undefined;
  }

  #keep(link: Link): void {
    link.idle = setTimeout(() => (this.#idle.delete(link), link.session?.end()), IDLE_MS).unref();
    this.#idle.add(link);
  }

  async #ready(link: Link, driver: Driver): Promise<Session> {
    if (link.session) return link.session;
    const ca = this.#tls === 'verified' ? authorities(this.#login.caFile) : undefined;
    const tls = this.#tls === 'off' ? undefined : { rejectUnauthorized: ca !== undefined, ca };
    try {
      link.socket.unref().setNoDelay();
      return (link.session = await driver.open(link.socket, { ...this.#login, address: this.address, tls }));
    } catch (error) {
      const mayGoPlain = tls && this.address.tls === 'preferred' && driver.classify(error as Error) === 'no-tls';
      if (!mayGoPlain) throw error;
      this.#tls = 'off';
      link.socket.destroy();
      link.socket = new Socket();
      return this.#ready(link, driver);
    }
  }

  #run(session: Session, query: Sql, mostRows: number): Promise<Rows> {
    const { text, values } = compile(query, this.address.dialect);
    const { promise, resolve, reject } = Promise.withResolvers<Rows>();
    const result: Rows = { columns: [], rows: [], changed: 0 };
    let size = 0;
    const row = (cells: Cell[]) => {
      for (const cell of cells) size += 8 + (cell?.length ?? 0);
      if (result.rows.length >= mostRows) resolve({ ...result, cut: true });
      else if (size <= MAX_RESULT_MB * 2 ** 20) result.rows.push(cells);
      else reject(new Problem('limit', t`${this.#label} sent over ${MAX_RESULT_MB} MB.`, t`Narrow the query.`));
    };
    session
      .run(text, values, { columns: (columns) => (result.columns = columns), row })
      .then((changed) => resolve({ ...result, changed }), reject);
    return promise;
  }

  get #label(): string {
    return `${this.#login.key} (${showDatabase(this.address)})`;
  }

  #late(): Problem {
    const next = t`Check that it is up and that no firewall is in the way, or raise the environment's timeout.`;
    return new Problem('timeout', t`${this.#label} did not answer within ${this.timeout} ms.`, next);
  }

  #explain(error: Error, driver: Driver): Problem {
    if (error instanceof Problem) return error;
    const [label, { key }, { message }] = [this.#label, this.#login, error];
    switch (driver.classify(error)) {
      case 'login': {
        const next = t`Check ${`${key}.username`}, its password, and that it may SELECT.`;
        return new Problem('login', t`${label} denied access.`, next, message);
      }
      case 'no-table':
        return new Problem('not-found', t`${label} has no such table.`, t`Check the table's name.`, message);
      case 'timeout':
        return new Problem('timeout', t`${label} stopped the query after ${this.timeout} ms.`, t`Narrow the query.`);
      case 'no-tls':
        return new Problem('config', t`${label} does not offer TLS.`, t`Turn it on there, or take it out of the URL.`);
      case 'server':
        return new Problem('server', t`${label} reported an error.`, t`Its own words say why.`, message);
      case undefined: {
        if (isHangUp(error)) return brokeOff(label);
        const next = t`Check that it is running, that the address and port are right, and that this machine can reach it.`;
        return (
          certificateProblem(label, error) ??
          new Problem('unreachable', t`Cannot reach ${label} (${codeOf(error)}).`, next)
        );
      }
    }
  }
}
