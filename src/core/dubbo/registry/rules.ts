// Operators take a provider out of service, or give it a tag, with a rule. It stays registered as it was.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { attempt, isProblem } from '../../problem.ts';
import type { Found } from '../backend.ts';
import { showKey } from '../service-key.ts';
import { readUrl, type Provider } from './provider.ts';
import { parsedOnce } from './remembered.ts';
import type { Metadata, Naming } from './stores.ts';

const texts = z.array(z.string()).nullish();
/** Read with YAML's failsafe schema, where every value is text. */
const rule = z.object({
  enabled: z.string().optional(),
  configs: z
    .array(
      z.object({
        type: z.string().optional(),
        enabled: z.string().optional(),
        addresses: texts,
        providerAddresses: texts,
        services: texts,
        applications: texts,
        side: z.string().optional(),
        match: z.unknown().optional(),
        parameters: z.record(z.string(), z.unknown()).optional(),
      }),
    )
    .optional(),
  tags: z
    .array(
      z.object({
        name: z.string(),
        addresses: texts.catch(undefined),
        match: z.array(z.object({ key: z.string(), value: z.record(z.string(), z.string()) })).optional(),
      }),
    )
    .optional(),
});
type Rule = z.infer<typeof rule>;
type Tag = NonNullable<Rule['tags']>[number];

/** Dubbo's forms: a host or host:port, 0.0.0.0 for any, and * or a range for a part of the host. */
function covers(pattern: string, { host, port }: Provider): boolean {
  const [, hosts = '', ports = '*'] = /^\[?(.*?)\]?(?::(\d+|\*))?$/.exec(pattern.trim()) ?? [];
  if (ports !== '*' && Number(ports) !== port) return false;
  if (hosts === '0.0.0.0' || hosts === '*' || hosts === host) return true;
  const [wanted, parts] = [hosts.split('.'), host.split('.')];
  const fits = (part: string, at: number) => {
    const [low, high = low] = part.split('-').map(Number);
    return part === '*' || (Number(parts[at]) >= low! && Number(parts[at]) <= high!);
  };
  return wanted.length === parts.length && wanted.every(fits);
}

const isAmong = (patterns: string[] | null | undefined, provider: Provider) =>
  !patterns?.length || patterns.some((pattern) => covers(pattern, provider));

function isDisabledBy({ configs = [] }: Rule, service: string, provider: Provider): boolean {
  return configs.some(({ type = 'general', enabled, side, parameters, services, applications, match, ...where }) => {
    if (parameters?.disabled !== 'true' || (type !== 'general' && enabled === 'false') || match) return false;
    if (services?.length && !services.some((key) => ['*', showKey({ ...provider, service })].includes(key)))
      return false;
    if (!isAmong(where.providerAddresses, provider)) return false;
    // On the consumer's side, the addresses and applications are consumers', and we are none of those.
    if (side === 'consumer') return !applications?.length && (where.addresses ?? []).every((one) => one === '0.0.0.0');
    return (
      isAmong(where.addresses, provider) && (!applications?.length || applications.includes(provider.application!))
    );
  });
}

function isDisabledByUrl(text: string, provider: Provider): boolean {
  const { address, parameters } = readUrl(text) ?? {};
  if (!address || parameters?.get('disabled') !== 'true' || parameters.get('enabled') === 'false') return false;
  const agrees = (key: 'version' | 'group') => ['*', provider[key]].includes(parameters.get(key));
  return agrees('version') && agrees('group') && covers(`${address.host}:${address.port || '*'}`, provider);
}

function hasTag({ addresses, match = [] }: Tag, provider: Provider): boolean {
  if (addresses?.length) return isAmong(addresses, provider);
  const fits = ({ key, value: { exact, prefix, wildcard, regex, empty, noempty } }: (typeof match)[number]) => {
    const value = provider.parameters.get(key) ?? '';
    if (!value) return empty !== undefined;
    if (prefix !== undefined) return value.startsWith(prefix);
    if (regex !== undefined) return new RegExp(`^(?:${regex})$`).test(value);
    return [exact, wildcard].includes(value) || wildcard === '*' || noempty !== undefined;
  };
  return match.length > 0 && match.every(fits);
}

const parseRule = parsedOnce(async (text) => {
  const { parse } = await import('yaml');
  try {
    const parsed = rule.parse(parse(text, { schema: 'failsafe', logLevel: 'error' }));
    for (const { value } of parsed.tags?.flatMap(({ match }) => match ?? []) ?? []) RegExp(value.regex ?? '');
    return parsed;
  } catch {
    return undefined;
  }
});

/** Gives the providers as the rules leave them. */
export async function applyRules(
  naming: Naming,
  metadata: Metadata,
  service: string,
  providers: Provider[],
): Promise<Found<Provider[]>> {
  const incomplete: string[] = [];
  const keysOf = ({ application, version = '', group = '' }: Provider) => [
    `${service}:${version}:${group}.configurators`,
    ...(application ? [`${application}.configurators`, `${application}.tag-router`] : []),
  ];
  const rules = new Map<string, Rule>();
  async function read(key: string): Promise<void> {
    const text = await attempt(metadata.rule(key));
    if (!text) return;
    const parsed = isProblem(text) ? undefined : await parseRule(key, text);
    if (!parsed)
      incomplete.push(isProblem(text) ? text.message : t`The rule ${key} cannot be read, and is not applied.`);
    else if (parsed.enabled !== 'false') rules.set(key, parsed);
  }
  const [listed = []] = await Promise.all([
    naming.overrides && attempt(naming.overrides(service)),
    Promise.all([...new Set(providers.flatMap(keysOf))].map(read)),
  ]);
  if (isProblem(listed)) incomplete.push(listed.message);
  const overrides = isProblem(listed) ? [] : listed;
  if (rules.size + overrides.length === 0) return { found: providers, incomplete };

  const found = providers.map((provider) => {
    const own = keysOf(provider).flatMap((key) => rules.get(key) ?? []);
    const tags = own.flatMap((one) => one.tags ?? []).filter((tag) => hasTag(tag, provider));
    return {
      ...provider,
      tags: [...new Set([...provider.tags, ...tags.map(({ name }) => name)])],
      disabled:
        provider.disabled ||
        own.some((one) => isDisabledBy(one, service, provider)) ||
        overrides.some((url) => isDisabledByUrl(url, provider)),
    };
  });
  return { found, incomplete };
}
