// The forms of Dubbo's override and tag rules, and which providers they take in.
import * as z from 'zod';
import { plainHost, showAddress } from '../../config/values.ts';
import { keyOf } from '../selection.ts';
import { readUrl, type Provider } from './provider.ts';

const text = z.string().optional();
const texts = z.array(z.string()).nullish();
const stringMatch = z.object({
  exact: text,
  prefix: text,
  wildcard: text,
  empty: text,
  noempty: text,
  regex: z
    .string()
    .transform((source) => new RegExp(`^(?:${source})$`))
    .optional(),
});
const anyOf = z.object({ oneof: z.array(stringMatch) }).optional();
const addressMatch = z.strictObject({ exact: text, wildcard: text }).optional();
const parameterMatches = z.array(z.object({ key: z.string(), value: stringMatch })).default([]);

const override = z.object({
  type: z.string().default('general'),
  enabled: text,
  side: text,
  addresses: texts,
  providerAddresses: texts,
  services: texts,
  applications: texts,
  match: z
    .object({
      address: addressMatch,
      providerAddress: addressMatch,
      service: anyOf,
      app: anyOf,
      param: parameterMatches,
    })
    .prefault({}),
});
const tag = z.object({ name: z.string(), addresses: texts.catch(undefined), match: parameterMatches });

const disables = z.looseObject({ parameters: z.object({ disabled: z.literal('true') }) });

/** For YAML that is read with the failsafe schema, where every value is text. Only overrides that disable are kept. */
export const ruleSchema = z.object({
  enabled: text,
  configs: z
    .array(z.unknown())
    .transform((all) => all.filter((one) => disables.safeParse(one).success))
    .pipe(z.array(override))
    .default([]),
  tags: z.array(tag).default([]),
});
export type Rule = z.infer<typeof ruleSchema>;

/** Dubbo's forms: a host or host:port, 0.0.0.0 for any, and * or a range for a part of the host. */
function covers(pattern: string, { host, port }: Provider): boolean {
  const [, hosts = '', ports = '*'] = /^\[?(.*?)\]?(?::(\d+|\*))?$/.exec(pattern.trim()) ?? [];
  if (ports !== '*' && Number(ports) !== port) return false;
  if (hosts === '0.0.0.0' || hosts === '*' || plainHost(hosts) === host) return true;
  const [wanted, parts] = [hosts.split('.'), host.split('.')];
  const isIn = (part: string, at: number) => {
    const [low, high = low] = part.split('-').map(Number);
    return part === '*' || (Number(parts[at]) >= low! && Number(parts[at]) <= high!);
  };
  return wanted.length === parts.length && wanted.every(isIn);
}

/** An empty list leaves nothing out. */
const allows = <T>(list: T[] | null | undefined, isMatch: (item: T) => boolean) => !list?.length || list.some(isMatch);

function fits({ exact, prefix, wildcard, regex, empty, noempty }: z.infer<typeof stringMatch>, value = ''): boolean {
  if (!value) return empty !== undefined;
  if (wildcard !== undefined) {
    const [start = '', end] = wildcard.split('*');
    return (
      wildcard === '0.0.0.0' || (end === undefined ? value === start : value.startsWith(start) && value.endsWith(end))
    );
  }
  return prefix === undefined
    ? (regex?.test(value) ?? (exact === value || noempty !== undefined))
    : value.startsWith(prefix);
}

const hasParameters = (matches: z.infer<typeof parameterMatches>, { parameters }: Provider) =>
  matches.every(({ key, value }) => fits(value, parameters.get(key)));

export function isDisabledBy({ configs }: Rule, service: string, provider: Provider): boolean {
  const key = keyOf(service, provider);
  return configs.some(({ type, enabled, side, match, ...where }) => {
    // On the consumer's side, the addresses and applications are consumers', and we are none that can be named.
    const { application, host } = side === 'consumer' ? { application: undefined, host: '-' } : provider;
    return (
      (type === 'general' || enabled !== 'false') &&
      allows(where.services, (one) => one === '*' || one === key) &&
      allows(where.providerAddresses, (one) => covers(one, provider)) &&
      allows(where.addresses, (one) => covers(one, { ...provider, host })) &&
      allows(where.applications, (one) => one === '*' || one === application) &&
      allows(match.service?.oneof, (one) => fits(one, key)) &&
      allows(match.app?.oneof, (one) => fits(one, application)) &&
      (!match.address || fits(match.address, host)) &&
      (!match.providerAddress || fits(match.providerAddress, showAddress(provider))) &&
      hasParameters(match.param, provider)
    );
  });
}

/** For an override:// URL. */
export function isDisabledByUrl(url: string, provider: Provider): boolean {
  const { address, parameters } = readUrl(url) ?? {};
  if (!address || parameters?.get('disabled') !== 'true' || parameters.get('enabled') === 'false') return false;
  const agrees = (key: 'version' | 'group') => ['*', provider[key]].includes(parameters.get(key));
  return agrees('version') && agrees('group') && covers(`${address.host}:${address.port || '*'}`, provider);
}

export function tagsFrom({ tags }: Rule, provider: Provider): string[] {
  const isTagged = ({ addresses, match }: z.infer<typeof tag>) =>
    addresses?.length
      ? addresses.some((one) => covers(one, provider))
      : match.length > 0 && hasParameters(match, provider);
  return tags.filter(isTagged).map(({ name }) => name);
}
