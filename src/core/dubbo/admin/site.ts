// One environment's dubbo-admin: where its API may be, and how a person logs in to it.
import { t } from '@vscode/l10n';
import type { LoginSources } from '../../config/dubbo-mcp.ts';
import type { AdminSettings } from '../../config/dubbo-settings.ts';
import type { Environment } from '../../config/environment.ts';
import { Problem } from '../../problem.ts';
import { commandLine } from '../../setup/command-line.ts';

export interface Api {
  flavor: 'java' | 'go';
  base: string;
}

export interface Site extends LoginSources, Pick<AdminSettings, 'network'> {
  env: string;
  timeout: number;
  /** With its context path. A saved login is bound to it. */
  address: string;
  /** In the order to try them. All are on the address's own host. */
  apis: Api[];
  /** Which of the Go admin's registries, where it has several. */
  mesh: string | undefined;
}

const apisAt = (root: string): Api[] => [
  { flavor: 'java', base: `${root}/api/dev` },
  { flavor: 'go', base: `${root}/api/v1` },
];

export function siteOf({ name, timeout }: Environment, settings: AdminSettings & LoginSources): Site {
  const { url, apiPrefix, ...sources } = settings;
  const [written, query] = (apiPrefix ?? '').split('?');
  // The slash keeps a prefix from lengthening the host's name.
  const [, context = '', api] = /^(.*?)(\/api\/[^/]+)?\/?$/s.exec(`/${written}`.replace(/\/+/g, '/'))!;
  // Dubbo-MCP lets the address and the prefix both have the context path.
  const address = new URL(url).pathname.endsWith(context) ? url : url + context;
  // The Go admin's pages are under /admin, and Dubbo-MCP finds /dubbo-admin by itself.
  const roots = context ? [address] : [...new Set([url, url.replace(/(?<!\/)\/admin$/, ''), `${url}/dubbo-admin`])];
  const apis: Api[] = api
    ? [{ flavor: api === '/api/v1' ? 'go' : 'java', base: address + api }]
    : roots.flatMap(apisAt);
  return { ...sources, env: name, timeout, address, apis, mesh: new URLSearchParams(query).get('mesh') ?? undefined };
}

export function needsLogin({ env, configFile }: Site, cause: string): Problem {
  const command = commandLine(configFile, 'login', env);
  const next = t`To log in, run ${command} in a terminal, or "TxLens: Log In to dubbo-admin" in VS Code. No restart is needed.`;
  return new Problem('login', cause, next);
}
