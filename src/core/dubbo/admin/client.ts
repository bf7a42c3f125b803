import { t } from '@vscode/l10n';
import * as z from 'zod';
import { send, type HttpReply, type HttpRequest } from '../../http.ts';
import { Problem } from '../../problem.ts';
import { SharedReads } from '../../shared-reads.ts';
import { isRecord, parseExact, parseOrNothing } from '../../text/json.ts';
import { HIDDEN } from '../../text/redact.ts';
import { mayHaveRun } from '../transport/protocol.ts';
import type { Credentials } from './credentials.ts';
import { needsLogin, type Api, type Site } from './site.ts';

type Parameters = Record<string, string | number | undefined>;

/** A read that needs a login and that only this kind of admin answers so. */
const probes = {
  java: { path: '/services', reply: z.array(z.unknown()) },
  go: { path: '/meshes', reply: z.object({ code: z.literal('Success') }) },
};

export const jsonOf = ({ text }: HttpReply) => parseOrNothing(text, parseExact);

const isRedirect = ({ status }: HttpReply) => status >= 300 && status < 400;
const isDenied = (reply: HttpReply) => reply.status === 401 || reply.status === 403 || isRedirect(reply);
const isPage = ({ status, headers, text }: HttpReply) =>
  status === 200 && /^text\/html|^\s*</i.test(headers['content-type'] ?? text);

/** HTTP to one dubbo-admin, with its login. No redirect is followed, so the login goes nowhere else. */
export class AdminClient {
  readonly site: Site;
  readonly label: string;
  readonly #login: () => Promise<Credentials | undefined>;
  readonly #reads = new SharedReads<HttpReply>();
  #used: Credentials | undefined;
  #api: Api | undefined;

  constructor(site: Site, login: () => Promise<Credentials | undefined>) {
    this.site = site;
    this.label = `dubbo-admin ${site.address}`;
    this.#login = login;
  }

  /** Finds the API with reads alone. Where every path wants a login, the first is the best guess. */
  async locate(): Promise<{ api: Api; refusal?: Problem }> {
    const tried: { api: Api; reply: HttpReply }[] = [];
    for (const api of this.site.apis) {
      const { path, reply: expected } = probes[api.flavor];
      const reply = await this.request({ base: api.base, path });
      if (reply.status === 200 && expected.safeParse(jsonOf(reply)).success) return { api };
      tried.push({ api, reply });
    }
    const closed = tried.find(({ reply }) => isDenied(reply)) ?? tried.find(({ reply }) => isPage(reply));
    if (closed) return { api: closed.api, refusal: this.refusal(closed.reply)! };
    throw this.unexpected((tried.find(({ reply }) => reply.status !== 404) ?? tried[0]!).reply);
  }

  async api(): Promise<Api> {
    if (this.#api) return this.#api;
    const { api, refusal } = await this.locate();
    if (refusal) throw refusal;
    return (this.#api = api);
  }

  async request(request: Omit<HttpRequest, 'timeout' | 'network'> & { timeout?: number }): Promise<HttpReply> {
    const { cookie, authorization } = (this.#used = await this.#login()) ?? {};
    // A browser sends a cookie's Chinese as UTF-8.
    const login = Object.entries({ cookie, authorization }).flatMap(([name, value]) =>
      value ? [[name, Buffer.from(value).toString('latin1')] as const] : [],
    );
    const headers = { accept: 'application/json', ...request.headers, ...Object.fromEntries(login) };
    const sendIt = () => send({ timeout: this.site.timeout, network: this.site.network, ...request, headers });
    if (request.method) return sendIt();
    return this.#reads.join(JSON.stringify([request.base, request.path, headers]), sendIt);
  }

  async get<T>(path: string, parameters: Parameters, schema: z.ZodType<T>): Promise<T> {
    const given = Object.entries(parameters).flatMap(([name, value]) => (value ? [[name, String(value)]] : []));
    const query = given.length > 0 ? `?${new URLSearchParams(given).toString()}` : '';
    const reply = await this.request({ base: (await this.api()).base, path: path + query });
    const parsed = schema.safeParse(jsonOf(reply));
    if (reply.status === 200 && parsed.success) return parsed.data;
    if (reply.status === 404) this.#api = undefined;
    throw this.refusal(reply) ?? this.unexpected(reply);
  }

  /** Sends a call. Whatever comes back, it is not sent again. */
  async call(path: string, body: object, timeout: number, signal: AbortSignal): Promise<HttpReply> {
    const { base } = await this.api();
    signal.throwIfAborted();
    // The Java admin writes a String bare. Only the type that it then picks tells "7" from 7.
    const headers = { 'content-type': 'application/json', accept: 'text/plain, application/json;q=0.9' };
    const request = { base, path, method: 'POST', headers, body: JSON.stringify(body), timeout, signal } as const;
    const reply = await this.request(request).catch((error: unknown) => {
      if (signal.aborted) throw mayHaveRun('cancelled', t`The call was cancelled.`);
      throw error instanceof Problem && error.kind !== 'login' ? mayHaveRun(error.kind, error.message) : error;
    });
    const refusal = this.refusal(reply);
    if (refusal) throw refusal;
    return reply;
  }

  /** What to do, if this reply stands between the user and the API. */
  refusal(reply: HttpReply): Problem | undefined {
    const { label, site } = this;
    if (isPage(reply)) {
      const cause = t`${label} answered with a web page. It is a sign-on page, or admin_url or admin_api_prefix is wrong.`;
      return needsLogin(site, cause);
    }
    if (!isDenied(reply)) return undefined;
    // The rest of a sign-on address can hold a ticket.
    const target = isRedirect(reply) ? URL.parse(String(reply.headers.location ?? ''), site.address) : null;
    const own = new URL(site.address);
    if (
      own.protocol === 'http:' &&
      target?.protocol === 'https:' &&
      target.hostname === own.hostname &&
      target.pathname.includes('/api/')
    ) {
      return new Problem('config', t`${label} redirects to ${target.origin}.`, t`Put that address in admin_url.`);
    }
    const sign = target ? t`a redirect to ${target.origin}` : `HTTP ${reply.status}`;
    const cause = this.#used
      ? t`${label} did not accept the login (${sign}). It has expired, or lacks the right.`
      : t`${label} wants a login (${sign}), and none is saved for this address.`;
    return needsLogin(site, cause);
  }

  unexpected(reply: HttpReply): Problem {
    const said = this.messageIn(reply);
    if (reply.status >= 500 || (said && reply.status !== 404)) {
      return new Problem('server', t`${this.label} failed (HTTP ${reply.status}).`, t`Look in its log.`, said);
    }
    const cause = t`${this.site.address} did not answer as dubbo-admin does (HTTP ${reply.status}).`;
    return new Problem(
      'bad-reply',
      cause,
      t`Check admin_url. Put a context path, such as /dubbo-admin, in admin_api_prefix.`,
    );
  }

  /** The admin's own words for a failure, without the login or a provider's token. */
  messageIn(reply: HttpReply): string | undefined {
    const json = jsonOf(reply);
    if (!isRecord(json) || typeof json.message !== 'string' || json.code === 'Success') return undefined;
    const { cookie = '', authorization = '' } = this.#used ?? {};
    const secrets = [authorization.replace(/^\w+ +/, ''), ...cookie.split(/(?:^|;)[^=;]*=/)];
    return secrets
      .filter((secret) => secret.length >= 6)
      .reduce((text, secret) => text.replaceAll(secret, HIDDEN), json.message)
      .replace(/\b(token=)[^&,\s}]+/g, `$1${HIDDEN}`)
      .replace(/^System Error, please try again later! Message:/, '');
  }
}
