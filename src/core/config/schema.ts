import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { databaseAddress } from './jdbc.ts';
import { proxyAddress, wholePath } from './network.ts';
import { addressMap, metadataAddress, registryAddress } from './registry-address.ts';
import type { Setting } from './source.ts';
import {
  flag,
  adminAddress,
  fieldNames,
  hostPatterns,
  httpAddresses,
  list,
  methodNames,
  milliseconds,
  oneOf,
  pattern,
  text,
  zone,
  type ValueKind,
} from './values.ts';
import { expandVariables } from './variables.ts';

/** Every key under `env.NAME.`. A test holds the editor's settings schema to this table, and writes docs/settings.md from that. */
export const environmentKeys = {
  'seata.url': httpAddresses,
  'seata.username': text,
  'seata.password': text,
  'seata.store.url': databaseAddress,
  'seata.store.username': text,
  'seata.store.password': text,
  'seata.store.global_table': text,
  'seata.store.branch_table': text,
  'seata.store.lock_table': text,
  'seata.store.repair': flag,
  'seata.store.repair_username': text,
  'seata.store.repair_password': text,
  'seata.logs': list,
  'seata.logs_command': text,
  'database.NAME.url': databaseAddress,
  'database.NAME.username': text,
  'database.NAME.password': text,
  'database.NAME.resource_id': list,
  'database.NAME.undo_table': text,
  'database.NAME.timezone': zone,
  'database.NAME.sql': flag,
  'application.NAME.logs': list,
  'application.NAME.logs_command': text,
  registry: registryAddress,
  registry_username: text,
  registry_password: text,
  metadata_report: metadataAddress,
  address_map: addressMap,
  version: text,
  group: text,
  'attachment.NAME': text,
  type: oneOf('zookeeper', 'nacos', 'dubbo-admin'),
  admin_url: adminAddress,
  admin_api_prefix: text,
  admin_username: text,
  admin_password: text,
  admin_cookie: text,
  read_methods: methodNames,
  write_methods: methodNames,
  timeout: milliseconds,
  readonly: flag,
  data_masking: flag,
  mask_fields: fieldNames,
  timezone: zone,
  proxy: proxyAddress,
  no_proxy: hostPatterns,
  ca_file: wholePath,
};

export const globalKeys = { 'active.env': text, 'security.readonly.regex': pattern };

export type EnvironmentKey = keyof typeof environmentKeys;

const tableKeys = Object.keys(environmentKeys);
const keyForm = new RegExp(`^(${tableKeys.join('|').replaceAll('.', '\\.').replaceAll('NAME', '[^.]+')})$`);

/** A cluster's store has the keys of `seata.store`, logs can have several named commands, and an attachment any name. */
export const isKnownKey = (key: string) =>
  /^attachment\../.test(key) ||
  keyForm.test(key.replace(/^seata\.cluster\.[^.]+(?=\.store\.)/, 'seata').replace(/(?<=logs_command)\.[^.]+$/, ''));

/** The keys to suggest for a misspelt one: those of its own family, with its own name in them. */
export function keysLike(wrong: string): string[] {
  const [prefix, family] = /^(database|application)\.[^.]+|^seata\.cluster\.[^.]+/.exec(wrong) ?? [];
  if (!prefix) return tableKeys;
  const generic = family ? `${family}.NAME` : 'seata';
  const start = family ? generic : 'seata.store';
  return tableKeys.filter((key) => key.startsWith(start)).map((key) => prefix + key.slice(generic.length));
}

/** The value is never quoted in an error: it may hold a password. */
export function readSetting<T>(key: string, setting: Setting, kind: ValueKind<T>): T {
  if (setting.problem) throw setting.problem;
  const value = kind.read(expandVariables(setting));
  if (value !== undefined) return value;
  throw new Problem('config', t`${key} at ${setting.where} is not valid.`, t`Set it to ${kind.expected()}.`);
}
