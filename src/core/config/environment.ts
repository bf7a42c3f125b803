import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { suggest } from '../text/suggest.ts';
import { readCallDefaults, readDubbo, type CallDefaults, type DubboSettings } from './dubbo-settings.ts';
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
import type { Network } from './network.ts';
import { isKnownKey, keysLike } from './schema.ts';

export interface SeataSettings {
  urls: string[];
  username: string | undefined;
  password: string | undefined;
  stores: StoreSettings[];
  network?: Network | undefined;
}

/** What the user has said about which Dubbo methods only read. */
export interface MethodRules {
  /** A reading method's name must match them all. */
  patterns: RegExp[];
  /** One list from each source that has one. A method must be in them all. */
  reads: string[][];
  writes: string[];
}

export interface Environment {
  name: string;
  timeout: number;
  /** Unset means that a person is asked. */
  readonly: boolean | undefined;
  masking: boolean;
  /** The user's own names of fields to mask. */
  maskedFields: string[];
  timezone: string | undefined;
  methods: MethodRules;
  seata: SeataSettings | undefined;
  dubbo: DubboSettings | undefined;
  callDefaults: CallDefaults;
  databases: BusinessDatabase[];
  logs: LogSource[];
}

/** What an environment can offer and an operation can use, with the keys that offer it. */
export const keysOffering = {
  seata: /^seata\.(.*store\.)?url$/,
  dubbo: /^(registry|admin_url)$/,
  databases: /^database\.[^.]+\.url$/,
  sql: /^database\.[^.]+\.sql$/,
  logs: logKey,
};
export type Part = keyof typeof keysOffering;
export const parts = Object.keys(keysOffering) as Part[];

export function offers(layers: Layers, part: Part): boolean {
  const isOff = (key: string) => layers.some((layer) => layer.get(key)?.value.toLowerCase() === 'false');
  return keysSet(layers).some((key) => keysOffering[part].test(key) && !isOff(key));
}

function rejectUnknownKeys(layers: Layers): void {
  for (const [key, { where }] of layers.flatMap((layer) => [...layer])) {
    if (!isKnownKey(key)) throw new Problem('config', t`Unknown key ${key} at ${where}.`, suggest(key, keysLike(key)));
  }
}

function readNetwork(layers: Layers): Network | undefined {
  const network = { proxy: read(layers, 'proxy'), noProxy: read(layers, 'no_proxy'), caFile: read(layers, 'ca_file') };
  return Object.values(network).some(Boolean) ? network : undefined;
}

function readSeata(layers: Layers, network: Network | undefined): SeataSettings | undefined {
  const layer = layerWith(layers, ['seata.url'], ['seata.username', 'seata.password']);
  const urls = read(layer, 'seata.url') ?? [];
  const stores = readStores(layers);
  if (urls.length === 0 && stores.length === 0) return undefined;
  return { urls, stores, network, username: read(layer, 'seata.username'), password: read(layer, 'seata.password') };
}

/** Merges key by key. For a guard, the stricter value wins whatever the priority. */
export function buildEnvironment(name: string, layers: Layers, patterns: RegExp[]): Environment {
  rejectUnknownKeys(layers);
  const network = readNetwork(layers);
  const seata = readSeata(layers, network);
  const dubbo = readDubbo(layers, network);
  const databases = readDatabases(layers);
  const logs = readLogSources(layers);
  if (!seata && !dubbo && databases.length === 0 && logs.length === 0) {
    throw new Problem('config', t`The environment ${name} has no address.`, t`Give it seata.url, registry or both.`);
  }
  const readonly = readAll(layers, 'readonly');
  const masking = readAll(layers, 'data_masking');
  return {
    name,
    timeout: read(layers, 'timeout') ?? 5000,
    readonly: readonly.length > 0 ? readonly.includes(true) : undefined,
    masking: masking.length === 0 || masking.includes(true),
    maskedFields: readAll(layers, 'mask_fields').flat(),
    timezone: read(layers, 'timezone'),
    methods: { patterns, reads: readAll(layers, 'read_methods'), writes: readAll(layers, 'write_methods').flat() },
    seata,
    dubbo,
    callDefaults: readCallDefaults(layers),
    databases,
    logs,
  };
}
