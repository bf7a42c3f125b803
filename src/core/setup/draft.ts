// A connection that is not saved yet, and the keys that it becomes.
import { t } from '@vscode/l10n';
import type { Configuration } from '../config/configuration.ts';
import { accountAt, connectionOf, isAddressKey, type Account } from '../config/connections.ts';
import { asText, type Keys } from '../config/editor-settings.ts';
import { isSameDatabase, parseJdbc, type JdbcAddress } from '../config/jdbc.ts';
import { Problem } from '../problem.ts';

export type Kind = 'seata' | 'registry' | 'admin' | 'database' | 'store';

export interface Credentials {
  username?: string | undefined;
  password?: string | undefined;
}

export interface Draft extends Credentials {
  kind: Kind;
  /** It holds no login. */
  address: string;
  /** What to call a database, where the user has said. */
  name?: string | undefined;
  /** Further keys, as the schema spells them. */
  more?: Record<string, string | boolean> | undefined;
}

/** Keys for the settings, and apart from them the password of one account. */
export interface Entry {
  account: Account;
  keys: Keys;
  password: string | undefined;
}

const addressKeys: Record<Kind, string> = {
  seata: 'seata.url',
  registry: 'registry',
  admin: 'admin_url',
  database: 'database.NAME.url',
  store: 'seata.store.url',
};

export const nameForm = /^[\p{L}\d][\p{L}\d_-]*$/u;

/** From every source, with the highest priority winning. */
export const addressesOf = (configuration: Configuration, name: string): Keys =>
  Object.fromEntries(
    configuration
      .layersOf(name)
      .toReversed()
      .flatMap((layer) => [...layer].flatMap(([key, { value }]) => (value && isAddressKey(key) ? [[key, value]] : []))),
  );

export function kindAt(key: string): Kind {
  const kind = ({ 'seata.url': 'seata', registry: 'registry', admin_url: 'admin' } as const)[key];
  return kind ?? (key.startsWith('database.') ? 'database' : 'store');
}

export const kindName = (kind: Kind) =>
  ({
    seata: 'Seata',
    registry: t`Dubbo registry`,
    admin: 'dubbo-admin',
    database: t`Business database`,
    store: t`Seata's store`,
  })[kind];

/** A database goes by its own name, with a number if another one has that already. */
function databaseName(url: string, isTakenBy: (key: string) => string): string {
  const address = parseJdbc(url) as JdbcAddress;
  const name = address.database.replace(/[^\p{L}\d_-]/gu, '_');
  for (let count = 1; ; count++) {
    const numbered = count === 1 ? name : `${name}-${count}`;
    const other = isTakenBy(`database.${numbered}.url`);
    if (!other || isSameDatabase(address, parseJdbc(other))) return numbered;
  }
}

/** `present` is what the environment has already. */
export function toEntry({ kind, address, username, password, more, name: chosen }: Draft, present: Keys = {}): Entry {
  const name = kind === 'database' ? (chosen ?? databaseName(address, (key) => asText(present[key]))) : '';
  const account = accountAt(addressKeys[kind].replace('NAME', name));
  const further = Object.entries(more ?? {}).map(([key, value]) => [key.replace('NAME', name), value] as const);
  const keys = {
    [account.address]: address,
    ...(username && { [account.username]: username }),
    ...Object.fromEntries(further),
  };
  refuseVariables(...Object.values(keys));
  return { account, keys, password: password || undefined };
}

/** In the settings, ${NAME} reads an environment variable. Text from a workspace or a clipboard must never get to do that. */
export function refuseVariables(...values: unknown[]): void {
  const [found] = /\$\{[^}]*\}?/.exec(values.join(' ')) ?? [];
  if (found) throw new Problem('usage', t`${found} is a placeholder.`, t`Write its value instead.`);
}

/** All that was said of the old server goes with it, as a login or a permission was given for that one alone. */
export function withEntry(present: Keys, { account, keys }: Entry): Keys {
  const others = Object.entries(present).filter(([key]) => connectionOf(key) !== connectionOf(account.address));
  return { ...Object.fromEntries(others), ...keys };
}

const hostsOf = ({ address }: Draft) =>
  address
    .split('?')[0]!
    .toLowerCase()
    .split(',')
    .map((part) => /^(?:.*?\/\/)?(\[.*\]|[^:/]*)/.exec(part)![1]);

/** A corrected port or path keeps the login. Another host gets none, as it was not typed for that one. */
export function withLoginOf(before: Draft, draft: Draft): Draft {
  const { username, password } = before;
  const isSamePlace = hostsOf(draft).every((host) => hostsOf(before).includes(host));
  return isSamePlace && !draft.username ? { ...draft, username, password } : draft;
}
