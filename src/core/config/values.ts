// How each kind of configuration value is read. A reader gives undefined for text that it does not accept.
import { t } from '@vscode/l10n';
import { isZone } from '../text/time.ts';

export interface ValueKind<T> {
  read(text: string): T | undefined;
  expected(): string;
}

export interface Address {
  host: string;
  port: number;
}

export const showAddress = ({ host, port }: Address) => (host.includes(':') ? `[${host}]:${port}` : `${host}:${port}`);

export function addressOf(url: URL, defaultPort: number): Address {
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: url.port ? Number(url.port) : defaultPort };
}

/** Chinese input methods type a full-width comma. */
const splitList = (list: string) => list.split(/\s*[,\uFF0C]\s*/).filter(Boolean);

const allOrNothing = <T>(items: (T | undefined)[]) =>
  items.length > 0 && items.every((item) => item !== undefined) ? items : undefined;

export const text: ValueKind<string> = { read: (value) => value, expected: () => t`text` };

/** A comma inside braces belongs to a file pattern such as {all,error}.log. */
export const list: ValueKind<string[]> = {
  read: (value) => allOrNothing(value.split(/\s*[,\uFF0C](?![^{]*\})\s*/).filter(Boolean)),
  expected: () => t`one or more values, with commas between them`,
};

export const oneOf = <const T extends string>(...choices: T[]): ValueKind<T> => ({
  read: (value) => choices.find((choice) => choice === value.toLowerCase()),
  expected: () => t`one of ${choices.join(', ')}`,
});

export const flag: ValueKind<boolean> = {
  read: (value) => (/^(true|false)$/i.test(value) ? value.toLowerCase() === 'true' : undefined),
  expected: () => t`true or false`,
};

export const milliseconds: ValueKind<number> = {
  read: (value) => (/^[1-9]\d*$/.test(value) && Number(value) <= 600_000 ? Number(value) : undefined),
  expected: () => t`a number of milliseconds from 1 to 600000`,
};

export const zone: ValueKind<string> = {
  read: (value) => (isZone(value) ? value : undefined),
  expected: () => t`a time zone such as Asia/Shanghai or +08:00`,
};

export const pattern: ValueKind<RegExp> = {
  read(value) {
    try {
      return new RegExp(`^(?:${value})`);
    } catch {
      return undefined;
    }
  },
  expected: () => t`a regular expression`,
};

function baseUrl(address: string): string | undefined {
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  // A link pasted from the console ends in its page and a #/route. What comes before them is a path prefix.
  return url.origin + url.pathname.replace(/\/+(index\.html)?$/, '');
}

export const httpAddresses: ValueKind<string[]> = {
  read: (value) => allOrNothing([...new Set(splitList(value).map(baseUrl))]),
  expected: () => t`addresses such as http://127.0.0.1:7091, with commas between them and no login inside`,
};

export type RegistryAddress =
  | { kind: 'zookeeper'; hosts: Address[]; root: string }
  | { kind: 'unsupported'; what: string };

function zooKeeperHost(host: string): Address | undefined {
  const url = URL.parse(`zookeeper://${host.replace(/^zookeeper:\/\//i, '')}`);
  return url?.hostname ? addressOf(url, 2181) : undefined;
}

export const registry: ValueKind<RegistryAddress> = {
  read(value) {
    const [, scheme = 'zookeeper', authority = '', path = '', query] =
      /^(?:([\w-]+):\/\/)?((?:[^/?]|\/\/(?<=zookeeper:\/\/))*)([^?]*)(?:\?(.*))?$/i.exec(value) ?? [];
    // A registry that we cannot read leaves the rest of its environment working.
    if (scheme.toLowerCase() !== 'zookeeper') return { kind: 'unsupported', what: `${scheme}://` };
    const parameters = new URLSearchParams(query);
    if (authority.includes('@') || parameters.has('username')) return { kind: 'unsupported', what: 'ZooKeeper digest' };
    if (path.replaceAll('/', '')) return { kind: 'unsupported', what: 'ZooKeeper chroot' };
    const hosts = allOrNothing(splitList(`${authority},${parameters.get('backup') ?? ''}`).map(zooKeeperHost));
    // Dubbo calls the root node the registry's group.
    const root = `/${(parameters.get('group') || 'dubbo').replace(/^\/+|\/+$/g, '')}`;
    return hosts && { kind: 'zookeeper', hosts, root };
  },
  expected: () => t`an address such as zookeeper://127.0.0.1:2181`,
};

export function showRegistry(address: RegistryAddress): string {
  if (address.kind === 'unsupported') return address.what;
  return `zookeeper://${address.hosts.map(showAddress).join(',')}${address.root === '/dubbo' ? '' : address.root}`;
}
