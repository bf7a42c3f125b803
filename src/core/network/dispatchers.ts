import { isIP } from 'node:net';
import { createSecureContext } from 'node:tls';
import { t } from '@vscode/l10n';
import { Agent, Pool, ProxyAgent, type Dispatcher } from 'undici';
import type { Network } from '../config/network.ts';
import { plainHost } from '../config/values.ts';
import { Problem } from '../problem.ts';
import { authorities } from './trust.ts';

export const MAX_REPLY_MB = 64;

const limits = { connections: 8, maxResponseSize: MAX_REPLY_MB * 2 ** 20 };

/** They go with the configuration that they were made for. */
const made = new WeakMap<Network, Map<string, Dispatcher>>();

// None follows a redirect or retries. Both matter: a login must stay with its host, and a coordinator runs
// a repair on any request to its path.
function create(proxy: string | undefined, ca: string[] | undefined): Dispatcher {
  // Said outright, so that NODE_TLS_REJECT_UNAUTHORIZED does not turn the check off.
  const tls = ca && { secureContext: createSecureContext({ ca }), rejectUnauthorized: true };
  if (!proxy) return new Agent({ ...limits, connect: tls });
  const uri = new URL(proxy);
  // undici would send the address as the TLS server name, which Node refuses.
  if (uri.protocol === 'https:' && isIP(plainHost(uri.hostname))) {
    throw new Problem(
      'config',
      t`An https:// proxy needs a host name.`,
      t`Use the host name that the certificate was issued for.`,
    );
  }
  const factory = (origin: string | URL, options: object) => new Pool(origin, { ...options, ...limits });
  // Most proxies open a tunnel only to port 443, so plain HTTP is forwarded.
  return new ProxyAgent({ uri: proxy, proxyTunnel: false, requestTls: tls, proxyTls: tls, factory });
}

export function dispatcherFor(url: URL, network: Network, proxy: string | undefined): Dispatcher {
  // Reading the system's certificates is slow, and plain HTTP needs none.
  const needsTls = url.protocol === 'https:' || proxy?.startsWith('https:') === true;
  const key = `${needsTls} ${proxy}`;
  const known = made.get(network) ?? new Map<string, Dispatcher>();
  if (!known.has(key)) {
    made.set(network, known.set(key, create(proxy, needsTls ? authorities(network.caFile) : undefined)));
  }
  return known.get(key)!;
}
