import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { buildJava, openedPackages, quickStart } from '../java.ts';
import { freePort, progress, Server } from '../processes.ts';
import { program } from '../programs.ts';

const generations = {
  dubbo26: { release: '2.6', sources: ['src/lab/{Model,Show,Store,TypeService,Types}.java', 'dubbo26/**/*.java'] },
  dubbo2: { release: '2.7', sources: ['src/**/*.java'] },
  dubbo3: { release: '3.3', sources: ['src/**/*.java', 'dubbo3/**/*.java'] },
};
type Generation = keyof typeof generations;

/** Each main class says what its applications export, and how they register. */
const applications = {
  'shop-legacy': ['dubbo2', 'Provider'],
  archive: ['dubbo2', 'Provider'],
  shop: ['dubbo3', 'Provider'],
  stock: ['dubbo3', 'Provider'],
  coupon: ['dubbo2', 'Provider'],
  feed: ['dubbo3', 'FeedProvider'],
  ledger: ['dubbo26', 'LedgerProvider'],
} as const;
export type Application = keyof typeof applications;

/** Those that the tests share. A test starts any other for itself. */
export const sharedApplications: Application[] = ['shop-legacy', 'archive', 'shop', 'stock'];

export const buildDubbo = (generation: Generation) =>
  buildJava(import.meta.dirname, generation, generations[generation].sources);

async function javaArguments(folder: string, generation: Generation): Promise<string[]> {
  return [
    ...openedPackages,
    '-Duser.timezone=Asia/Shanghai',
    // Dubbo keeps caches in the home folder.
    `-Duser.home=${folder}`,
    '-Dorg.slf4j.simpleLogger.defaultLogLevel=warn',
    '-Dorg.slf4j.simpleLogger.log.org.apache.zookeeper.server.ContainerManager=info',
    '-cp',
    join(import.meta.dirname, 'resources') + delimiter + (await buildDubbo(generation)),
  ];
}

export async function startZooKeeper(folder: string, owner: AsyncDisposableStack, port?: number, changes = {}) {
  port ??= await freePort();
  progress('starting ZooKeeper');
  const data = join(folder, `zookeeper-${port}`);
  const settings = { dataDir: data, clientPort: port, clientPortAddress: '127.0.0.1', tickTime: 500, forceSync: 'no' };
  const more = { maxSessionTimeout: 30_000, maxClientCnxns: 0, 'admin.enableServer': false };
  const file = join(data, 'zoo.cfg');
  mkdirSync(data, { recursive: true });
  writeFileSync(
    file,
    Object.entries({ ...settings, ...more, ...changes })
      .map(([key, value]) => `${key}=${value}\n`)
      .join(''),
  );
  const main = 'org.apache.zookeeper.server.ZooKeeperServerMain';
  const args = [...quickStart, ...(await javaArguments(folder, 'dubbo2')), main, file];
  const server = owner.use(new Server('ZooKeeper', program('java'), args));
  // The container manager starts last, once sessions are accepted.
  await server.printed(/ContainerManager/);
  return { port, registry: `zookeeper://127.0.0.1:${port}`, server };
}

export async function startProvider(
  folder: string,
  owner: AsyncDisposableStack,
  options: { application: Application; registry: string; fullSpeed?: boolean },
) {
  const { application, registry } = options;
  const [generation, main] = applications[application];
  progress(`starting the Dubbo ${generations[generation].release} provider ${application}`);
  const ports = [String(await freePort()), String(await freePort())];
  const flags = [...(options.fullSpeed ? [] : quickStart), ...(await javaArguments(folder, generation))];
  const server = new Server(application, program('java'), [...flags, `lab.${main}`, application, registry, ...ports]);
  await owner.use(server).printed(/^READY/m);
  return server;
}

/** The command line of the Java consumer that the benchmark compares with. It has the JVM's default settings. */
export async function javaConsumerArguments(folder: string, registry: string): Promise<string[]> {
  return [...(await javaArguments(folder, 'dubbo2')), 'lab.JavaConsumer', registry];
}
