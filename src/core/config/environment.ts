import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { suggest } from '../text/suggest.ts';
import {
  logKey,
  readDatabases,
  readLogSources,
  readStores,
  type BusinessDatabase,
  type LogSource,
  type StoreSettings,
} from './evidence-sources.ts';
import { keysSet, layerWith, read, readAll, type Layers } from './layers.ts';
import { isKnownKey, keysLike } from './schema.ts';
import type { RegistryAddress } from './values.ts';

export interface SeataSettings {
  urls: string[];
  username: string | undefined;
  password: string | undefined;
  stores: StoreSettings[];
}

export interface Environment {
  name: string;
  timeout: number;
  /** Unset means that a person is asked. */
  readonly: boolean | undefined;
  masking: boolean;
  timezone: string | undefined;
  /** The user's patterns for the names of reading methods. A name must match them all. */
  readingVerbs: RegExp[];
  seata: SeataSettings | undefined;
  registry: RegistryAddress | undefined;
  databases: BusinessDatabase[];
  logs: LogSource[];
}

/** What an environment can offer and an operation can use, with the keys that offer it. */
const parts = {
  seata: /^seata\.(.*store\.)?url$/,
  dubbo: /^(registry|admin_url)$/,
  databases: /^database\.[^.]+\.url$/,
  sql: /^database\.[^.]+\.sql$/,
  logs: logKey,
};
export type Part = keyof typeof parts;

export function offers(layers: Layers, part: Part): boolean {
  const isOff = (key: string) => layers.some((layer) => layer.get(key)?.value.toLowerCase() === 'false');
  return keysSet(layers).some((key) => parts[part].test(key) && !isOff(key));
}

function rejectUnknownKeys(layers: Layers): void {
  for (const [key, { where }] of layers.flatMap((layer) => [...layer])) {
    if (!isKnownKey(key)) throw new Problem('config', t`Unknown key ${key} at ${where}.`, suggest(key, keysLike(key)));
  }
}

function readRegistry(layers: Layers): RegistryAddress | undefined {
  const layer = layerWith(layers, ['registry', 'admin_url'], ['type', 'admin_api_prefix']);
  if (layer.length === 0) return undefined;
  const address = read(layer, 'type') === 'dubbo-admin' ? undefined : read(layer, 'registry');
  return address ?? { kind: 'unsupported', what: 'dubbo-admin' };
}

function readSeata(layers: Layers): SeataSettings | undefined {
  const layer = layerWith(layers, ['seata.url'], ['seata.username', 'seata.password']);
  const urls = read(layer, 'seata.url') ?? [];
  const stores = readStores(layers);
  if (urls.length === 0 && stores.length === 0) return undefined;
  return { urls, stores, username: read(layer, 'seata.username'), password: read(layer, 'seata.password') };
}

/** Merges key by key. For a guard, the stricter value wins whatever the priority. */
export function buildEnvironment(name: string, layers: Layers, readingVerbs: RegExp[]): Environment {
  rejectUnknownKeys(layers);
  const seata = readSeata(layers);
  const registry = readRegistry(layers);
  const databases = readDatabases(layers);
  const logs = readLogSources(layers);
  if (!seata && !registry && databases.length === 0 && logs.length === 0) {
    throw new Problem('config', t`The environment ${name} has no address.`, t`Give it seata.url, registry or both.`);
  }
  const readonly = readAll(layers, 'readonly');
  const masking = readAll(layers, 'data_masking');
  return {
    name,
    timeout: read(layers, 'timeout') ?? 5000,
    readonly: readonly.length > 0 ? readonly.includes(true) : undefined,
    masking: masking.length === 0 || masking.includes(true),
    timezone: read(layers, 'timezone'),
    readingVerbs,
    seata,
    registry,
    databases,
    logs,
  };
}
