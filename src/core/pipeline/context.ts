import { t } from '@vscode/l10n';
import type { Configuration } from '../config/configuration.ts';
import type { Environment } from '../config/environment.ts';
import type { DatabaseLogin } from '../config/evidence-sources.ts';
import type { LiveConfiguration } from '../config/live-configuration.ts';
import type { Database } from '../database/database.ts';
import type { Dubbo } from '../dubbo/dubbo.ts';
import { orUndefined, Problem } from '../problem.ts';
import type { ClusterChoice, Seata } from '../seata/seata.ts';
import { localZone } from '../text/time.ts';
import type { Client } from './client.ts';
import type { Masking } from './mask.ts';

// Logins and caches live as long as the settings that they were made from. Their sockets close themselves when idle.
const seataClients = new WeakMap<Environment, Promise<Seata>>();
const dubboClients = new WeakMap<Environment, Promise<Dubbo>>();
const databases = new WeakMap<DatabaseLogin, Promise<Database>>();

function remember<Settings extends object, T>(clients: WeakMap<Settings, T>, settings: Settings, create: () => T): T {
  if (!clients.has(settings)) clients.set(settings, create());
  return clients.get(settings)!;
}

const openDatabase = (login: DatabaseLogin, { timeout }: Environment) =>
  remember(databases, login, async () => new (await import('../database/database.ts')).Database(login, timeout));

export function missing(env: Environment, key: string): Problem {
  const cause = t`The environment ${env.name} has no ${key}.`;
  return new Problem('config', cause, t`Set ${`env.${env.name}.${key}`}, or pass another env.`);
}

/** What an operation can reach during one call. Drivers load on first use, which keeps start-up short. */
export class Context {
  readonly live: LiveConfiguration;
  /** As it was when the call began, so an edit during the call cannot mix two environments. */
  readonly configuration: Configuration;
  readonly client: Client;
  readonly signal: AbortSignal;
  readonly forModel: boolean;
  readonly #requested: string | undefined;
  #env: Environment | undefined;

  constructor(live: LiveConfiguration, client: Client, signal: AbortSignal, env: string | undefined, forModel = false) {
    this.forModel = forModel;
    this.live = live;
    this.configuration = live.current();
    this.client = client;
    this.signal = signal;
    this.#requested = env;
  }

  get defaultEnv(): string | undefined {
    return this.client.defaultEnvironment(this.configuration, this.live);
  }

  get env(): Environment {
    return (this.#env ??= this.configuration.environment(this.#requested ?? this.defaultEnv));
  }

  /** Undefined until the call has used an environment. */
  get envInUse(): Environment | undefined {
    return this.#env;
  }

  /** With no environment, as for a saved file, a field that any environment masks is masked. */
  get masking(): Masking {
    const { configuration } = this;
    const fieldsOf = (name: string) => orUndefined(() => configuration.environment(name).maskedFields) ?? [];
    return this.#env ?? { masking: true, maskedFields: configuration.names.flatMap(fieldsOf) };
  }

  get zone(): string {
    return this.env.timezone ?? localZone();
  }

  /** The same call on the same environment, with the settings as they are now. */
  afresh(): Context {
    return new Context(this.live, this.client, this.signal, this.env.name, this.forModel);
  }

  /** For work that must go on after a cancellation. */
  withoutSignal(): Context {
    const lasting = new Context(this.live, this.client, new AbortController().signal, this.env.name);
    lasting.#env = this.env;
    return lasting;
  }

  seata(): Promise<Seata> {
    const { env } = this;
    const { seata } = env;
    if (!seata) return Promise.reject(missing(env, 'seata.url'));
    return remember(seataClients, env, async () => {
      return new (await import('../seata/seata.ts')).Seata(seata, env.timeout, (store) => openDatabase(store, env));
    });
  }

  async cluster(choice: ClusterChoice | undefined) {
    return (await this.seata()).cluster(choice, this.signal);
  }

  database(login: DatabaseLogin): Promise<Database> {
    return openDatabase(login, this.env);
  }

  dubbo(): Promise<Dubbo> {
    const { env } = this;
    const { dubbo } = env;
    if (!dubbo) return Promise.reject(missing(env, 'registry'));
    return remember(dubboClients, env, async () => {
      const backend = await (await import('../dubbo/open-backend.ts')).openBackend(env, dubbo);
      return new (await import('../dubbo/dubbo.ts')).Dubbo(backend);
    });
  }
}
