// TxLens beside Dubbo-MCP itself. Both get the same arguments.
import { mkdirSync, writeFileSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { countTokens } from 'gpt-tokenizer/encoding/cl100k_base';
import { buildDubbo, startZooKeeper } from '../test/lab/dubbo/providers.ts';
import { openedPackages } from '../test/lab/java.ts';
import { program } from '../test/lab/programs.ts';
import { launch } from '../test/support/mcp.ts';
import { tokensOfList } from '../test/support/tokens.ts';
import { inTurns, type Figure } from './measure.ts';
import { fillRegistry } from './search.ts';
import type { Setting } from './setting.ts';
import { calls, compare, listsTools, txlensMcp } from './starting.ts';

const jar = process.env.TXLENS_BENCH_DUBBO_MCP;
const peer = { beside: 'Dubbo-MCP', target: 0.5 };
const orders = { interfaceName: 'lab.OrderService', version: '2.0.0' };
const oneOrder = { ...orders, method: 'getOrder', args: [7] };

async function peerCommand(folder: string, registry: string) {
  const home = join(folder, crypto.randomUUID());
  mkdirSync(join(home, '.dubbo-mcp'), { recursive: true });
  // Its built-in uat and prod name other hosts, so all three are pointed at the lab.
  const settings = ['test', 'uat', 'prod'].map(
    (env) => `env.${env}.type=zookeeper\nenv.${env}.registry=${registry}\nenv.${env}.data_masking=true\n`,
  );
  writeFileSync(join(home, '.dubbo-mcp', 'config.properties'), `active.env=test\n${settings.join('')}`);
  const [labClasses] = (await buildDubbo('dubbo2')).split(delimiter);
  const args = [...openedPackages, `-Duser.home=${home}`, '-cp', jar + delimiter + labClasses, 'lab.OnLoopback', jar!];
  return { command: program('java'), args };
}

async function askingBoth(owner: AsyncDisposableStack, { folder, agent }: Setting, registry: string) {
  const ours = await agent({ registry });
  const theirs = await launch(owner, { ...(await peerCommand(folder, registry)), stderr: 'ignore' });
  const [own, other] = await Promise.all([ours.client.listTools(), theirs.client.listTools()]);
  const listTokens = { ours: [tokensOfList(own.tools)], baseline: [tokensOfList(other.tools)] };
  const both = (tool: string, input: Record<string, unknown>, expects: string) => {
    function checked(text: string): string {
      if (!text.includes(expects)) throw new Error(`${tool} answered: ${text}`);
      return text;
    }
    return [
      async () => checked(await ours.ask(tool, input)),
      async () => checked((await theirs.call(tool, input)).text),
    ] as const;
  };
  return { both, listTokens };
}

export async function* dubboMcp(setting: Setting): AsyncGenerator<Figure> {
  if (!jar) return;
  const { folder, config, environment } = setting;
  const [txlens, java] = [txlensMcp(config), await peerCommand(folder, environment.registry)];
  for (const [measure, talk] of [
    ['Start to `tools/list`', listsTools],
    ['Start to first Dubbo reply', calls('dubbo_invoke', oneOrder, 'SKU-1005')],
  ] as const) {
    const { time, memory } = await compare(7, { ...txlens, ...talk }, { ...java, ...talk });
    yield { measure, ...time, ...peer };
    yield { measure: 'Memory then', ...memory, ...peer };
  }

  await using owner = new AsyncDisposableStack();
  const { both, listTokens } = await askingBoth(owner, setting, environment.registry);
  yield { measure: 'The tool list, with Dubbo alone', ...listTokens, unit: 'tokens', ...peer, target: 1 };
  const small = both('dubbo_invoke', oneOrder, 'SKU-1005');
  yield { measure: 'Warm Dubbo call', ...(await inTurns(1000, 5000, ...small)), unit: 'ms', ...peer };
  const large = both('dubbo_invoke', { ...orders, method: 'listOrders', args: [1100] }, 'PAID');
  yield { measure: 'The same, 1 MB reply', ...(await inTurns(50, 50, ...large)), unit: 'ms', ...peer };

  const { registry } = await startZooKeeper(folder, owner);
  await fillRegistry(owner, registry, 5000);
  const amongMany = (await askingBoth(owner, setting, registry)).both;
  const search = amongMany('dubbo_list_services', { keyword: 'Thing42' }, 'Thing42');
  yield { measure: 'Warm search of 5000 services by name', ...(await inTurns(30, 30, ...search)), unit: 'ms', ...peer };

  for (const [measure, [ours, theirs]] of [
    ['A search that finds 11 services', amongMany('dubbo_list_services', { keyword: 'Thing421' }, 'Thing4219')],
    ["A service's detail", both('dubbo_get_service_detail', orders, 'queryOrders')],
    ['One order', small],
  ] as const) {
    const tokens = { ours: [countTokens(await ours())], baseline: [countTokens(await theirs())] };
    yield { measure, ...tokens, unit: 'tokens', ...peer };
  }
}
