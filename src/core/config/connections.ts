// Which keys of an environment describe one connection: an address, its login and what else is true of that server.

/** The key of the address that this key goes with. A registry and a dubbo-admin count as one, as either replaces the other. */
export function connectionOf(key: string): string | undefined {
  if (/^(registry|admin_|type$|metadata_report$)/.test(key)) return 'registry';
  const [, prefix] =
    /^(seata(?=\.(?:url|username|password)$)|seata\.(?:cluster\.[^.]+\.)?store|database\.[^.]+)\./.exec(key) ?? [];
  return prefix && `${prefix}.url`;
}

export const isAddressKey = (key: string) => key === 'admin_url' || connectionOf(key) === key;

/** The keys of one account. */
export interface Account {
  address: string;
  username: string;
  password: string;
}

export function accountAt(address: string, role: '' | 'repair_' = ''): Account {
  const prefix = (address === 'registry' ? 'registry_' : address.replace(/url$/, '')) + role;
  return { address, username: `${prefix}username`, password: `${prefix}password` };
}

/** Each address has an account, and a store may have a second for repairs. */
export const accountsIn = (keys: string[]) =>
  keys.filter(isAddressKey).flatMap((address) => {
    const forRepairs = accountAt(address, 'repair_');
    return keys.includes(forRepairs.username) ? [accountAt(address), forRepairs] : [accountAt(address)];
  });
