// What Dubbo-MCP keeps beside the keys that we share with it: its logins, and settings that mean nothing here.
import { join } from 'node:path';
import { homeFolder, userFolderIfAny } from './home.ts';
import { read, type Layers } from './layers.ts';
import type { Login } from './registry-address.ts';
import type { Source } from './source.ts';
import { adminUrl } from './values.ts';

export const dubboMcpFolder = () => join(userFolderIfAny() ?? homeFolder(), '.dubbo-mcp');

/** Where a configuration was read from. */
export interface Origin {
  /** What --config named. */
  configFile?: string | undefined;
  dubboMcp?: Source | undefined;
}

/** Where a dubbo-admin login can come from, apart from the one that TxLens saves. */
export interface LoginSources extends Pick<Origin, 'configFile'> {
  dubboMcpLogin?: string | undefined;
  cookie?: string | undefined;
  account?: Login | undefined;
}

const unused = [
  /^mcp\.(idle_timeout_seconds|max_(request|response)_bytes|(request|shutdown)_timeout_ms)$/,
  /^auth\.(callback\.port|browser\.timeout_seconds)$/,
  /^(security\.|env\.[^.]+\.admin_)insecure_ssl$/,
  /^env\.[^.]+\.admin_max_response_bytes$/,
];

export const isUnused = (key: string) => unused.some((form) => form.test(key));

/** A login counts only if it was written beside this very address. */
export function loginSources(name: string, url: string, layers: Layers, origin: Origin): LoginSources {
  const beside = layers.filter((layer) => layer.get('admin_url')?.value).slice(0, 1);
  const [username, password] = [read(beside, 'admin_username'), read(beside, 'admin_password')];
  const theirs = origin.dubboMcp?.settings.get(`env.${name}.admin_url`)?.value;
  const isTheirs = theirs && adminUrl(theirs) === url && /^[\w-]+$/.test(name);
  return {
    configFile: origin.configFile,
    dubboMcpLogin: isTheirs ? join(dubboMcpFolder(), `session-${name}.json`) : undefined,
    cookie: read(beside, 'admin_cookie'),
    account: username && password ? { username, password } : undefined,
  };
}
