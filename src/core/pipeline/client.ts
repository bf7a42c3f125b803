import type { Configuration } from '../config/configuration.ts';
import type { LiveConfiguration } from '../config/live-configuration.ts';
import { ModifyKeys } from './modify-keys.ts';

/** One MCP connection, one CLI run or one sidebar, with the state that is its own. */
export class Client {
  name: string;
  /** Undefined for a client that makes one call and ends. */
  readonly keys: ModifyKeys | undefined;
  #switched: { env: string; activeChanges: number } | undefined;

  constructor(name: string, { lasts = true } = {}) {
    this.keys = lasts ? new ModifyKeys() : undefined;
    this.name = name;
  }

  switchTo(env: string, live: LiveConfiguration): void {
    this.#switched = { env, activeChanges: live.activeChanges };
  }

  /** The environment of a call that names none. A person's later choice of the active one overrides a switch. */
  defaultEnvironment({ active }: Configuration, live: LiveConfiguration): string | undefined {
    return this.#switched?.activeChanges === live.activeChanges ? this.#switched.env : active;
  }
}
