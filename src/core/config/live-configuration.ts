import { existsSync, statSync, unwatchFile, watchFile, type Stats } from 'node:fs';
import { codeOf } from '../problem.ts';
import { Configuration } from './configuration.ts';
import { configurationFiles } from './files.ts';
import { asNotepadNames, readProperties } from './properties.ts';
import { changesAgain, hasLost, QUIET_MS } from './saving.ts';
import type { Source } from './source.ts';

function fingerprint(path: string): string {
  try {
    const stats = statSync(path, { throwIfNoEntry: false });
    return stats ? `${stats.ino} ${stats.size} ${stats.ctimeMs}` : `none ${existsSync(asNotepadNames(path))}`;
  } catch (error) {
    // Reading the file reports the cause.
    return codeOf(error);
  }
}

/** The configuration as it is now. Every call looks at the files, so an edit applies to the very next one. */
export class LiveConfiguration {
  /** Counts changes of the active environment, each of which ends the clients' own switches. */
  activeChanges = 0;
  readonly #files: [string, ...string[]];
  readonly #required: boolean;
  readonly #onlyDraws: boolean;
  readonly #listeners = new Set<() => void>();
  /** No call is waiting, so a file that may be half-written is looked at later. */
  readonly #look = (now: Stats, before: Stats) =>
    void setTimeout(() => this.current(), now.size < before.size ? QUIET_MS : 0).unref();
  #editor: Source | undefined;
  #readsFiles = true;
  #loaded: { fingerprint: string; configuration: Configuration; files: Source[] } | undefined;

  /** One that only draws does not wait for a file that is being saved: no guard rests on it, and its thread is shared. */
  constructor(file?: string, { onlyDraws = false } = {}) {
    this.#onlyDraws = onlyDraws;
    this.#required = file !== undefined;
    this.#files = configurationFiles(file);
  }

  /** These settings alone, for trying them before they are saved. No file lends them a login. */
  static of(source: Source): LiveConfiguration {
    const live = new LiveConfiguration();
    live.#readsFiles = false;
    live.setEditorSettings(source);
    return live;
  }

  /** Those that are read if they exist, the highest priority first. */
  get files(): readonly string[] {
    return this.#files;
  }

  current(): Configuration {
    const now = this.#files.map(fingerprint).join();
    return this.#loaded?.fingerprint === now ? this.#loaded.configuration : this.#reload(now);
  }

  setEditorSettings(source: Source): void {
    this.#editor = source;
    this.#reload(this.#files.map(fingerprint).join());
  }

  /** Returns the function that stops listening. */
  onChange(listener: () => void): () => void {
    // Polling also sees a file whose folder does not exist yet, and one that an editor replaces by renaming.
    const polling = { interval: 500, persistent: false };
    if (this.#listeners.size === 0) for (const file of this.#files) watchFile(file, polling, this.#look);
    this.#listeners.add(listener);
    return () => {
      this.#listeners.delete(listener);
      if (this.#listeners.size === 0) for (const file of this.#files) unwatchFile(file, this.#look);
    };
  }

  #reload(now: string): Configuration {
    const before = this.#loaded?.configuration;
    const files = this.#readsFiles ? this.#files.map((file) => readProperties(file, { required: this.#required })) : [];
    const latest = () => this.#files.map(fingerprint).join();
    const shortened = this.#files.filter((_, at) => !this.#onlyDraws && hasLost(files[at], this.#loaded?.files[at]));
    if (shortened.some((file) => changesAgain(file, () => latest() !== now))) return this.#reload(latest());
    const sources = this.#editor ? [this.#editor, ...files] : files;
    const origin = this.#required ? { configFile: this.#files[0] } : { dubboMcp: files[1] };
    const configuration = new Configuration(sources, this.#files[0], origin);
    this.#loaded = { fingerprint: now, configuration, files };
    if (before && before.active !== configuration.active) this.activeChanges++;
    if (before) for (const listener of this.#listeners) listener();
    return configuration;
  }
}
