// How each kind of configuration value is read. A reader gives undefined for text that it does not accept.
import { t } from '@vscode/l10n';
import { orUndefined } from '../problem.ts';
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
  return { host: plainHost(url.hostname), port: url.port ? Number(url.port) : defaultPort };
}

/** Chinese input methods type a full-width comma. */
export const splitList = (list: string) => list.split(/\s*[,\uFF0C]\s*/).filter(Boolean);

/** They also type a full-width colon after a scheme and before a port. */
export const withAsciiColons = (address: string) => address.replace(/：(?=\/\/|\d+(?:[/?#,，]|$))/g, ':');

/** One spelling for each IPv6 address, as Java writes out the zeros that people leave out. */
export function plainHost(host: string): string {
  const bare = host.replace(/^\[|\]$/g, '');
  return (bare.includes(':') && URL.parse(`any://[${bare}]`)?.hostname.slice(1, -1)) || bare;
}

/** Takes host or host:port. A URL would percent-encode what no host name has, and so accept it. */
export function hostOf(written: string, defaultPort: number): Address | undefined {
  const url = URL.parse(`any://${withAsciiColons(written)}`);
  return url && /^[\w.:[\]-]+$/.test(url.hostname) && !url.pathname ? addressOf(url, defaultPort) : undefined;
}

export const allOrNothing = <T>(items: (T | undefined)[]) =>
  items.length > 0 && items.every((item) => item !== undefined) ? items : undefined;

export const text: ValueKind<string> = { read: (value) => value, expected: () => t`text` };

/** A comma inside braces belongs to a file pattern such as {all,error}.log. */
export const list: ValueKind<string[]> = {
  read: (value) => allOrNothing(value.split(/\s*[,\uFF0C](?![^{]*\})\s*/).filter(Boolean)),
  expected: () => t`one or more values, with commas between them`,
};

/** A list of names that is read as one name would match nothing, so each separator counts and other signs are refused. */
const namesOf = (value: string, form: RegExp) =>
  allOrNothing(
    value
      .split(/\s*[,，、;；]\s*/)
      .filter(Boolean)
      .map((name) => form.exec(name)?.[0]),
  );

export const fieldNames: ValueKind<string[]> = {
  read: (value) => namesOf(value.normalize('NFKC'), /^[\p{L}\p{M}\d_$.@-]+$/u),
  expected: () => t`names such as salary or home_address, with commas between them`,
};

export const hostPatterns: ValueKind<string[]> = {
  read: (value) => namesOf(value, /^[\w.:/*[\]-]+$/),
  expected: () => t`hosts, domains or ranges such as 10.0.0.0/8, with commas between them`,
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
    // Compiled alone first, as a stray bracket could pair with the ones that anchor it.
    const anchored = orUndefined(() => new RegExp(`^(?:${new RegExp(value).source})`));
    // A bar too many, as in get|query|, would make every method a read.
    const hasEmptyChoice = /(^\^?|[(|]|\?:)\||\|(\)|$)/.test(value) && anchored?.test('_');
    return hasEmptyChoice ? undefined : anchored;
  },
  expected: () => t`a regular expression with no empty choice`,
};

function baseUrl(typed: string): string | undefined {
  const address = withAsciiColons(typed);
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  // http:/tc and http//tc would name a host called http.
  if (/^https?$|[^\w.:[\]-]/.test(url.hostname)) return undefined;
  // A link pasted from the console ends in its page and a #/route. What comes before them is a path prefix.
  return url.origin + url.pathname.replace(/\/+(index\.html)?$/, '');
}

export const httpAddresses: ValueKind<string[]> = {
  // The query of a pasted link may have commas of its own.
  read: (value) =>
    allOrNothing([...new Set(splitList(value.replace(/\?[^@]*?(?=[,，]\s*https?:|$)/gi, '')).map(baseUrl))]),
  expected: () => t`addresses such as http://127.0.0.1:7091, with commas between them and no login inside`,
};

/** The Go admin has its pages in the path, not after a #. */
export const adminUrl = (address: string) =>
  baseUrl(address)?.replace(/(?<=[^/]\/admin)\/(login|home|resources|traffic)(\/.*)?$/, '');

export const adminAddress: ValueKind<string> = {
  read: adminUrl,
  expected: () => t`an address such as https://dubbo-admin.example.com, with no login inside`,
};

/** A method's name, with or without its interface before it. */
export const methodNames: ValueKind<string[]> = {
  read: (value) =>
    namesOf(value.normalize('NFKC'), /^[\p{L}\d_$]+([.#][\p{L}\d_$]+)*$/u)?.map((name) => name.replace('#', '.')),
  expected: () => t`method names such as checkout or OrderService.checkout, with commas between them`,
};
