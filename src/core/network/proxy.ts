// Whether a request goes through a proxy.
import dns from 'node:dns/promises';
import { BlockList, isIP } from 'node:net';
import { unescape } from 'node:querystring';
import { t } from '@vscode/l10n';
import { proxyAddress, type Network } from '../config/network.ts';
import { addressOf, type Address } from '../config/values.ts';
import { orUndefined } from '../problem.ts';
import { noteSecret } from '../text/known-secrets.ts';

export interface Route {
  /** `setting` is the key or the variable that named it. */
  proxy?: { url: string; setting: string };
  /** Why a proxy variable was passed over. It matters only if the server is then out of reach. */
  hint?: string;
}

const familyOf = (address: string) => (isIP(address) === 6 ? 'ipv6' : 'ipv4');

/** A range is an address, with or without /bits. */
function isIn(range: string, host: string): boolean {
  const [start = '', bits] = range.split('/');
  const list = new BlockList();
  orUndefined(() =>
    bits ? list.addSubnet(start, Number(bits), familyOf(start)) : list.addAddress(start, familyOf(start)),
  );
  return list.check(host, familyOf(host));
}

const loopback = ['127.0.0.0/8', '::1', '0.0.0.0', '::'];
const intranet = [
  '10.0.0.0/8',
  '172.16.0.0/12',
  '192.168.0.0/16',
  '100.64.0.0/10',
  '169.254.0.0/16',
  'fc00::/7',
  'fe80::/10',
];

const isLoopback = (host: string) => /(^|\.)localhost\.?$/.test(host) || loopback.some((range) => isIn(range, host));

/** The forms of NO_PROXY: *, a host, a domain, a range or 10.*, each with or without a port. */
function covers(entry: string, { host, port }: Address): boolean {
  const [, name = entry, only] = /^\[(.*)\](?::(\d+))?$/.exec(entry) ?? /^([^:]*):(\d+)$/.exec(entry) ?? [];
  if (only && Number(only) !== port) return false;
  if (name.endsWith('*')) return host.startsWith(name.slice(0, -1));
  return isIP(host) ? isIn(name, host) : `.${host}`.endsWith(`.${name.replace(/^\*?\./, '')}`);
}

/** The lower case first, as in curl. */
const variableNamed = (name: string) => [name, name.toUpperCase()].find((one) => process.env[one]?.trim());

async function addressesOf(host: string): Promise<string[]> {
  if (isIP(host)) return [host];
  // Behind a proxy, an outside name often does not resolve at all.
  return (await dns.lookup(host, { all: true }).catch(() => [])).map(({ address }) => address);
}

function through(url: string, setting: string): Route {
  const { username, password } = new URL(url);
  noteSecret(unescape(password), unescape(username));
  return { proxy: { url, setting } };
}

export async function routeTo(url: URL, { proxy, noProxy = [] }: Network): Promise<Route> {
  const setting = proxy ? 'proxy' : variableNamed(`${url.protocol.slice(0, -1)}_proxy`);
  if (!setting) return {};
  const address = addressOf(url, url.protocol === 'https:' ? 443 : 80);
  const isListed = (entries: string[]) => entries.some((entry) => entry && covers(entry.toLowerCase(), address));
  if (isLoopback(address.host) || isListed(noProxy)) return {};
  if (proxy) return through(proxy, setting);

  if (isListed((process.env[variableNamed('no_proxy') ?? 'no_proxy'] ?? '').split(/[\s,;]+/))) return {};
  const named = proxyAddress.read(process.env[setting]!.trim());
  if (!named) return { hint: t`${setting} was not used, as it is not ${proxyAddress.expected()}.` };
  // Such a variable is mostly set for the internet, and the intranet's logins are not for that proxy to see.
  const isInside = (one: string) => isLoopback(one) || intranet.some((range) => isIn(range, one));
  if (!(await addressesOf(address.host)).some(isInside)) return through(named, setting);
  return {
    hint: t`${setting} is not used for a private address. If this one needs a proxy, set the environment's proxy key.`,
  };
}
