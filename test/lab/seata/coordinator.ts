import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildJava, openedPackages, quickStart } from '../java.ts';
import { sql } from '../mariadb.ts';
import { psql } from '../postgresql.ts';
import { freePort, progress, Server } from '../processes.ts';
import { program } from '../programs.ts';

export interface Coordinator {
  url: string;
  /** The host and port that applications connect to. */
  rpc: string;
  username: string;
  password: string;
}

/** A database for the db store. Coordinators that are given the same one share their transactions. */
export interface Store {
  port: number;
  database: string;
  dialect: 'mysql' | 'postgresql';
}

export function createStore(port: number, database: string, dialect: Store['dialect'] = 'mysql'): Store {
  const tables = readFileSync(join(import.meta.dirname, 'sql/store.sql'), 'utf8');
  if (dialect === 'mysql') {
    sql(port, `CREATE DATABASE ${database}; USE ${database}; ${tables}`);
  } else {
    const translated = tables.replaceAll('TINYINT', 'SMALLINT').replaceAll('DATETIME', 'TIMESTAMP');
    psql(port, 'postgres', `CREATE DATABASE ${database};\n\\connect ${database}\n${translated}`);
  }
  return { port, database, dialect };
}

const jdbcUrl = ({ dialect, port, database }: Store) => `jdbc:${dialect}://127.0.0.1:${port}/${database}`;

/** The keys that give TxLens a database, such as those under seata.store. */
export const databaseKeys = (prefix: string, database: Store) => ({
  [`${prefix}.url`]: jdbcUrl(database),
  [`${prefix}.username`]: 'lab',
  [`${prefix}.password`]: 'lab',
});

export const buildCoordinator = () => buildJava(join(import.meta.dirname, 'coordinator'));

interface Options {
  /** Without one, the coordinator uses the file store. */
  store?: Store;
  properties?: Record<string, string | number>;
  fullSpeed?: boolean;
}

export async function startCoordinator(folder: string, owner: AsyncDisposableStack, options: Options = {}) {
  const { store } = options;
  const classPath = await buildCoordinator();
  const [httpPort, rpcPort] = [await freePort(), await freePort()];
  progress(`starting a Seata coordinator with the ${store ? 'db' : 'file'} store`);
  const properties = {
    'server.address': '127.0.0.1',
    'server.port': httpPort,
    'logging.file.path': join(folder, 'logs'),
    'seata.store.mode': store ? 'db' : 'file',
    'seata.store.file.dir': join(folder, `sessions-${rpcPort}`),
    ...(store && {
      'seata.store.db.datasource': 'druid',
      'seata.store.db.db-type': store.dialect,
      'seata.store.db.driver-class-name':
        store.dialect === 'mysql' ? 'com.mysql.cj.jdbc.Driver' : 'org.postgresql.Driver',
      'seata.store.db.url': jdbcUrl(store),
      'seata.store.db.user': 'lab',
      'seata.store.db.password': 'lab',
      'seata.store.db.min-conn': 1,
    }),
    ...options.properties,
  };
  const flags = Object.entries(properties).map(([key, value]) => `-D${key}=${value}`);
  // Seata refuses to advertise 127.0.0.1, so an xid names 127.0.0.2. The node number keeps ids apart.
  const identity = ['-h', '127.0.0.2', '-p', String(rpcPort), '-n', String(512 + (rpcPort % 512))];
  const tuning = options.fullSpeed ? [] : quickStart;
  const args = [...tuning, ...openedPackages, ...flags, '-cp', classPath, 'Coordinator', ...identity];
  const server = owner.use(new Server('The coordinator', program('java'), args, { cwd: folder }));
  await server.printed(/seata server started in/);
  const address: Coordinator = {
    url: `http://127.0.0.1:${httpPort}`,
    rpc: `127.0.0.1:${rpcPort}`,
    username: 'seata',
    password: 'seata',
  };
  return { address, server };
}

/** The coordinator that TXLENS_LAB_SEATA_URL and its fellow variables name, in place of the lab's own. */
export function externalCoordinator(): Coordinator | undefined {
  const { TXLENS_LAB_SEATA_URL: url, TXLENS_LAB_SEATA_RPC: rpc } = process.env;
  if (!url) return undefined;
  if (!rpc) throw new Error('Also set TXLENS_LAB_SEATA_RPC to the host:port that applications connect to.');
  const { TXLENS_LAB_SEATA_USERNAME: username = 'seata', TXLENS_LAB_SEATA_PASSWORD: password = 'seata' } = process.env;
  return { url, rpc, username, password };
}
