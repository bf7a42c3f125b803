import { t } from '@vscode/l10n';
import { showAddress } from '../config/values.ts';
import { Problem } from '../problem.ts';
import { listed } from '../text/suggest.ts';
import type { Provider } from './registry/provider.ts';
import { showKey, type ServiceKey } from './service-key.ts';

export const keyOf = (service: string, { version, group }: Provider) => showKey({ service, version, group });

export const distinctKeys = (service: string, providers: Provider[]) =>
  [...new Set(providers.map((provider) => keyOf(service, provider)))].sort();

/** Why we would not send a call to this provider, if anything. */
export function obstacle(provider: Provider): string | undefined {
  if (provider.protocol !== 'dubbo') return t`it speaks ${provider.protocol}, and TxLens speaks dubbo`;
  if (!provider.serializations.includes('hessian2')) {
    return t`it takes ${provider.serializations.join(', ')}, and TxLens sends hessian2`;
  }
  if (provider.disabled) return t`it is disabled`;
  // As in Dubbo's own router, a call without a tag never reaches a tagged provider.
  return provider.tag && t`it serves only the tag ${provider.tag}`;
}

/** The providers of the version and group that were asked for, or all of them where none was. */
export function matching({ service, version, group }: ServiceKey, providers: Provider[]): Provider[] {
  const found = providers.filter((one) => (!version || one.version === version) && (!group || one.group === group));
  if (found.length > 0) return found;
  const cause = t`No provider serves ${showKey({ service, version, group })}.`;
  throw new Problem('not-found', cause, t`Choose from: ${listed(distinctKeys(service, providers))}.`);
}

/**
 * The providers that a call may go to, all of one version and group. A sole version or group is chosen by itself.
 * Among several, leaving one out means the provider that has none, as it does in Java.
 */
export function callable(key: ServiceKey, providers: Provider[]): Provider[] {
  let found = matching(key, providers);
  const choices = distinctKeys(key.service, found);
  for (const part of ['version', 'group'] as const) {
    if (found.some((provider) => !provider[part])) found = found.filter((provider) => !provider[part]);
    if (found.some((provider) => provider[part] !== found[0]![part])) {
      const next = t`Pass one of these as the service: ${listed(choices)}.`;
      throw new Problem('usage', t`${key.service} has several versions or groups.`, next);
    }
  }
  const usable = found.filter((provider) => !obstacle(provider));
  if (usable.length > 0) return usable;
  const reasons = listed(found.map((provider) => `${showAddress(provider)} (${obstacle(provider)})`));
  const cause = t`No provider of ${keyOf(key.service, found[0]!)} can be called: ${reasons}.`;
  throw new Problem(
    'unsupported',
    cause,
    t`Export the service over dubbo:// with hessian2 too, or choose another version.`,
  );
}
