// Reading one environment's keys out of its sources.
import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { environmentKeys, readSetting, type EnvironmentKey } from './schema.ts';
import type { Setting } from './source.ts';
import type { ValueKind } from './values.ts';

/** One environment's settings from each source that has any, the highest priority first. */
export type Layers = Map<string, Setting>[];

type ValueOf<Key extends EnvironmentKey> = (typeof environmentKeys)[Key] extends ValueKind<infer T> ? T : never;

/** An empty value counts as not set. */
const has = (layer: Map<string, Setting>, key: string) => Boolean(layer.get(key)?.value || layer.get(key)?.problem);

export const keysSet = (layers: Layers) => [
  ...new Set(layers.flatMap((layer) => [...layer.keys()].filter((key) => has(layer, key)))),
];

/** `written` is the key as the user spells it, where the table's has a NAME in it. */
export function readAll<Key extends EnvironmentKey>(layers: Layers, key: Key, written: string = key): ValueOf<Key>[] {
  const kind = environmentKeys[key] as ValueKind<ValueOf<Key>>;
  return layers.filter((layer) => has(layer, written)).map((layer) => readSetting(written, layer.get(written)!, kind));
}

export const read = <Key extends EnvironmentKey>(layers: Layers, key: Key, written: string = key) =>
  readAll(layers, key, written)[0];

/** The one source that an address and its login are taken from, so that a login never goes to another's address. */
export function layerWith(layers: Layers, addresses: string[], others: string[]): Layers {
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
