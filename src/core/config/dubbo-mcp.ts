// What Dubbo-MCP keeps beside the keys that we share with it: its logins, and settings that mean nothing here.
import { homedir } from 'node:os';
import { join } from 'node:path';
import type { Layers } from './layers.ts';
import type { Login } from './registry-address.ts';
import { readSetting } from './schema.ts';
import type { Source } from './source.ts';
import { baseUrl, text } from './values.ts';

export const dubboMcpFolder = () => join(homedir(), '.dubbo-mcp');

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

const loginKeys = ['admin_cookie', 'admin_username', 'admin_password'];

export const isUnused = (key: string) => ['auth.callback.port', 'mcp.idle_timeout_seconds'].includes(key);

export const withoutLoginKeys = (layers: Layers): Layers =>
  layers.map((layer) => new Map(layer.entries().filter(([key]) => !loginKeys.includes(key))));

/** A login counts only if it was written beside this very address. */
export function loginSources(name: string, url: string, layers: Layers, origin: Origin): LoginSources {
  const beside = layers.find((layer) => layer.get('admin_url')?.value);
  const [cookie, username, password] = loginKeys.map((key) => {
    const setting = beside?.get(key);
    return setting?.value ? readSetting(key, setting, text) : undefined;
  });
  const theirs = origin.dubboMcp?.settings.get(`env.${name}.admin_url`)?.value;
  const isTheirs = theirs && baseUrl(theirs) === url && /^[\w-]+$/.test(name);
  return {
    configFile: origin.configFile,
    dubboMcpLogin: isTheirs ? join(dubboMcpFolder(), `session-${name}.json`) : undefined,
    cookie,
    account: username && password ? { username, password } : undefined,
  };
}
