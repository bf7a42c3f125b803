import { t } from '@vscode/l10n';
import type { Paging } from '../paging.ts';
import { Problem } from '../problem.ts';
import { noteSecret } from '../text/known-secrets.ts';
import { listed, suggest } from '../text/suggest.ts';
import type { Backend, Call, Found } from './backend.ts';
import { describeService, listServices } from './catalog.ts';
import { fewGaps, notFound } from './gaps.ts';
import { showSignature } from './java/definition.ts';
import { bind, type Wanted } from './java/overloads.ts';
import { simpleName } from './java/types.ts';
import type { Provider } from './registry/provider.ts';
import { callable, keyOf, urlOf, type Choice } from './selection.ts';
import type { ServiceKey } from './service-key.ts';

/** The Dubbo services of one environment. */
export class Dubbo {
  readonly #backend: Backend;

  constructor(backend: Backend) {
    this.#backend = backend;
  }

  list(keyword: string | undefined, paging: Paging) {
    return listServices(this.#backend, keyword, paging);
  }

  async presence(applications: string[]) {
    return (await this.#backend.presence?.(applications)) ?? [];
  }

  async describe(key: ServiceKey, method: string | undefined) {
    const { service, ...providers } = await this.#find(key.service);
    return describeService(this.#backend, { ...key, service }, providers, method);
  }

  /** Does all that can be done without sending: finds the providers and the method, and checks the arguments. */
  async prepare(choice: Choice, wanted: Wanted, options: Pick<Call, 'attachments' | 'timeout'>) {
    const { service, found, incomplete } = await this.#find(choice.service, choice);
    const usable = callable(this.#backend, { ...choice, service }, { found, incomplete });
    const first = usable[0]!;
    const definition = await this.#backend.definition(service, first);
    const bound = bind(definition, first, wanted);
    // The arguments were checked against one application's metadata, so only its providers may get them.
    const providers = usable.filter(({ application }) => application === first.application);
    for (const { token } of providers) noteSecret(token);
    const isPinned = choice.provider !== undefined;
    const call = { ...bound, ...options, service, definition, providers, isPinned, tag: choice.tag };
    return {
      registry: this.#backend.label,
      service: keyOf(service, first),
      application: first.application,
      method: showSignature(bound.method),
      pinned: isPinned ? providers.map(urlOf) : [],
      incomplete: fewGaps(incomplete),
      isUnchecked:
        !definition && wanted.args.some((arg) => typeof arg === 'object' && arg !== null && !JSON.isRawJSON(arg)),
      ...(await this.#backend.prepare(call)),
    };
  }

  /** Takes an interface's full name, or its simple name where only one has it. */
  async #find(name: string, wanted?: ServiceKey): Promise<Found<Provider[]> & { service: string }> {
    const backend = this.#backend;
    const isFullName = /^[\p{L}_$][\p{L}\d_$-]*(\.[\p{L}\d_$-]+)+$/u.test(name);
    const direct = isFullName ? await backend.providers(name, wanted) : undefined;
    if (direct?.found.length) return { service: name, ...direct };

    const { found: interfaces, incomplete } = await backend.interfaces();
    const [service, ...others] = interfaces.includes(name)
      ? [name]
      : interfaces.filter((one) => simpleName(one) === name);
    if (others.length > 0) {
      const next = t`Choose from: ${listed([service!, ...others])}.`;
      throw new Problem('usage', t`Several services are named ${name}.`, next);
    }
    if (!service) {
      const next = interfaces.length > 0 ? suggest(name, interfaces) : t`Start its provider.`;
      throw notFound(t`${backend.label} has no service ${name}.`, next, incomplete);
    }
    const providers = (service === name && direct) || (await backend.providers(service, wanted));
    if (providers.found.length > 0) return { service, ...providers };
    const applications = (await backend.summaries([service])).found[0]?.applications ?? [];
    const next =
      applications.length > 0 ? t`It belongs to ${applications.join(', ')}. Start that.` : t`Start its provider.`;
    throw notFound(t`${backend.label} has no provider of ${service}.`, next, providers.incomplete);
  }
}
