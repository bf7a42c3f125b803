import { execFileSync } from 'node:child_process';
import { registry as registryValue } from '../src/core/config/values.ts';
import { bind } from '../src/core/dubbo/java/overloads.ts';
import { openRegistry } from '../src/core/dubbo/registry/registry.ts';
import { callable } from '../src/core/dubbo/selection.ts';
import { parseKey } from '../src/core/dubbo/service-key.ts';
import { Connection } from '../src/core/dubbo/transport/connection.ts';
import { encodeCall } from '../src/core/dubbo/transport/generic-call.ts';
import { javaConsumerArguments } from '../test/lab/dubbo/providers.ts';
import { program } from '../test/lab/programs.ts';
import { inTurns, type Figure } from './measure.ts';
import { service, smallCall, type Setting } from './setting.ts';

const TIMEOUT = 20_000;

/** Sends the bytes that TxLens would send, and waits for the reply's frame without decoding it. */
async function directSender(address: string) {
  const key = parseKey(service);
  const registry = openRegistry(registryValue.read(address)!, TIMEOUT);
  const [provider] = callable(key, (await registry.providers(key.service)).providers);
  const definition = await registry.definition(key.service, provider);
  const { signal } = new AbortController();
  return ({ method, args }: typeof smallCall) => {
    const body = encodeCall(key.service, provider, bind(definition, [], { method, args, zone: undefined }), TIMEOUT);
    return async () => (await Connection.to(provider, TIMEOUT)).request(body, TIMEOUT, signal);
  };
}

export async function* dubbo({ folder, environment, agent }: Setting): AsyncGenerator<Figure> {
  // It goes first, which also warms the provider.
  const args = await javaConsumerArguments(folder, environment.registry);
  const printed = execFileSync(program('java'), args, { input: '\n', encoding: 'utf8', stdio: 'pipe' });
  const java = JSON.parse(printed.trim().split('\n').at(-1)!) as { smallMs: number; largeMs: number };

  const { ask, client } = await agent();
  const direct = await directSender(environment.registry);
  const list = (count: number) => ({ service, method: 'listOrders', args: [count] });
  const compare = (runs: number, call: typeof smallCall) =>
    inTurns(runs, runs * 2, () => ask('dubbo_invoke', call), direct(call));
  const sent = { beside: 'the request sent directly', unit: 'ms' } as const;
  const consumer = { beside: 'Java consumer', unit: 'ms' } as const;

  const small = await compare(1000, smallCall);
  yield { measure: 'Warm Dubbo call through MCP', ...small, ...sent };
  yield { measure: 'The same', ours: small.ours, baseline: [java.smallMs], ...consumer };
  yield {
    measure: 'The same',
    ...(await inTurns(
      1000,
      1000,
      () => ask('dubbo_invoke', smallCall),
      () => client.ping(),
    )),
    beside: 'an MCP ping',
    unit: 'ms',
  };

  const large = await compare(25, list(1100));
  yield { measure: 'Warm Dubbo call, 1 MB reply', ...large, ...sent };
  yield { measure: 'The same', ours: large.ours, baseline: [java.largeMs], ...consumer };
  yield { measure: 'Warm Dubbo call, 7 MB reply', ...(await compare(5, list(7700))), ...sent };
}
