import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { startZooKeeper } from '../test/lab/dubbo/providers.ts';
import { zooKeeperClient } from '../test/support/zookeeper.ts';
import { inARow, inTurns, tenfold, timed, type Figure, type Reading } from './measure.ts';
import type { Setting } from './setting.ts';

const verbs = ['get', 'query', 'list', 'create', 'update', 'cancel', 'count', 'find', 'save', 'remove'];

/** Two providers for each service, with ten methods. */
export async function fillRegistry(owner: AsyncDisposableStack, registry: string, count: number): Promise<void> {
  const zookeeper = zooKeeperClient(owner, registry);
  await zookeeper.write('/dubbo');
  for (let start = 0; start < count; start += 500) {
    const batch = Array.from({ length: 500 }, async (_, offset) => {
      const n = start + offset;
      const name = `com.example.team${n % 50}.Thing${n}Service`;
      const methods = verbs.map((verb) => `${verb}Item${n}`).join(',');
      const query = `application=app-${n % 200}&dubbo=2.0.2&interface=${name}&methods=${methods}&release=2.7.23&side=provider&version=1.0.0`;
      const urls = [20_881, 20_882].map((port) => encodeURIComponent(`dubbo://127.0.0.1:${port}/${name}?${query}`));
      const providers = `/dubbo/${name}/providers`;
      await Promise.all(
        [`/dubbo/${name}`, providers, ...urls.map((url) => `${providers}/${url}`)].map(zookeeper.create),
      );
    });
    await Promise.all(batch);
  }
}

/** A new session that asks for every service's providers at once, and parses none. */
async function walk(registry: string): Promise<void> {
  await using owner = new AsyncDisposableStack();
  const zookeeper = zooKeeperClient(owner, registry);
  await Promise.all((await zookeeper.children('/dubbo')).map((name) => zookeeper.children(`/dubbo/${name}/providers`)));
}

export async function* search({ folder, agent }: Setting): AsyncGenerator<Figure> {
  const pages: Reading[] = [];
  for (const count of [500, 5000]) {
    await using owner = new AsyncDisposableStack();
    const { registry } = await startZooKeeper(folder, owner);
    await fillRegistry(owner, registry, count);
    await walk(registry);
    const { ask } = await agent({ registry });
    let asked = 0;
    const find = () => ask('dubbo_list_services', { keyword: `cancelItem${asked++}` });
    const first = await timed(find);
    const times = await inTurns(15, 5, find, () => walk(registry));
    const walked = { baseline: times.baseline, beside: 'a fresh walk of ZooKeeper', unit: 'ms' } as const;
    yield { measure: `First search of ${count} services`, ours: [first], ...walked };
    yield { measure: 'The same, warm', ours: times.ours, ...walked, target: count === 5000 ? 0.2 : undefined };
    const fullPage = () => ask('dubbo_list_services', { keyword: 'cancelItem1' });
    pages.push({ times: await inARow(30, 30, fullPage), tokens: countTokens(await fullPage()) });
  }
  yield* tenfold('A full page of matches among 5000 services', 'among 500', pages[0], pages[1]);
}
