// Where an environment's databases and logs are.
import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import type { DatabaseAddress } from './jdbc.ts';
import { keysSet, layerWith, read, readAll, type Layers } from './layers.ts';

export interface DatabaseLogin {
  /** What its keys start with, such as database.stock. */
  key: string;
  address: DatabaseAddress;
  username: string | undefined;
  password: string | undefined;
  caFile?: string | undefined;
}

export interface StoreSettings extends DatabaseLogin {
  /** Undefined for the store of an environment's only cluster. */
  cluster: string | undefined;
  tables: { global: string; branch: string; lock: string };
  /** Undefined unless the user allows repairs through it. */
  repairLogin: DatabaseLogin | undefined;
}

export interface BusinessDatabase extends DatabaseLogin {
  name: string;
  resourceIds: string[];
  undoTable: string;
  timezone: string | undefined;
  allowsSql: boolean;
}

export interface LogSource {
  key: string;
  /** Undefined for the coordinators' logs. */
  application: string | undefined;
  from: { paths: string[] } | { command: string };
}

/** The distinct first groups of the keys that match. */
const namesIn = (layers: Layers, form: RegExp) => [
  ...new Set(keysSet(layers).flatMap((key) => form.exec(key)?.[1] ?? [])),
];

const loginKeys = ['username', 'password', 'repair_username', 'repair_password'];

/** Off unless some source turns it on and none turns it off. */
const isOn = (flags: boolean[]) => flags.length > 0 && !flags.includes(false);

function readLogin(layers: Layers, key: string, account = ''): DatabaseLogin {
  const layer = layerWith(
    layers,
    [`${key}.url`],
    loginKeys.map((name) => `${key}.${name}`),
  );
  const address = read(layer, 'database.NAME.url', `${key}.url`);
  if (!address) throw new Problem('config', t`${key} has no url.`, t`Set ${`${key}.url`}, or remove its other keys.`);
  const inUrl = address.dialect === 'unsupported' ? undefined : address;
  return {
    key,
    address,
    caFile: read(layers, 'ca_file'),
    username: read(layer, 'database.NAME.username', `${key}.${account}username`) ?? inUrl?.username,
    password: read(layer, 'database.NAME.password', `${key}.${account}password`) ?? inUrl?.password,
  };
}

export function readStores(layers: Layers): StoreSettings[] {
  return namesIn(layers, /^(seata(?:\.cluster\.[^.]+)?\.store)\./).map((key) => {
    const table = (name: 'global_table' | 'branch_table' | 'lock_table') =>
      read(layers, `seata.store.${name}`, `${key}.${name}`) ?? name;
    const account = keysSet(layers).includes(`${key}.repair_username`) ? 'repair_' : '';
    return {
      ...readLogin(layers, key),
      repairLogin: isOn(readAll(layers, 'seata.store.repair', `${key}.repair`))
        ? readLogin(layers, key, account)
        : undefined,
      cluster: key.split('.')[2],
      tables: { global: table('global_table'), branch: table('branch_table'), lock: table('lock_table') },
    };
  });
}

export function readDatabases(layers: Layers): BusinessDatabase[] {
  return namesIn(layers, /^database\.([^.]+)\./).map((name) => {
    const key = `database.${name}`;
    return {
      ...readLogin(layers, key),
      name,
      resourceIds: read(layers, 'database.NAME.resource_id', `${key}.resource_id`) ?? [],
      undoTable: read(layers, 'database.NAME.undo_table', `${key}.undo_table`) ?? 'undo_log',
      timezone: read(layers, 'database.NAME.timezone', `${key}.timezone`) ?? read(layers, 'timezone'),
      allowsSql: isOn(readAll(layers, 'database.NAME.sql', `${key}.sql`)),
    };
  });
}

export const logKey = /^(?:seata|application\.([^.]+))\.logs(_command(?:\.[^.]+)?)?$/;

export function readLogSources(layers: Layers): LogSource[] {
  return keysSet(layers).flatMap((key) => {
    const [isLog, application, isCommand] = logKey.exec(key) ?? [];
    if (!isLog) return [];
    const from = isCommand
      ? { command: read(layers, 'seata.logs_command', key)! }
      : { paths: read(layers, 'seata.logs', key)! };
    return { key, application, from };
  });
}
