// Addresses of registries and providers, as Dubbo's own configuration writes them.
import { t } from '@vscode/l10n';
import type { Network } from './network.ts';
import { allOrNothing, hostOf, showAddress, splitList, type Address, type ValueKind } from './values.ts';

export interface Login {
  username: string;
  password: string;
}

export interface ZooKeeperAddress {
  kind: 'zookeeper';
  hosts: Address[];
  /** Empty, or a path such as /prod. The roots below are inside it. */
  chroot: string;
  root: string;
  /** Where applications register their instances. */
  applicationsRoot: string;
  login: Login | undefined;
}

export interface NacosAddress {
  kind: 'nacos';
  /** Each ends in the context path, such as http://127.0.0.1:8848/nacos. */
  urls: string[];
  /** Its id. Undefined is the public one. */
  namespace: string | undefined;
  /** As it was written. The defaults for naming and for metadata differ. */
  group: string | undefined;
  login: Login | undefined;
  network?: Network | undefined;
}

/** Providers that are called with no registry. */
export interface DirectAddress {
  kind: 'direct';
  providers: { protocol: string; address: Address; service: string | undefined; parameters: Map<string, string> }[];
}

export type RegistryAddress = ZooKeeperAddress | NacosAddress | DirectAddress | { kind: 'unsupported'; what: string };

/** Dubbo does not encode the values, so a password with + or % in it would not survive URLSearchParams. */
export const readParameters = (query = '') =>
  new Map(
    query.split('&').flatMap((pair) => (pair.includes('=') ? [pair.split(/=(.*)/s, 2) as [string, string]] : [])),
  );

const asPath = (name: string) => `/${name.replace(/^\/+|\/+$/g, '')}`;

/** Takes `user:password@host,host/path?query`, with no scheme. */
function split(written: string, defaultPort: number) {
  const [, userInfo, place = '', query] = /^(?:([^?:]*:(?!\d+[/?,]).*)@)?([^?@]*)(?:\?(.*))?$/s.exec(written) ?? [];
  const parameters = readParameters(query);
  const places = splitList(`${place},${parameters.get('backup') ?? ''}`).map((one) => one.split(/(\/.*)/s));
  const [username = parameters.get('username'), password = parameters.get('password') ?? ''] =
    userInfo?.split(/:(.*)/s) ?? [];
  // An address that is copied from Dubbo's log has the name of its registry interface as the path.
  const paths = places.map(([, path = '']) => path.replace(/\/+([\w.]+\.RegistryService)?$/, ''));
  // A password such as 1?x makes user:password look like host:port.
  const isClear = !query?.split('&').some((pair) => pair.includes('@') && !/^(username|password)=/.test(pair));
  return {
    hosts: isClear ? allOrNothing(places.map(([host = '']) => hostOf(host, defaultPort))) : undefined,
    path: paths.find(Boolean) ?? '',
    login: username ? { username, password } : undefined,
    get: (name: string) => parameters.get(name) || undefined,
  };
}

function zooKeeper(written: string): ZooKeeperAddress | undefined {
  const { hosts, path, login, get } = split(written, 2181);
  // Dubbo calls the root node the registry's group, and Dubbo 3 puts its applications there too.
  const root = asPath(get('group') ?? 'dubbo');
  const applicationsRoot = asPath(get('rootPath') ?? get('group') ?? 'services');
  return hosts && { kind: 'zookeeper', hosts, chroot: path, root, applicationsRoot, login };
}

function nacos(written: string, scheme: 'http' | 'https', port: number): NacosAddress | undefined {
  // A link from the console has its page and a #/route before the namespace.
  const { hosts, path, login, get } = split(written.replace(/\/(index\.html)?(#\/\w*)?(?=\?[^@]*$|$)/, ''), port);
  const urls = hosts?.map((host) => `${scheme}://${showAddress(host)}${path || '/nacos'}`);
  const namespace = get('namespace') === 'public' ? undefined : get('namespace');
  return urls && { kind: 'nacos', urls, namespace, group: get('group') ?? get('nacos.group'), login };
}

function direct(value: string): DirectAddress | undefined {
  const providers = value.split(/\s*[,;\uFF0C]\s*(?=\w+:\/\/)/).map((written) => {
    const [, protocol, host = '', service, query] =
      /^(dubbo|tri):\/\/([^/?]+)\/?([^?]*)(?:\?(.*))?$/is.exec(written) ?? [];
    const address = hostOf(host, protocol?.toLowerCase() === 'tri' ? 50_051 : 20_880);
    if (!protocol || !address) return undefined;
    return {
      protocol: protocol.toLowerCase(),
      address,
      service: service || undefined,
      parameters: readParameters(query),
    };
  });
  const all = allOrNothing(providers);
  return all && { kind: 'direct', providers: all };
}

/** With no scheme it is ZooKeeper, unless the port is another's own. */
function withScheme(value: string): string {
  if (/^[\w+-]+:\/\//.test(value)) return value;
  const port = /^[^/?@]*[:：](\d+)(?:[/?,，]|$)/.exec(value)?.[1] ?? '';
  return `${{ 8848: 'nacos', 20_880: 'dubbo', 50_051: 'tri' }[port] ?? 'zookeeper'}://${value}`;
}

export const registryAddress: ValueKind<RegistryAddress> = {
  read(typed) {
    const value = withScheme(typed.replace(/^([\w+-]+)：(?=\/\/)/, '$1:'));
    const scheme = value.slice(0, value.indexOf(':')).toLowerCase();
    // Some write the scheme before each host.
    const rest = value.replace(/(^|[,\uFF0C]\s*)[\w+-]+:\/\//g, '$1');
    if (scheme === 'zookeeper') return zooKeeper(rest);
    if (scheme === 'nacos') return nacos(rest, 'http', 8848);
    const isConsoleLink = /:8848\b|\/nacos\b/.test(rest);
    if (scheme === 'nacos+https' || (scheme === 'https' && isConsoleLink)) return nacos(rest, 'https', 443);
    if (scheme === 'http' && isConsoleLink) return nacos(rest, 'http', 80);
    if (scheme === 'dubbo' || scheme === 'tri') return direct(value);
    // A registry that we cannot read leaves the rest of its environment working.
    return { kind: 'unsupported', what: `${scheme}://` };
  },
  expected: () => t`an address such as zookeeper://127.0.0.1:2181, nacos://127.0.0.1:8848 or dubbo://127.0.0.1:20880`,
};

export const metadataAddress: ValueKind<ZooKeeperAddress | NacosAddress> = {
  read(value) {
    const address = registryAddress.read(value);
    return address?.kind === 'zookeeper' || address?.kind === 'nacos' ? address : undefined;
  },
  expected: () => t`an address such as zookeeper://127.0.0.1:2181 or nacos://127.0.0.1:8848`,
};

/** A port of 0 stands for any, and for the same one. */
export type AddressMap = [registered: Address, reachable: Address][];

export const addressMap: ValueKind<AddressMap> = {
  read: (value) =>
    allOrNothing(
      splitList(value).map((pair) => {
        const [from, to, more] = pair.split(/\s*[=＝]\s*/).map((side) => hostOf(side, 0));
        return from && to && !more ? [from, to] : undefined;
      }),
    ),
  expected: () => t`pairs such as 172.17.0.2:20880=127.0.0.1:30880, with commas between them`,
};

export const query = (parameters: Record<string, string | undefined>) =>
  Object.entries(parameters)
    .filter(([, value]) => value)
    .map(([name, value], at) => `${at === 0 ? '?' : '&'}${name}=${value}`)
    .join('');

/** It leaves the login out. */
export function showRegistry(address: RegistryAddress): string {
  if (address.kind === 'unsupported') return address.what;
  if (address.kind === 'direct') {
    return [...new Set(address.providers.map((one) => `${one.protocol}://${showAddress(one.address)}`))].join(',');
  }
  if (address.kind === 'nacos') {
    const { urls, namespace, group } = address;
    return `nacos://${urls.map((url) => new URL(url).host).join(',')}${query({ namespace, group })}`;
  }
  const group = address.root === '/dubbo' ? undefined : address.root.slice(1);
  return `zookeeper://${address.hosts.map(showAddress).join(',')}${address.chroot}${query({ group })}`;
}
