// Why an HTTP request failed, and whether a proxy had a part in it.
import type { IncomingHttpHeaders } from 'node:http';
import { t } from '@vscode/l10n';
import { codeOf, messageOf, Problem } from '../problem.ts';
import { sentences } from '../text/sentences.ts';
import { MAX_REPLY_MB } from './dispatchers.ts';
import { brokeOff, isHangUp } from './hang-up.ts';
import type { Route } from './proxy.ts';
import { certificateProblem } from './trust.ts';

const isGarbled = (error: unknown) =>
  codeOf(error).startsWith('HPE_') || (error instanceof Error && error.name === 'HTTPParserError');

/** Seata 2.4's NamingServer now and then garbles a forwarded reply, and any server may drop an idle connection. */
export const isPassing = (error: unknown) => isGarbled(error) || isHangUp(error);

/** A proxy that forwards gives its own failures as replies. Squid marks them. */
export const isProxyFailure = (status: number, headers: IncomingHttpHeaders) =>
  status === 502 || status === 503 || status === 504 || 'x-squid-error' in headers;

export function unreachable(base: string, why: string): Problem {
  const next = t`Check that it is running, that the address and port are right, and that this machine can reach it.`;
  return new Problem('unreachable', t`Cannot reach ${base} (${why}).`, next);
}

export function networkProblem(base: string, error: unknown): Problem {
  if (error instanceof Problem) return error;
  const code = codeOf(error);
  if (code === 'UND_ERR_RES_EXCEEDED_MAX_SIZE') {
    return new Problem('limit', t`${base} sent a reply of over ${MAX_REPLY_MB} MB.`, t`Narrow the query.`);
  }
  if (isHangUp(error)) return brokeOff(base);
  if (isGarbled(error)) {
    return new Problem('bad-reply', t`${base} does not speak HTTP.`, t`Check the port in the address.`);
  }
  if (/^ERR_SSL_(WRONG_VERSION_NUMBER|PACKET_LENGTH_TOO_LONG)$/.test(code)) {
    return new Problem('bad-reply', t`${base} does not speak HTTPS.`, t`Check the scheme and the port in the address.`);
  }
  // undici has a proxy's status only in its words.
  const [, status] = /^Proxy .*\((\d{3})\)/.exec(messageOf(error)) ?? [];
  if (status === '407') {
    const next = t`Put user:password@ in the proxy's address. Only Basic logins work.`;
    return new Problem('unreachable', t`Cannot reach ${base}: the proxy wants a login, or rejected it.`, next);
  }
  // undici wraps the error where a tunnel's certificate is for another host.
  const inner = code === 'UND_ERR_PRX_TLS' ? (error as Error).cause : error;
  return certificateProblem(base, inner) ?? unreachable(base, status ? `HTTP ${status}` : code);
}

/** The proxy's login is left out. */
export function withRoute({ kind, message, next }: Problem, { proxy, hint }: Route): Problem {
  if (!proxy) return new Problem(kind, message, sentences(next, hint));
  const cause = t`${message} It was tried through the proxy ${new URL(proxy.url).origin}, from ${proxy.setting}.`;
  const bypass =
    proxy.setting === 'proxy'
      ? t`To go direct, add its host to the environment's no_proxy.`
      : t`To go direct, add its host to NO_PROXY, or to the environment's no_proxy.`;
  return new Problem(kind, cause, sentences(next, bypass));
}
