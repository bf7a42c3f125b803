import { readParameters } from '../../config/registry-address.ts';
import { addressOf, plainHost, type Address } from '../../config/values.ts';

export interface Provider extends Address {
  protocol: string;
  /** What the provider looks the service up by. It is the interface's name unless there is a context path. */
  path: string;
  application: string | undefined;
  version: string | undefined;
  group: string | undefined;
  /** It gets only calls that carry one of these. */
  tags: string[];
  release: string | undefined;
  token: string | undefined;
  methods: string[];
  serializations: string[];
  disabled: boolean;
  /** All that it registered. It holds the token, so it is never shown. */
  parameters: ReadonlyMap<string, string>;
}

/** `parameters` are those of a Dubbo URL. */
export function toProvider(
  protocol: string,
  { host, port }: Address,
  path: string,
  parameters: ReadonlyMap<string, string>,
): Provider {
  const get = (name: string) => parameters.get(name) || parameters.get(`default.${name}`) || undefined;
  const list = (name: string) => get(name)?.split(',') ?? [];
  // From 3.2 on, a provider has a list that it prefers, and takes hessian2 besides.
  const preferred = list('prefer.serialization');
  return {
    host: plainHost(host),
    port,
    protocol,
    path,
    application: get('application'),
    version: get('version') === '0.0.0' ? undefined : get('version'),
    group: get('group'),
    tags: list('dubbo.tag'),
    // Before 2.7, `dubbo` was the release. Since then it is the protocol's version, 2.0.2.
    release: get('release') ?? (get('dubbo') === '2.0.2' ? undefined : get('dubbo')),
    token: get('token'),
    methods: list('methods'),
    serializations: preferred.length > 0 ? [...preferred, 'hessian2'] : [get('serialization') ?? 'hessian2'],
    disabled: get('enabled') === 'false' || get('disabled') === 'true',
    parameters,
  };
}

/** Splits a URL as Dubbo writes it. Gives undefined for text that is not one. */
export function readUrl(text: string) {
  const [place = '', query] = text.split(/\?(.*)/s);
  // Dubbo writes an IPv6 host as Java gives it, which may be without brackets.
  const url = URL.parse(place.replace(/(?<=:\/\/)([\da-f]*(?::[\da-f]*){2,7})(?=:\d+(\/|$))/i, '[$1]'));
  if (!url?.hostname) return undefined;
  const path = place.replace(/^[^/]*\/\/[^/]*\/?/, '');
  return { protocol: url.protocol.slice(0, -1), address: addressOf(url, 0), path, parameters: readParameters(query) };
}

export function parseProvider(text: string): Provider | undefined {
  const url = readUrl(text);
  return url?.address.port ? toProvider(url.protocol, url.address, url.path, url.parameters) : undefined;
}

/** Whether a release is known, and is this one or a later one. */
export const isAtLeast = (release: string | undefined, least: string) =>
  (release ?? '').localeCompare(least, 'en', { numeric: true }) >= 0;
