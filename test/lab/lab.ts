import { buildDubbo, startProvider, startZooKeeper, type Application } from './dubbo/providers.ts';
import { progress, temporaryFolder } from './processes.ts';
import { externalCoordinator } from './seata/coordinator.ts';
import { startSeataLab } from './seata/lab.ts';

interface Options {
  applications: Application[];
  shopName?: string;
  /** Gives the JVMs their optimizing compiler, for a benchmark. */
  fullSpeed?: boolean;
}

/** Starts MariaDB, a coordinator, the shop, ZooKeeper and providers on loopback. Disposing `owner` ends them all. */
export async function startLab(owner: AsyncDisposableStack, options: Options) {
  const folder = temporaryFolder(owner);
  await buildDubbo('dubbo2');
  await buildDubbo('dubbo3');
  const { registry } = await startZooKeeper(folder, owner);
  const { fullSpeed } = options;
  const [seata] = await Promise.all([
    startSeataLab(folder, owner, { ...options, external: externalCoordinator() }),
    ...options.applications.map((application) => startProvider(folder, owner, { application, registry, fullSpeed })),
  ]);
  progress('ready');
  return { ...seata, environment: { registry, ...seata.environment } };
}

export function toProperties(environments: Record<string, Record<string, unknown>>, active?: string): string {
  const lines = Object.entries(environments).flatMap(([name, keys]) =>
    Object.entries(keys).map(([key, value]) => `env.${name}.${key}=${String(value)}\n`),
  );
  return (active ? `active.env=${active}\n` : '') + lines.join('');
}
