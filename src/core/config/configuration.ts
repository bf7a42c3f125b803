import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { listed, suggest } from '../text/suggest.ts';
import { isUnused, loginSources, type Origin } from './dubbo-mcp.ts';
import { noteSecretsOf } from './environment-secrets.ts';
import { buildEnvironment, offers, type Environment, type Part } from './environment.ts';
import { keysSet, type Layers } from './layers.ts';
import { globalKeys, readSetting } from './schema.ts';
import type { Setting, Source } from './source.ts';
import { rejectStrayGuards } from './stray-guards.ts';

const environmentKey = /^env\.([^.]+)\.(.+)$/;

function layersByEnvironment(sources: Source[]): Map<string, Layers> {
  const found = new Map<string, Layers>();
  for (const source of sources) {
    const layers = new Map<string, Map<string, Setting>>();
    for (const [fullKey, setting] of source.settings) {
      const [, name, key] = environmentKey.exec(fullKey) ?? [];
      if (name && key && !isUnused(fullKey))
        layers.set(name, (layers.get(name) ?? new Map<string, Setting>()).set(key, setting));
    }
    for (const [name, layer] of layers) found.set(name, [...(found.get(name) ?? []), layer]);
  }
  return found;
}

/** All sources at one moment, the highest priority first. An environment is checked when it is first used. */
export class Configuration {
  /** The file to name when a person must add or change something. */
  readonly file: string;
  readonly #sources: Source[];
  readonly #origin: Origin;
  readonly #layers: Map<string, Layers>;
  readonly #built = new Map<string, Environment>();

  constructor(sources: Source[], file: string, origin: Origin = {}) {
    this.file = file;
    this.#origin = origin;
    this.#sources = sources;
    this.#layers = layersByEnvironment(sources);
  }

  get names(): string[] {
    return [...this.#layers.keys()];
  }

  /** With several environments and no choice there is none: a guess could land on production. */
  get active(): string | undefined {
    try {
      return this.#chosen() ?? (this.#layers.size === 1 ? this.names[0] : undefined);
    } catch {
      // check() reports the cause.
      return undefined;
    }
  }

  /** Whether some environment has an address for this part, broken or not. A broken one must be able to say why. */
  offers(part: Part, { forChange = false } = {}): boolean {
    const isReadOnly = (layers: Layers) =>
      layers.some((layer) => layer.get('readonly')?.value.toLowerCase() === 'true');
    return this.#layers.values().some((layers) => offers(layers, part) && !(forChange && isReadOnly(layers)));
  }

  /** Whether an environment sets a key. It need not be in order otherwise. */
  has(name: string, key: string): boolean {
    return keysSet(this.layersOf(name)).includes(key);
  }

  /** An environment's keys as they were written, in each source that has any. */
  layersOf(name: string): Layers {
    return this.#layers.get(name) ?? [];
  }

  /** Throws what is wrong outside any one environment. It stops them all, as the lost line may have been a guard. */
  check(): void {
    for (const { problem, settings } of this.#sources) {
      if (problem) throw problem;
      for (const [key, { where }] of settings) {
        if (environmentKey.test(key) || Object.hasOwn(globalKeys, key) || isUnused(key)) continue;
        const next = suggest(key, [...Object.keys(globalKeys), 'env.NAME.KEY']);
        throw new Problem('config', t`Unknown key ${key} at ${where}.`, next);
      }
    }
    this.#chosen();
  }

  howToAdd(): string {
    const example = 'env.test.seata.url=http://127.0.0.1:7091, env.test.registry=zookeeper://127.0.0.1:2181';
    return t`Add one to ${this.file}, a line for each key: ${example}. In VS Code, the setting txlens.environments also works. No restart is needed.`;
  }

  environment(name: string | undefined): Environment {
    const built = name === undefined ? undefined : this.#built.get(name);
    if (built) return built;
    this.check();
    if (this.#layers.size === 0) throw new Problem('config', t`No environment is configured.`, this.howToAdd());
    rejectStrayGuards(name ?? '', this.#layers);
    if (name === undefined) {
      const next = t`Pass env, or set active.env. Choose from: ${listed(this.names)}.`;
      throw new Problem('config', t`There are several environments and none is active.`, next);
    }
    const layers = this.#layers.get(name);
    if (!layers) throw new Problem('config', t`There is no environment named ${name}.`, suggest(name, this.names));
    const key = 'security.readonly.regex';
    const readingVerbs = this.#global(key).map((setting) => readSetting(key, setting, globalKeys[key]));
    const environment = buildEnvironment(name, layers, readingVerbs);
    const { dubbo } = environment;
    if (dubbo?.kind === 'admin') Object.assign(dubbo, loginSources(name, dubbo.url, layers, this.#origin));
    noteSecretsOf(environment);
    this.#built.set(name, environment);
    return environment;
  }

  #chosen(): string | undefined {
    const key = 'active.env';
    const [setting] = this.#global(key);
    return setting && readSetting(key, setting, globalKeys[key]);
  }

  #global(key: keyof typeof globalKeys): Setting[] {
    return this.#sources.flatMap((source) => source.settings.get(key) ?? []).filter((setting) => setting.value);
  }
}
