import { join } from 'node:path';
import { startMariaDb } from '../mariadb.ts';
import { buildCoordinator, createStore, databaseKeys, startCoordinator, type Coordinator } from './coordinator.ts';
import { buildShop, createShopDatabases, shopDatabases, startShop } from './shop.ts';

interface Options {
  shopName?: string | undefined;
  fullSpeed?: boolean | undefined;
  /** A running coordinator to use in place of the lab's own. */
  external?: Coordinator | undefined;
}

/** Starts MariaDB, a coordinator on it, and the shop. */
export async function startSeataLab(folder: string, owner: AsyncDisposableStack, options: Options = {}) {
  const { shopName: name = 'order-service', fullSpeed } = options;
  // One after another, as Maven runs would contend for the local repository.
  await buildCoordinator();
  await buildShop();
  const databasePort = await startMariaDb(folder, owner);
  createShopDatabases(databasePort);
  const store = createStore(databasePort, 'seata');
  const coordinator = options.external ?? (await startCoordinator(folder, owner, { store, fullSpeed })).address;
  const shop = await startShop(folder, owner, { rpc: coordinator.rpc, databasePort, name });

  const environment = {
    'seata.url': coordinator.url,
    'seata.username': coordinator.username,
    'seata.password': coordinator.password,
  };
  /** The further keys that a diagnosis can use. */
  const evidenceSources: Record<string, string> = {
    'seata.logs': join(folder, 'logs', '*.log'),
    [`application.${name}.logs`]: shop.log,
  };
  for (const database of shopDatabases) {
    Object.assign(evidenceSources, databaseKeys(`database.${database}`, { ...store, database }));
  }
  return { folder, databasePort, coordinator, store, shop, environment, evidenceSources };
}
