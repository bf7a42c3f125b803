// Which providers a call may go to.
import { t } from '@vscode/l10n';
import { showAddress } from '../config/values.ts';
import { Problem } from '../problem.ts';
import { listed } from '../text/suggest.ts';
import type { Backend, Found, Summary } from './backend.ts';
import { notFound } from './gaps.ts';
import type { Provider } from './registry/provider.ts';
import { showKey, type ServiceKey } from './service-key.ts';

export interface Choice extends ServiceKey {
  tag?: string | undefined;
  /** A provider's URL as the detail shows it, or a part of it: the protocol, the host, or host:port. */
  provider?: string | undefined;
  /** The version and group to take among several. */
  preferred?: Omit<ServiceKey, 'service'>;
}

export const keyOf = (service: string, { version, group }: Provider) => showKey({ service, version, group });
export const urlOf = (provider: Provider) => `${provider.protocol}://${showAddress(provider)}`;

const distinct = (names: string[]) => [...new Set(names)].sort();
const distinctKeys = (service: string, providers: Provider[]) => distinct(providers.map((one) => keyOf(service, one)));

export const summarize = (service: string, providers: Provider[]): Summary => ({
  service,
  keys: distinctKeys(service, providers),
  applications: distinct(providers.flatMap(({ application }) => application ?? [])),
  methods: distinct(providers.flatMap(({ methods }) => methods)),
  providers: providers.length,
});

/** Why no call at all goes to this provider, if anything. */
export const unusable = (backend: Pick<Backend, 'obstacle'>, provider: Provider) =>
  backend.obstacle(provider) ?? (provider.disabled ? t`it is disabled` : undefined);

/** Java falls back to a provider with no tag, which would be another call than the one that was asked for. */
function wrongTag({ tags }: Provider, tag: string | undefined): string | undefined {
  if (tag ? tags.includes(tag) : tags.length === 0) return undefined;
  return tags.length > 0 ? t`it serves only the tag ${tags.join(', ')}` : t`it has no tag`;
}

export const serves = (provider: Provider, { version, group }: ServiceKey) =>
  (!version || provider.version === version) && (!group || provider.group === group);

/** The providers of the version and group that were asked for, or all of them where none was. */
export function matching(key: ServiceKey, { found: providers, incomplete }: Found<Provider[]>): Provider[] {
  const found = providers.filter((provider) => serves(provider, key));
  if (found.length > 0) return found;
  const cause = t`No provider serves ${showKey(key)}.`;
  throw notFound(cause, t`Choose from: ${listed(distinctKeys(key.service, providers))}.`, incomplete);
}

function chosen(wanted: string, key: string, providers: Provider[]): Provider[] {
  const found = providers.filter((one) => [urlOf(one), showAddress(one), one.host, one.protocol].includes(wanted));
  if (found.length > 0) return found;
  const next = t`Choose from: ${listed(distinct(providers.map(urlOf)))}.`;
  throw new Problem('not-found', t`${wanted} is not a provider of ${key}.`, next);
}

/**
 * All are of one version and group. A sole version or group is chosen by itself. Among several, leaving one out
 * means the preferred one, else the provider that has none, as it does in Java.
 */
export function callable(backend: Pick<Backend, 'obstacle'>, choice: Choice, providers: Found<Provider[]>): Provider[] {
  const all = matching(choice, providers);
  let found = all;
  for (const part of ['version', 'group'] as const) {
    const preferred = found.filter((provider) => provider[part] && provider[part] === choice.preferred?.[part]);
    if (preferred.length > 0) found = preferred;
    else if (found.some((provider) => !provider[part])) found = found.filter((provider) => !provider[part]);
    if (found.some((provider) => provider[part] !== found[0]![part])) {
      const next = t`Pass one of these as the service: ${listed(distinctKeys(choice.service, all))}.`;
      throw new Problem('usage', t`${choice.service} has several versions or groups.`, next);
    }
  }
  const key = keyOf(choice.service, found[0]!);
  if (choice.provider) found = chosen(choice.provider, key, found);
  const reason = (provider: Provider) => unusable(backend, provider) ?? wrongTag(provider, choice.tag);
  const usable = found.filter((provider) => !reason(provider));
  // dubbo:// carries any attachment, and never falls back to another version.
  if (usable.length > 0)
    return usable.toSorted((a, b) => Number(b.protocol === 'dubbo') - Number(a.protocol === 'dubbo'));

  const cause = t`No provider of ${key} can be called: ${listed(found.map((one) => `${urlOf(one)} (${reason(one)})`))}.`;
  const next = found.some((provider) => !unusable(backend, provider))
    ? t`Pass the tag that a provider has, or none for one that has none.`
    : found.some((provider) => !backend.obstacle(provider))
      ? t`Wait until it is enabled, or choose another provider.`
      : t`Export the service over dubbo:// or tri:// with hessian2 too, or choose another version.`;
  throw new Problem('unsupported', cause, next);
}
