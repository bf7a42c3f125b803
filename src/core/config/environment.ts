import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { suggest } from '../text/suggest.ts';
import { environmentKeys, keyGroups, readSetting, type EnvironmentKey, type Part } from './schema.ts';
import type { Setting } from './source.ts';
import type { RegistryAddress, ValueKind } from './values.ts';

export interface SeataSettings {
  urls: string[];
  username: string | undefined;
  password: string | undefined;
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
}

/** One environment's settings from each source that has any, the highest priority first. */
export type Layers = Map<string, Setting>[];

type ValueOf<Key extends EnvironmentKey> = (typeof environmentKeys)[Key] extends ValueKind<infer T> ? T : never;

/** An empty value counts as not set. */
const has = (layer: Map<string, Setting>, key: string) => Boolean(layer.get(key)?.value || layer.get(key)?.problem);

export function partsOffered(layers: Layers): Part[] {
  return (['seata', 'dubbo'] as const).filter((part) =>
    keyGroups[part].addresses.some((key) => layers.some((layer) => has(layer, key))),
  );
}

function readAll<Key extends EnvironmentKey>(layers: Layers, key: Key): ValueOf<Key>[] {
  const kind = environmentKeys[key] as ValueKind<ValueOf<Key>>;
  return layers.filter((layer) => has(layer, key)).map((layer) => readSetting(key, layer.get(key)!, kind));
}

const read = <Key extends EnvironmentKey>(layers: Layers, key: Key) => readAll(layers, key)[0];

function layerFor(part: Part, layers: Layers): Layers {
  const { addresses, others } = keyGroups[part];
  for (const layer of layers) {
    if (addresses.some((key) => has(layer, key))) return [layer];
    const stray = others.find((key) => has(layer, key));
    if (stray) {
      const cause = t`${stray} at ${layer.get(stray)!.where} has no ${addresses.join(' / ')} beside it.`;
      throw new Problem('config', cause, t`Put an address and its login in the same place.`);
    }
  }
  return [];
}

function rejectUnknownKeys(layers: Layers): void {
  for (const [key, { where }] of layers.flatMap((layer) => [...layer])) {
    if (Object.hasOwn(environmentKeys, key)) continue;
    throw new Problem('config', t`Unknown key ${key} at ${where}.`, suggest(key, Object.keys(environmentKeys)));
  }
}

function readRegistry(layer: Layers): RegistryAddress | undefined {
  if (layer.length === 0) return undefined;
  const address = read(layer, 'type') === 'dubbo-admin' ? undefined : read(layer, 'registry');
  return address ?? { kind: 'unsupported', what: 'dubbo-admin' };
}

/** Merges key by key. For a guard, the stricter value wins whatever the priority. */
export function buildEnvironment(name: string, layers: Layers, readingVerbs: RegExp[]): Environment {
  rejectUnknownKeys(layers);
  const seata = layerFor('seata', layers);
  const urls = read(seata, 'seata.url');
  const registry = readRegistry(layerFor('dubbo', layers));
  if (!urls && !registry) {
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
    seata: urls && { urls, username: read(seata, 'seata.username'), password: read(seata, 'seata.password') },
    registry,
  };
}
