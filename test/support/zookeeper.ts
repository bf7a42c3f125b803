import { promisify } from 'node:util';
import zookeeper from 'node-zookeeper-client';

/** Writes to the lab's ZooKeeper as a provider or an operator would. */
export function zooKeeperClient(owner: AsyncDisposableStack, registry: string) {
  const client = zookeeper.createClient(new URL(registry).host);
  client.connect();
  owner.defer(() => client.close());
  const run = (
    method: 'mkdirp' | 'create' | 'setData' | 'remove' | 'getChildren',
    ...args: unknown[]
  ): Promise<unknown> => promisify(client[method] as (...all: unknown[]) => void).call(client, ...args);
  return {
    children: (path: string) => run('getChildren', path) as Promise<string[]>,
    create: (path: string) => run('create', path),
    async write(path: string, text = '') {
      await run('mkdirp', path);
      await run('setData', path, Buffer.from(text));
    },
    remove: (path: string) =>
      run('remove', path).then(
        () => {},
        () => {},
      ),
  };
}
