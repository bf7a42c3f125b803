import { buildDubbo, startProvider, startZooKeeper, type Application } from './dubbo/providers.ts';
import { startMariaDb } from './mariadb.ts';
import { progress, temporaryFolder } from './processes.ts';
import { buildCoordinator, createStore, externalCoordinator, startCoordinator } from './seata/coordinator.ts';
import { buildShop, createShopDatabases, startShop } from './seata/shop.ts';

interface Options {
  applications: Application[];
  shopName?: string;
  /** Gives the JVMs their optimizing compiler, for a benchmark. */
  fullSpeed?: boolean;
}

/** Starts MariaDB, a coordinator, the shop, ZooKeeper and providers on loopback. Disposing `owner` ends them all. */
export async function startLab(owner: AsyncDisposableStack, options: Options) {
  const folder = temporaryFolder(owner);
  // One after another, as Maven runs would contend for the local repository.
  await buildCoordinator();
  await buildShop();
  await buildDubbo('dubbo2');
  await buildDubbo('dubbo3');
  const databasePort = await startMariaDb(folder, owner);
  createShopDatabases(databasePort);
  const store = createStore(databasePort, 'seata');
  const { registry } = await startZooKeeper(folder, owner);

  const { fullSpeed } = options;
  const [coordinator] = await Promise.all([
    externalCoordinator() ?? startCoordinator(folder, owner, { store, fullSpeed }).then(({ address }) => address),
    ...options.applications.map((application) => startProvider(folder, owner, { application, registry, fullSpeed })),
  ]);
  const shop = await startShop(owner, { rpc: coordinator.rpc, databasePort, name: options.shopName });
  progress('ready');

  /** The keys of a TxLens environment that points at this lab. */
  const environment = {
    registry,
    'seata.url': coordinator.url,
    'seata.username': coordinator.username,
    'seata.password': coordinator.password,
  };
  return { folder, databasePort, coordinator, shop, environment };
}

export function toProperties(environments: Record<string, Record<string, unknown>>, active?: string): string {
  const lines = Object.entries(environments).flatMap(([name, keys]) =>
    Object.entries(keys).map(([key, value]) => `env.${name}.${key}=${String(value)}\n`),
  );
  return (active ? `active.env=${active}\n` : '') + lines.join('');
}
