// JDBC URLs, as people copy them from an application's settings and as Seata uses them for resource ids.
import { unescape } from 'node:querystring';
import { t } from '@vscode/l10n';
import { isZone } from '../text/time.ts';
import { allOrNothing, hostOf, showAddress, type Address, type ValueKind } from './values.ts';

export type Dialect = 'mysql' | 'postgresql';

export interface JdbcAddress {
  dialect: Dialect;
  /** The first is connected to. The others only help to recognise a resource id. */
  hosts: [Address, ...Address[]];
  database: string;
  schema: string | undefined;
  /** `preferred` is JDBC's default: encrypted where the server can, with no check of its certificate. */
  tls: 'off' | 'preferred' | 'required' | 'verified';
  username: string | undefined;
  password: string | undefined;
  /** The zone that MySQL's driver is told to read a TIMESTAMP in. */
  driverZone: string | undefined;
}

/** A database that TxLens has no driver for leaves the rest of its environment working. */
export type DatabaseAddress = JdbcAddress | { dialect: 'unsupported'; what: string };

const dialects = new Map<string, [Dialect, port: number]>([
  ['mysql', ['mysql', 3306]],
  ['mariadb', ['mysql', 3306]],
  ['postgresql', ['postgresql', 5432]],
  ['postgres', ['postgresql', 5432]],
]);

const tlsModes = new Map<string, JdbcAddress['tls']>([
  ['disable', 'off'],
  ['disabled', 'off'],
  ['allow', 'preferred'],
  ['prefer', 'preferred'],
  ['preferred', 'preferred'],
  ['require', 'required'],
  ['required', 'required'],
  ['trust', 'required'],
]);

function tlsOf(get: (name: string) => string | undefined): JdbcAddress['tls'] {
  const is = (name: string, value: string) => get(name)?.toLowerCase() === value;
  const mode = get('sslmode')?.toLowerCase();
  if (mode) return tlsModes.get(mode) ?? 'verified';
  if (is('ssl', 'true') || is('verifyservercertificate', 'true')) return 'verified';
  if (is('requiressl', 'true')) return 'required';
  return is('usessl', 'false') || is('ssl', 'false') ? 'off' : 'preferred';
}

/** Java writes an offset as GMT+8, and the plus of a URL arrives as a space. */
function zoneOf(name = ''): string | undefined {
  const [, sign, hours, minutes = '00'] = /^(?:GMT|UTC)?([+ -])(\d\d?)(?::?(\d\d))?$/.exec(name) ?? [];
  const zone = hours ? `${sign === '-' ? '-' : '+'}${hours.padStart(2, '0')}:${minutes}` : name;
  return isZone(zone) ? zone : undefined;
}

// A tracing driver such as p6spy puts its name first, and a mode such as loadbalance comes after the dialect.
const urlForm = /^(?:jdbc:)?(?:p6spy:|log4jdbc:)?(\w+)(?::\w+)?:\/\/(?:([^/?]*)@)?([^/?]+)\/([^/?]+)\/?(?:\?(.*))?$/i;

export function parseJdbc(url: string): DatabaseAddress | undefined {
  const [, scheme = '', login = '', authority = '', database = '', query] = urlForm.exec(url) ?? [];
  const [dialect, port] = dialects.get(scheme.toLowerCase()) ?? [];
  if (!dialect || !port) {
    const other = /^jdbc:(\w+):/i.exec(url)?.[1];
    return other && !dialects.has(other.toLowerCase()) ? { dialect: 'unsupported', what: other } : undefined;
  }
  // Seata writes the commas of a resource id as bars.
  const hosts = allOrNothing(authority.split(/[,，|]/).map((host) => hostOf(host, port)));
  if (!hosts) return undefined;
  // A URL that is copied from XML has &amp; between its parameters.
  const parameters = new Map(
    [...new URLSearchParams(query?.replaceAll('&amp;', '&'))].map(([name, value]) => [name.toLowerCase(), value]),
  );
  const get = (name: string) => parameters.get(name) || undefined;
  const { username, password } = URL.parse(`jdbc://${login}@host`) ?? {};
  return {
    dialect,
    hosts: hosts as JdbcAddress['hosts'],
    database: unescape(database),
    schema: get('currentschema')?.split(/[,!]/)[0],
    tls: tlsOf(get),
    username: get('user') ?? (unescape(username ?? '') || undefined),
    password: get('password') ?? (unescape(password ?? '') || undefined),
    driverZone: zoneOf(get('connectiontimezone') ?? get('servertimezone')),
  };
}

export const databaseAddress: ValueKind<DatabaseAddress> = {
  read: parseJdbc,
  expected: () => t`a JDBC URL that names its database, such as jdbc:mysql://127.0.0.1:3306/stock`,
};

export const showDatabase = ({ dialect, hosts, database }: JdbcAddress) =>
  `${dialect}://${showAddress(hosts[0])}/${database}`;

const hostKey = ({ host, port }: Address) => `${host.toLowerCase().replace(/^localhost$/, '127.0.0.1')}:${port}`;

/** Whether two URLs name one database, whatever their parameters and default ports. */
export function isSameDatabase(a: DatabaseAddress | undefined, b: DatabaseAddress | undefined): boolean {
  if (!a || !b || a.dialect === 'unsupported' || a.dialect !== b.dialect) return false;
  const hosts = new Set(a.hosts.map(hostKey));
  return (
    a.database === b.database &&
    (a.schema ?? 'public') === (b.schema ?? 'public') &&
    b.hosts.some((host) => hosts.has(hostKey(host)))
  );
}
