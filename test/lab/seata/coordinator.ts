import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { buildJava, openedPackages, quickStart } from '../java.ts';
import { sql } from '../mariadb.ts';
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
}

export function createStore(port: number, database: string): Store {
  const tables = readFileSync(join(import.meta.dirname, 'sql/store.sql'), 'utf8');
  sql(port, `CREATE DATABASE ${database}; USE ${database}; ${tables}`);
  return { port, database };
}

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
      'seata.store.db.db-type': 'mysql',
      'seata.store.db.driver-class-name': 'com.mysql.cj.jdbc.Driver',
      'seata.store.db.url': `jdbc:mysql://127.0.0.1:${store.port}/${store.database}`,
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
