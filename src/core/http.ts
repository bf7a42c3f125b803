import type { IncomingHttpHeaders } from 'node:http';
import { t } from '@vscode/l10n';
import type { Network } from './config/network.ts';
import { dispatcherFor } from './network/dispatchers.ts';
import { isPassing, isProxyFailure, networkProblem, unreachable, withRoute } from './network/failures.ts';
import { routeTo, type Route } from './network/proxy.ts';
import { Problem } from './problem.ts';
import { waitFor } from './wait-for.ts';

const READ_RETRIES = 2;
const usualNetwork: Network = {};

export interface HttpRequest {
  base: string;
  path: string;
  headers?: Record<string, string>;
  /** Without one, the request is a GET that only reads, and may be repeated. */
  method?: 'POST' | 'PUT' | 'DELETE' | undefined;
  body?: string;
  timeout: number;
  network: Network | undefined;
  signal?: AbortSignal | undefined;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  text: string;
}

export async function send(request: HttpRequest): Promise<HttpReply> {
  const { base, path, method, headers, body, timeout, signal, network = usualNetwork } = request;
  signal?.throwIfAborted();
  const url = new URL(base + path);
  let route: Route | undefined;
  const stop = new AbortController();

  function tooLate() {
    const next = t`Check that it is up and that no firewall is in the way, or raise the environment's timeout.`;
    const late = new Problem('timeout', t`${base} did not answer within ${timeout} ms.`, next);
    const hint = t`Its name was still being looked up. If it needs a proxy, set the environment's proxy key.`;
    return withRoute(late, route ?? { hint });
  }

  async function exchange(triesLeft: number): Promise<HttpReply> {
    const target = { origin: url.origin, path: url.pathname + url.search };
    try {
      route = await routeTo(url, network);
      stop.signal.throwIfAborted();
      const reply = await dispatcherFor(url, network, route.proxy?.url).request({
        ...target,
        method: method ?? 'GET',
        headers,
        body,
        signal: stop.signal,
        idempotent: false,
      });
      const bytes = Buffer.from(await reply.body.arrayBuffer());
      const isForwarded = route.proxy && url.protocol === 'http:';
      if (isForwarded && isProxyFailure(reply.statusCode, reply.headers))
        throw unreachable(base, `HTTP ${reply.statusCode}`);
      return { status: reply.statusCode, headers: reply.headers, bytes, text: new TextDecoder().decode(bytes) };
    } catch (error) {
      if (triesLeft > 0 && isPassing(error)) return exchange(triesLeft - 1);
      throw withRoute(networkProblem(base, error), route ?? {});
    }
  }
  // undici holds an abort back until it has a connection, so the deadline does not wait for it.
  const deadline = { ms: timeout, reason: tooLate };
  return waitFor(exchange(method ? 0 : READ_RETRIES), { signal, deadline, onGiveUp: () => stop.abort() });
}
