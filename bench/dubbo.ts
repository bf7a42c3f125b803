import { execFileSync } from 'node:child_process';
import { encode } from 'gpt-tokenizer/encoding/cl100k_base';
import { bind } from '../src/core/dubbo/java/overloads.ts';
import { openBackend } from '../src/core/dubbo/open-backend.ts';
import { callable } from '../src/core/dubbo/selection.ts';
import { parseKey } from '../src/core/dubbo/service-key.ts';
import { Connection } from '../src/core/dubbo/transport/connection.ts';
import { encodeCall } from '../src/core/dubbo/transport/dubbo-protocol.ts';
import { genericCall } from '../src/core/dubbo/transport/wire.ts';
import { createHost } from '../src/core/host.ts';
import { dubboInvoke } from '../src/core/operations/dubbo-invoke.ts';
import { Client } from '../src/core/pipeline/client.ts';
import { execute, type Host } from '../src/core/pipeline/execute.ts';
import { javaConsumerArguments } from '../test/lab/dubbo/providers.ts';
import { program } from '../test/lab/programs.ts';
import { inTurns, inARow, type Figure } from './measure.ts';
import { service, smallCall, type Setting } from './setting.ts';

const TIMEOUT = 20_000;

/** Sends the bytes that TxLens would send, and waits for the reply's frame without decoding it. */
async function directSender(host: Host) {
  const env = host.configuration.current().environment('lab');
  const backend = await openBackend(env, env.dubbo!);
  const key = parseKey(service);
  const providers = callable(backend, key, await backend.providers(key.service));
  const [provider] = providers;
  const definition = await backend.definition(key.service, provider);
  const plain = { service: key.service, definition, providers, isPinned: false, tag: undefined, timeout: undefined };
  return ({ method, args }: { method: string; args: unknown[] }) => {
    const bound = bind(definition, provider, { method, args, zone: undefined });
    const body = encodeCall(provider, genericCall({ ...plain, ...bound, attachments: {} }, TIMEOUT));
    return async () => (await Connection.to(provider, TIMEOUT)).request(body, TIMEOUT, undefined);
  };
}

export async function* dubbo({ folder, environment, config, agent }: Setting): AsyncGenerator<Figure> {
  const { ask, client } = await agent();
  const host = createHost(() => Promise.resolve(false), config);
  const caller = { client: new Client('bench') };
  /** All that a call costs but MCP, as the Java consumer's time has none of that either. */
  async function inProcess(input: object, forModel = true) {
    const outcome = await execute(host, dubboInvoke, input, { ...caller, forModel });
    if (!outcome.ok) throw new Error(outcome.text('person'));
    return outcome;
  }
  const direct = await directSender(host);
  const list = (count: number, method = 'listOrders') => ({ service, method, args: [count] });
  const sent = { beside: 'the request sent directly', unit: 'ms' } as const;
  const consumer = { beside: 'Java consumer', unit: 'ms' } as const;

  // Both sides get a provider that is already warm.
  await inARow(1, 20_000, direct(smallCall));
  await inARow(1, 100, direct(list(1100)));
  const args = await javaConsumerArguments(folder, environment.registry);
  const printed = execFileSync(program('java'), args, { input: '\n', encoding: 'utf8', stdio: 'pipe' });
  const java = JSON.parse(printed.trim().split('\n').at(-1)!) as { smallMs: number; largeMs: number };

  const cases = [
    { measure: 'Warm Dubbo call', call: smallCall, runs: 1000, warmUps: 2000, javaMs: java.smallMs },
    { measure: 'Warm Dubbo call, 1 MB reply', call: list(1100), runs: 50, warmUps: 30, javaMs: java.largeMs },
  ];
  for (const { measure, call, runs, warmUps, javaMs } of cases) {
    const ours = await inARow(runs, warmUps, async () => (await inProcess(call)).text('model'));
    yield { measure: `${measure}, in one process`, ours, baseline: [javaMs], ...consumer };
    const served = await inTurns(runs, warmUps, () => ask('dubbo_invoke', call), direct(call));
    yield { measure: 'The same through MCP', ours: served.ours, baseline: [javaMs], ...consumer, target: 1.5 };
    yield { measure: 'The same', ...served, ...sent };
    const triple = await inARow(runs, warmUps, () => ask('dubbo_invoke', { ...call, provider: 'tri' }));
    yield { measure: 'The same over Triple', ours: triple, baseline: served.ours, beside: 'dubbo://', unit: 'ms' };
  }
  const ids = Array.from({ length: 1100 }, (_, at) => at + 1);
  for (const [shape, call, more] of [
    ['of orders that differ', list(1900, 'listVariedOrders'), {}],
    ['in a page object', { service, method: 'queryOrders', args: [{ ids }] }, {}],
    ['in a map', list(1100, 'getOrdersById'), {}],
    ['with `fields`', list(1100), { fields: ['id', 'customer.name'] }],
  ] as const) {
    const times = await inTurns(30, 20, () => ask('dubbo_invoke', { ...call, ...more }), direct(call));
    yield { measure: `1 MB ${shape}, through MCP`, ...times, ...sent };
  }
  const whole = async () => JSON.stringify((await inProcess(list(1100), false)).value);
  yield {
    measure: 'All of 1 MB as masked JSON, as for `--json`',
    ...(await inTurns(30, 20, whole, direct(list(1100)))),
    ...sent,
  };

  const pinged = await inTurns(
    1000,
    1000,
    () => ask('dubbo_invoke', smallCall),
    () => client.ping(),
  );
  yield { measure: 'Warm Dubbo call through MCP', ...pinged, beside: 'an MCP ping', unit: 'ms' };
  const huge = await inTurns(5, 10, () => ask('dubbo_invoke', list(7700)), direct(list(7700)));
  yield { measure: 'The same, 7 MB reply', ...huge, ...sent };

  for (const [measure, method] of [
    ["The lab's 50 orders", 'listOrders'],
    ['50 orders that differ in nearly every field', 'listVariedOrders'],
  ]) {
    const reply = await ask('dubbo_invoke', { ...list(50, method), maxTokens: 100_000 });
    const plain = JSON.stringify((await inProcess(list(50, method), false)).value.value);
    yield {
      measure,
      ours: [encode(reply).length],
      baseline: [encode(plain).length],
      beside: 'their plain JSON',
      unit: 'tokens',
      target: 0.5,
    };
  }
}
