import { t } from '@vscode/l10n';
import * as z from 'zod';
import type { Network } from '../config/network.ts';
import { send, type HttpReply } from '../http.ts';
import { Problem } from '../problem.ts';
import { isRecord } from '../text/json.ts';
import { noteSecret } from '../text/known-secrets.ts';
import { transactionTable } from './records.ts';
import { jsonOf, readReply } from './replies.ts';
import { QueuedReads } from './queued-reads.ts';

/** `console` is a coordinator with its own login (1.5 to 2.3), and `coordinator` one without (2.4 and later). */
export type Shape = 'naming-server' | 'console' | 'coordinator';

export interface Login {
  username: string | undefined;
  password: string | undefined;
}

export interface Query {
  path: string;
  parameters?: Record<string, string | number | boolean | undefined>;
  headers?: Record<string, string>;
  signal?: AbortSignal;
}

const loginReply = z.object({ data: z.string().regex(/^[ -~]+$/) });

/** One Seata HTTP address, with its login. */
export class Endpoint {
  readonly url: string;
  readonly #timeout: number;
  readonly #network: Network | undefined;
  readonly #login: Login | undefined;
  readonly #reads = new QueuedReads<HttpReply>();
  #token: Promise<string> | undefined;
  #shape: Promise<Shape> | undefined;

  /** An address that a server named, not the user, is given no login. */
  constructor(url: string, timeout: number, network: Network | undefined, login?: Login) {
    this.#network = network;
    this.url = url;
    this.#timeout = timeout;
    this.#login = login;
  }

  /** Found with reads alone, and kept until the address answers in a way that does not fit. */
  shape(): Promise<Shape> {
    return (this.#shape ??= this.#probe().catch((error: unknown) => {
      this.#shape = undefined;
      throw error;
    }));
  }

  forgetShape(): void {
    this.#shape = undefined;
  }

  /** Equal reads share a reply's text. Each parses its own copy, which it is then free to change. */
  async get<T>({ signal, ...query }: Query, schema: z.ZodType<T>): Promise<T> {
    const reply = await this.#reads.read(JSON.stringify(query), signal, (all) => this.#read({ ...query, signal: all }));
    return readReply(this.url, reply, schema);
  }

  async #read(query: Query): Promise<HttpReply> {
    const used = this.#token;
    let reply = await this.#request(query, await used);
    if (reply.status === 401 && this.#login) {
      // Calls that meet the same expired token share one new login.
      if (this.#token === used || !this.#token) this.#token = this.#logIn(this.#login);
      reply = await this.#request(query, await this.#token);
    }
    if (reply.status === 404) this.forgetShape();
    return reply;
  }

  /** For a repair: whatever comes back, nothing is sent again. The reads just before it have renewed the login. */
  async sendOnce(method: 'PUT' | 'DELETE', query: Query): Promise<HttpReply> {
    return this.#request(query, await this.#token, method);
  }

  async #probe(): Promise<Shape> {
    const health = await this.#request({ path: '/naming/v1/health' });
    const answer = health.status === 200 && jsonOf(health);
    if (isRecord(answer) && answer.code === '200' && answer.success === true) return 'naming-server';
    // The query itself, not /health: a gateway may pass nothing but the API. No transaction has status 0.
    const parameters = { pageNum: 1, pageSize: 1, status: 0 };
    await this.get({ path: transactionTable.path, parameters }, transactionTable.page);
    return this.#token ? 'console' : 'coordinator';
  }

  #request(
    { path, parameters = {}, headers, signal }: Query,
    token?: string,
    method?: 'PUT' | 'DELETE',
  ): Promise<HttpReply> {
    const search = new URLSearchParams();
    for (const [name, value] of Object.entries(parameters)) if (value !== undefined) search.set(name, String(value));
    return send({
      base: this.url,
      path: search.size > 0 ? `${path}?${search.toString()}` : path,
      method,
      headers: { ...headers, ...(token && { authorization: token }) },
      timeout: this.#timeout,
      network: this.#network,
      signal,
    });
  }

  #logIn(login: Login): Promise<string> {
    return this.#fetchToken(login).catch((error: unknown) => {
      this.#token = undefined;
      throw error;
    });
  }

  async #fetchToken({ username, password }: Login): Promise<string> {
    if (!username || !password) {
      throw new Problem('login', t`${this.url} wants a login.`, t`Set seata.username and seata.password.`);
    }
    const reply = await send({
      base: this.url,
      path: '/api/v1/auth/login',
      method: 'POST',
      headers: { 'content-type': 'application/json' },
      body: JSON.stringify({ username, password }),
      timeout: this.#timeout,
      network: this.#network,
    });
    const answer = jsonOf(reply);
    if (isRecord(answer) && answer.code === '401') {
      const next = t`Correct seata.username and seata.password. They are the console's login.`;
      throw new Problem('login', t`${this.url} rejected the user name or password of ${username}.`, next);
    }
    const token = readReply(this.url, reply, loginReply).data;
    noteSecret(token);
    return token;
  }
}
