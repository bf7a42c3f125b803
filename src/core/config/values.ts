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
  return { host: url.hostname.replace(/^\[|\]$/g, ''), port: url.port ? Number(url.port) : defaultPort };
}

/** Chinese input methods type a full-width comma. */
export const splitList = (list: string) => list.split(/\s*[,\uFF0C]\s*/).filter(Boolean);

export const allOrNothing = <T>(items: (T | undefined)[]) =>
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
  read: (value) => orUndefined(() => new RegExp(`^(?:${value})`)),
  expected: () => t`a regular expression`,
};

export function baseUrl(address: string): string | undefined {
  const url = URL.parse(address.includes('://') ? address : `http://${address}`);
  if (!url || !/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  // A link pasted from the console ends in its page and a #/route. What comes before them is a path prefix.
  return url.origin + url.pathname.replace(/\/+(index\.html)?$/, '');
}

export const httpAddresses: ValueKind<string[]> = {
  read: (value) => allOrNothing([...new Set(splitList(value).map(baseUrl))]),
  expected: () => t`addresses such as http://127.0.0.1:7091, with commas between them and no login inside`,
};

export const httpAddress: ValueKind<string> = {
  read: baseUrl,
  expected: () => t`an address such as https://dubbo-admin.example.com, with no login inside`,
};

/** A method's name, with or without its interface before it. */
export const methodNames: ValueKind<string[]> = {
  read: (value) =>
    allOrNothing(
      splitList(value).map((name) => /^[\p{L}\d_$]+([.#][\p{L}\d_$]+)*$/u.exec(name)?.[0].replace('#', '.')),
    ),
  expected: () => t`method names such as checkout or OrderService.checkout, with commas between them`,
};
