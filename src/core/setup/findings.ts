// The servers that an application's or a tool's configuration names.
import { accountAt, isAddressKey } from '../config/connections.ts';
import { orUndefined } from '../problem.ts';
import { consolesOf, readAddress } from './address.ts';
import { kindAt, type Credentials, type Draft } from './draft.ts';
import { isKnown, propertyPairs, relaxed, type Application } from './spring.ts';

export interface Finding extends Credentials, Pick<Draft, 'kind' | 'more'> {
  /** As the file has it. Where there are several, one of them is expected to answer. */
  addresses: string[];
  file: string;
}

const parent = (key: string) => key.slice(0, key.lastIndexOf('.'));

const withoutUnknown = (more: Record<string, string | undefined>) =>
  Object.fromEntries(Object.entries(more).filter((entry): entry is [string, string] => Boolean(entry[1])));

const loginAt = (application: Application, prefix: string): Credentials => ({
  username: application.known(`${prefix}.username`) ?? application.known(`${prefix}.user`),
  password: application.known(`${prefix}.password`),
});

/** Dubbo takes a registry's protocol, port, group and parameters from keys beside its address too. */
function registryUrls(application: Application, prefix: string): string[] {
  const beside = (name: string) => application.text(`${prefix}.${name}`);
  const parameters = {
    group: beside('group') || beside('parameters.group'),
    namespace: beside('parameters.namespace'),
  };
  return beside('address')
    .split(/\s*(?:\||;(?=\s*\w+:\/\/))\s*/)
    .filter((address) => address && !/^n\/a$/i.test(address))
    .map((address) => {
      let url = beside('port') && /^(\w+:\/\/)?[\w.-]+$/.test(address) ? `${address}:${beside('port')}` : address;
      if (beside('protocol') && !url.includes('://')) url = `${beside('protocol')}://${url}`;
      for (const [name, value] of Object.entries(parameters)) {
        if (value && !new RegExp(`[?&]${name}=`).test(url)) url += `${url.includes('?') ? '&' : '?'}${name}=${value}`;
      }
      return url;
    });
}

function registries(application: Application): Finding[] {
  const [metadata] = registryUrls(application, 'dubbo.metadatareport');
  const metadata_report = metadata && orUndefined(() => readAddress(metadata, 'registry')[0]!.address);
  return application.keys(/^(spring\.)?dubbo\.(registry|registries\.[^.]+)\.address$/).flatMap((key) =>
    registryUrls(application, parent(key)).map((url) => ({
      kind: 'registry',
      addresses: [url],
      file: application.fileOf(key),
      ...loginAt(application, parent(key)),
      more: withoutUnknown({ metadata_report }),
    })),
  );
}

function coordinators(application: Application): Finding[] {
  const found = (key: string, addresses: string[], login?: Credentials): Finding => ({
    kind: 'seata',
    addresses,
    file: application.fileOf(key),
    ...login,
  });
  const type = application.known('seata.registry.type')?.toLowerCase() ?? 'file';
  if (/^(seata|namingserver|raft)$/.test(type)) {
    const keys = application.keys(new RegExp(`^seata\\.registry\\.${type}\\.serveraddr$`));
    return keys.map((key) => found(key, [application.text(key)], loginAt(application, parent(key))));
  }
  const [ofServer] = application.keys(/^(console\.user\.username|seata\.store\.mode)$/);
  if (ofServer) {
    const address = `127.0.0.1:${application.known('server.port') ?? 7091}`;
    return [found(ofServer, [address], loginAt(application, 'console.user'))];
  }
  // Only the file registry reads the list. From 2.5 on, the port in it serves HTTP too.
  return (type === 'file' ? application.keys(/^seata\.service\.grouplist(\.|$)/) : []).map((key) => {
    const list = application.text(key).replaceAll(';', ',');
    return found(key, [consolesOf(list), list]);
  });
}

function stores(application: Application): Finding[] {
  const modes = application.keys(/^seata\.store\.(session\.)?mode$/).map((key) => application.text(key).toLowerCase());
  const tables = ['global', 'branch', 'lock'].map((name) => {
    const table = application.known(`seata.store.db.${name}table`);
    return [`seata.store.${name}_table`, table === `${name}_table` ? undefined : table] as const;
  });
  return (modes.includes('db') ? application.keys(/^seata\.store\.db\.url$/) : []).map((key) => ({
    kind: 'store',
    addresses: [application.text(key)],
    file: application.fileOf(key),
    ...loginAt(application, parent(key)),
    more: withoutUnknown(Object.fromEntries(tables)),
  }));
}

function databases(application: Application): Finding[] {
  const undoTable = application.known('seata.client.undo.logtable');
  return application
    .keys(/^spring\.(shardingsphere\.)?datasource\.(.+\.)?(jdbc)?url$/)
    .filter((key) => !/^jdbc:(h2|hsqldb|derby|sqlite|tc):/i.test(application.text(key)))
    .map((key) => {
      // A pool's own keys may have the URL alone.
      const login = loginAt(application, parent(key));
      return {
        kind: 'database',
        addresses: [application.text(key)],
        file: application.fileOf(key),
        ...(login.username || !/\.(hikari|druid)$/.test(parent(key))
          ? login
          : loginAt(application, 'spring.datasource')),
        more: withoutUnknown({ 'database.NAME.undo_table': undoTable === 'undo_log' ? undefined : undoTable }),
      };
    });
}

export const findInApplication = (application: Application) =>
  [coordinators, registries, stores, databases].flatMap((find) => find(application));

/** From a config.properties of Dubbo-MCP's or ours, by environment. Of its guards, only readonly=true is taken. */
export function findInToolConfiguration(file: string, text: string): Map<string, Finding[]> {
  const pairs = new Map(propertyPairs(text));
  const found = new Map<string, Finding[]>();
  for (const [fullKey, address] of pairs) {
    const [, name = '', key = ''] = /^env\.([^.]+)\.(.+)$/.exec(fullKey) ?? [];
    const beside = (other: string) => [pairs.get(`env.${name}.${other}`)].find((value) => value && isKnown(value));
    const usesAdmin = relaxed(beside('type') ?? '') === 'dubboadmin' || !pairs.get(`env.${name}.registry`);
    if (!address || !isAddressKey(key) || key === (usesAdmin ? 'registry' : 'admin_url')) continue;
    const { username, password } = accountAt(key);
    const more = {
      ...(key === 'admin_url' && withoutUnknown({ admin_api_prefix: beside('admin_api_prefix') })),
      ...(beside('readonly')?.toLowerCase() === 'true' && { readonly: true }),
    };
    const login = { username: beside(username), password: beside(password) };
    found.set(name, [...(found.get(name) ?? []), { kind: kindAt(key), addresses: [address], file, ...login, more }]);
  }
  return found;
}
