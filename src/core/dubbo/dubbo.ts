import { t } from '@vscode/l10n';
import { showAddress, type RegistryAddress } from '../config/values.ts';
import type { Paging } from '../paging.ts';
import { attempt, isProblem, joinProblems, Problem } from '../problem.ts';
import { listed, suggest } from '../text/suggest.ts';
import { describeService, listServices } from './catalog.ts';
import { showSignature } from './java/definition.ts';
import { bind, type Wanted } from './java/overloads.ts';
import { toJson } from './java/to-json.ts';
import { simpleName } from './java/types.ts';
import { findPresence } from './presence.ts';
import type { Provider } from './registry/provider.ts';
import { openRegistry, type Registry } from './registry/registry.ts';
import { callable, keyOf } from './selection.ts';
import type { ServiceKey } from './service-key.ts';
import { Connection } from './transport/connection.ts';
import { decodeReply, encodeCall } from './transport/generic-call.ts';

/** How many providers are tried for a connection. They share the timeout. */
const MAX_CONNECT_TRIES = 3;

/** The Dubbo services of one environment. */
export class Dubbo {
  readonly #registry: Registry;
  readonly #timeout: number;

  constructor(address: RegistryAddress, timeout: number) {
    this.#registry = openRegistry(address, timeout);
    this.#timeout = timeout;
  }

  list(keyword: string | undefined, paging: Paging) {
    return listServices(this.#registry, keyword, paging);
  }

  presence(applications: string[]) {
    return findPresence(this.#registry, applications);
  }

  async describe(key: ServiceKey, method: string | undefined) {
    const { service, ...registration } = await this.#find(key.service);
    return describeService(this.#registry, { ...key, service }, registration, method);
  }

  /** Does all that can be done without sending: finds the providers and the method, and checks the arguments. */
  async prepare(key: ServiceKey, wanted: Wanted) {
    const { service, providers: all } = await this.#find(key.service);
    const providers = callable({ ...key, service }, all);
    const first = providers[0]!;
    const definition = await this.#registry.definition(service, first);
    const bound = bind(definition, first.methods, wanted);
    // The arguments were checked against one application's metadata, so only its providers may get them.
    const candidates = providers.filter((provider) => provider.application === first.application);

    return {
      registry: this.#registry.label,
      service: keyOf(service, first),
      application: first.application,
      method: showSignature(bound.method),

      send: async (zone: string, signal: AbortSignal) => {
        const { provider, connection } = await this.#connectToOne(candidates);
        const request = encodeCall(service, provider, bound, this.#timeout);
        const started = performance.now();
        const frame = await connection.request(request, this.#timeout, signal);
        const elapsedMs = Math.round(performance.now() - started);
        const value = toJson(
          decodeReply(provider, frame),
          bound.method.returns,
          definition?.classes ?? new Map(),
          zone,
        );
        return { provider: showAddress(provider), elapsedMs, value };
      },
    };
  }

  /** Moving on to another provider is safe only here, before anything is written. */
  async #connectToOne(providers: Provider[]) {
    const tries = providers.slice(0, MAX_CONNECT_TRIES);
    const failures: Problem[] = [];
    for (const provider of tries) {
      const connection = await attempt(Connection.to(provider, Math.ceil(this.#timeout / tries.length)));
      if (!isProblem(connection)) return { provider, connection };
      failures.push(connection);
    }
    throw joinProblems(failures);
  }

  /** Takes an interface's full name, or its simple name where only one has it. */
  async #find(name: string) {
    const isName = /^[\p{L}_$][\p{L}\d_$.-]*$/u.test(name);
    const direct = isName ? await this.#registry.providers(name) : undefined;
    if (direct?.providers.length) return { service: name, ...direct };

    const interfaces = await this.#registry.interfaces();
    const [service, ...others] = interfaces.includes(name)
      ? [name]
      : interfaces.filter((one) => simpleName(one) === name);
    if (others.length > 0) {
      throw new Problem(
        'usage',
        t`Several services are named ${name}.`,
        t`Choose from: ${listed([service!, ...others])}.`,
      );
    }
    if (!service) {
      const next = interfaces.length > 0 ? suggest(name, interfaces) : t`Start its provider.`;
      throw new Problem('not-found', t`${this.#registry.label} has no service ${name}.`, next);
    }
    const registration = await this.#registry.providers(service);
    if (registration.providers.length > 0) return { service, ...registration };
    throw await this.#noProvider(service, registration.unreadable);
  }

  async #noProvider(service: string, unreadable: number): Promise<Problem> {
    if (unreadable > 0) {
      const cause = t`None of the ${unreadable} registry entries of ${service} is a provider URL.`;
      return new Problem('bad-reply', cause, t`Look at its providers node in ZooKeeper.`);
    }
    const cause = t`No provider has registered ${service} by interface.`;
    const applications = await this.#registry.applications(service);
    if (applications.length === 0) return new Problem('not-found', cause, t`Start its provider.`);
    const next = t`It belongs to ${applications.join(', ')}. Start that. If it is running, it registers by application only, which TxLens cannot follow: set its register-mode to all.`;
    return new Problem('not-found', cause, next);
  }
}
