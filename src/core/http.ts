import type { IncomingHttpHeaders } from 'node:http';
import { t } from '@vscode/l10n';
import { Agent } from 'undici';
import { codeOf, Problem } from './problem.ts';

const MAX_REPLY_MB = 64;
const READ_RETRIES = 2;

// It follows no redirect and retries nothing. Both matter: a login must stay with its host, and a coordinator runs
// a repair on any request to its path.
const agent = new Agent({ connections: 8, maxResponseSize: MAX_REPLY_MB * 2 ** 20 });

export interface HttpRequest {
  base: string;
  path: string;
  headers?: Record<string, string>;
  /** Without one, the request is a GET that only reads, and may be repeated. */
  method?: 'POST' | 'PUT' | 'DELETE' | undefined;
  body?: string;
  timeout: number;
  signal?: AbortSignal | undefined;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  bytes: Buffer;
  text: string;
}

const isGarbled = (error: unknown) =>
  codeOf(error).startsWith('HPE_') || (error instanceof Error && error.name === 'HTTPParserError');

/** Seata 2.4's NamingServer now and then garbles a forwarded reply, and any server may drop an idle connection. */
const isPassing = (error: unknown) => isGarbled(error) || ['UND_ERR_SOCKET', 'ECONNRESET'].includes(codeOf(error));

function networkProblem(base: string, error: unknown): Problem {
  const code = codeOf(error);
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
    return new Problem('limit', t`${base} sent a reply of over ${MAX_REPLY_MB} MB.`, t`Narrow the query.`);
  }
  if (isGarbled(error)) {
    return new Problem('bad-reply', t`${base} does not speak HTTP.`, t`Check the port in the address.`);
  }
  const next = t`Check that it is running, that the address and port are right, and that this machine can reach it.`;
  return new Problem('unreachable', t`Cannot reach ${base} (${code}).`, next);
}

export async function send({ base, path, method, headers, body, timeout, signal }: HttpRequest): Promise<HttpReply> {
  signal?.throwIfAborted();
  const url = new URL(base + path);
  const stop = new AbortController();
  // undici holds an abort back until it has a connection, so the deadline does not wait for it.
  const stopped = Promise.withResolvers<never>();
  const abort = (reason: unknown) => {
    stopped.reject(reason);
    stop.abort();
  };
  const cancel = () => abort(signal?.reason);
  const deadline = setTimeout(() => {
    const next = t`Check that it is up and that no firewall is in the way, or raise the environment's timeout.`;
    abort(new Problem('timeout', t`${base} did not answer within ${timeout} ms.`, next));
  }, timeout);
  signal?.addEventListener('abort', cancel);

  async function exchange(triesLeft: number): Promise<HttpReply> {
    const target = { origin: url.origin, path: url.pathname + url.search };
    try {
      const reply = await agent.request({
        ...target,
        method: method ?? 'GET',
        headers,
        body,
        signal: stop.signal,
        idempotent: false,
      });
      const bytes = Buffer.from(await reply.body.arrayBuffer());
      return { status: reply.statusCode, headers: reply.headers, bytes, text: new TextDecoder().decode(bytes) };
    } catch (error) {
      if (triesLeft > 0 && isPassing(error)) return exchange(triesLeft - 1);
      throw networkProblem(base, error);
    }
  }
  try {
    return await Promise.race([stopped.promise, exchange(method ? 0 : READ_RETRIES)]);
  } finally {
    clearTimeout(deadline);
    signal?.removeEventListener('abort', cancel);
  }
}
