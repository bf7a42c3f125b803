// One Nacos server: which API it has, the login to it, and its queue of requests.
import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import * as z from 'zod';
import type { Login, NacosAddress } from '../../config/registry-address.ts';
import { send, type HttpReply } from '../../http.ts';
import { Problem } from '../../problem.ts';
import { isRecord, parseOrNothing } from '../../text/json.ts';
import { noteSecret, withoutSecrets } from '../../text/known-secrets.ts';

/** A registry and a metadata report may share the 8 connections to one server, and a wait for one would count as slow. */
const AT_ONCE = 4;

/** The server knows who is asking, or needs no login for other things, but does not allow this. */
export class Denied extends Problem {}

export interface Query {
  path: string;
  parameters?: Record<string, string | number | boolean>;
}

type Access = Pick<NacosAddress, 'login' | 'network'>;

const state = z.object({ version: z.string().nullable() });
const loginReply = z.object({ accessToken: z.string().regex(/^[!-~]+$/) });

function notNacos(url: string, status: number): Problem {
  const next = t`Give the server's port (8848 by default) and its context path (/nacos by default).`;
  return new Problem('bad-reply', t`${url} did not answer as Nacos does (HTTP ${status}).`, next);
}

const lacksPermission = ({ text }: HttpReply) => text.includes('authorization failed');
const isRefusal = ({ status }: HttpReply) => status === 401 || status === 403;

export class Server {
  readonly url: string;
  /** Nacos 2 has the API of Nacos 1. */
  readonly api: 1 | 3;
  readonly #timeout: number;
  readonly #login: Login | undefined;
  readonly #network: Access['network'];
  readonly #limit = pLimit(AT_ONCE);
  #token: Promise<string> | undefined;
  /** Once set, what is still queued fails at once. Thousands of requests would otherwise each wait out the timeout. */
  failure: Problem | undefined;

  private constructor(url: string, api: 1 | 3, timeout: number, { login, network }: Access) {
    this.url = url;
    this.api = api;
    this.#timeout = timeout;
    this.#login = login;
    this.#network = network;
  }

  /** The state needs no login in any release. */
  static async open(url: string, timeout: number, access: Access): Promise<Server> {
    const hasState = async (base: string, path: string) => {
      const { status, text } = await send({ base, path, timeout, network: access.network });
      const json = parseOrNothing(text);
      return { status, yes: status === 200 && state.safeParse((isRecord(json) && json.data) || json).success };
    };
    const v3 = await hasState(url, '/v3/admin/core/state');
    if (v3.yes) return new Server(url, 3, timeout, access);
    const v1 = await hasState(url, '/v1/console/server/state');
    if (v1.yes) return new Server(url, 1, timeout, access);
    if ((await hasState(new URL(url).origin, '/v3/console/server/state')).yes) {
      const next = t`Give the server's port, as the providers do. It is 8848 by default.`;
      throw new Problem('config', t`${url} is the console of Nacos 3, not its server.`, next);
    }
    throw notNacos(url, v1.status);
  }

  /** `denied` says what was not allowed. Nothing unexpected passes for an empty answer. */
  get<T>(query: Query, read: (reply: HttpReply) => T | undefined, denied: () => string): Promise<T> {
    return this.#limit(async () => {
      if (this.failure) throw this.failure;
      const used = this.#token;
      let reply = await this.#send(query, await used);
      if (isRefusal(reply) && !lacksPermission(reply) && this.#login) {
        // Requests that meet the same expired token share one new login.
        if (this.#token === used) this.#token = this.#logIn(this.#login);
        reply = await this.#send(query, await this.#token);
      }
      if (isRefusal(reply)) throw new Denied('login', denied(), this.#howToBeAllowed());
      const value = read(reply);
      if (value !== undefined) return value;
      const problem = this.#problemOf(reply);
      // It is starting, or its gateway has lost it, or it was upgraded to another API.
      if ([404, 410, 502, 503, 504].includes(reply.status)) this.failure = problem;
      throw problem;
    });
  }

  #howToBeAllowed(): string {
    return this.#login
      ? t`Check that the address has the namespace's id, not its name, and that ${this.#login.username} has a role in Nacos that can read it.`
      : t`Set registry_username and registry_password, or put user:password@ in the address. Nacos 3 lists only through its admin API, which wants a login even where providers need none.`;
  }

  #problemOf({ status, text }: HttpReply): Problem {
    const json = parseOrNothing(text);
    const isError = status === 400 || status >= 429 || (status === 200 && isRecord(json) && json.code && json.message);
    if (!isError) return notNacos(this.url, status);
    const detail = withoutSecrets(text).slice(0, 500);
    return new Problem('server', t`${this.url} failed (HTTP ${status}).`, t`Look in its log.`, detail);
  }

  async #send({ path, parameters = {} }: Query, token: string | undefined): Promise<HttpReply> {
    const search = new URLSearchParams(Object.entries(parameters).map(([name, value]) => [name, String(value)]));
    return send({
      base: this.url,
      path: `${path}?${search.toString()}`,
      headers: token ? { authorization: `Bearer ${token}` } : {},
      timeout: this.#timeout,
      network: this.#network,
    }).catch((error: Problem) => {
      throw error.kind === 'limit' ? error : (this.failure = error);
    });
  }

  #logIn(login: Login): Promise<string> {
    return this.#fetchToken(login).catch((error: Problem) => {
      throw (this.failure = error);
    });
  }

  async #fetchToken({ username, password }: Login): Promise<string> {
    const reply = await send({
      base: this.url,
      path: this.api === 3 ? '/v3/auth/user/login' : '/v1/auth/login',
      method: 'POST',
      headers: { 'content-type': 'application/x-www-form-urlencoded' },
      body: new URLSearchParams({ username, password }).toString(),
      timeout: this.#timeout,
      network: this.#network,
    });
    const { data } = loginReply.safeParse(parseOrNothing(reply.text));
    noteSecret(data?.accessToken);
    if (data) return data.accessToken;
    // Nacos 2 and 3.0 answer some wrong logins with HTTP 500, and not all of those say why.
    if (isRefusal(reply) || /user .*not found/i.test(reply.text)) {
      const next = t`Correct registry_username and registry_password, or the login in the address.`;
      throw new Problem('login', t`${this.url} rejected the user name or password of ${username}.`, next);
    }
    // The reply is left out, as it may repeat the password.
    const cause = t`The login to ${this.url} failed (HTTP ${reply.status}).`;
    throw new Problem('server', cause, t`Check the user name and password, then look in its log.`);
  }
}
