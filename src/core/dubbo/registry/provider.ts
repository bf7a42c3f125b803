import { addressOf, type Address } from '../../config/values.ts';

export interface Provider extends Address {
  protocol: string;
  /** What the provider looks the service up by. It is the interface's name unless there is a context path. */
  path: string;
  application: string | undefined;
  version: string | undefined;
  group: string | undefined;
  tag: string | undefined;
  release: string | undefined;
  token: string | undefined;
  methods: string[];
  serializations: string[];
  disabled: boolean;
}

/** Reads a registry entry, which is a percent-encoded URL. Gives undefined for one that is not. */
export function parseProvider(entry: string): Provider | undefined {
  let url: URL;
  let path: string;
  let text: string;
  try {
    text = decodeURIComponent(entry.replaceAll('+', ' '));
    url = new URL(text.split('?', 1)[0]!);
    path = decodeURIComponent(url.pathname.slice(1));
  } catch {
    return undefined;
  }
  if (!url.hostname || !url.port) return undefined;
  // Dubbo does not encode the values, so a token with + or % in it would not survive URLSearchParams.
  const pairs = text.slice(text.indexOf('?') + 1).split('&');
  const parameters = new Map(pairs.map((pair) => [pair.split('=', 1)[0], pair.slice(pair.indexOf('=') + 1)]));
  const get = (name: string) => parameters.get(name) || parameters.get(`default.${name}`) || undefined;
  const list = (name: string) => get(name)?.split(',') ?? [];
  return {
    ...addressOf(url, 0),
    protocol: url.protocol.slice(0, -1),
    path,
    application: get('application'),
    version: get('version') === '0.0.0' ? undefined : get('version'),
    group: get('group'),
    tag: get('dubbo.tag'),
    release: get('release'),
    token: get('token'),
    methods: list('methods'),
    serializations: [...list('prefer.serialization'), get('serialization') ?? 'hessian2'],
    disabled: get('enabled') === 'false' || get('disabled') === 'true',
  };
}
