import { copyFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as pause } from 'node:timers/promises';
import type { Client } from '@modelcontextprotocol/sdk/client/index.js';
import type { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { build } from 'esbuild';
import { command } from '../scripts/bundling.mjs';
import { javaConsumerArguments } from '../test/lab/dubbo/providers.ts';
import { program } from '../test/lab/programs.ts';
import { cli, connect, launch } from '../test/support/mcp.ts';
import { residentMegabytes, type Figure } from './measure.ts';
import { smallCall, type Setting } from './setting.ts';
import { calls, compare, listsTools, txlensMcp, type Start } from './starting.ts';

/** The SDK's server with no tools, bundled and started as TxLens is. */
async function emptyServer(labFolder: string): Promise<Start> {
  const folder = join(labFolder, 'empty-server');
  await build({ ...command, entryPoints: { main: join(import.meta.dirname, 'empty-server.ts') }, outdir: folder });
  const starter = join(folder, 'cli.cjs');
  copyFileSync(cli, starter);
  return { command: process.execPath, args: [starter], env: { ...process.env, TXLENS_HOME: folder }, ...listsTools };
}

/** Memory when idle, and after 10,000 requests. */
async function idleAndUsed({ command: node, args, env }: Start, request: (client: Client) => Promise<unknown>) {
  await using owner = new AsyncDisposableStack();
  const { client } = await launch(owner, {
    command: node,
    args,
    env: { ...process.env, ...env } as Record<string, string>,
  });
  const pid = (client.transport as StdioClientTransport).pid!;
  await client.listTools();
  const baseline = [residentMegabytes(pid)];
  for (let n = 0; n < 10_000; n++) await request(client);
  return { ours: [residentMegabytes(pid)], baseline, beside: 'idle', unit: 'MB' } as const;
}

async function* afterManyCalls({ folder, config }: Setting): AsyncGenerator<Figure> {
  const [probe, heapFile] = [join(folder, 'probe.cjs'), join(folder, 'heap')];
  const heapUsed = `require('node:fs').writeFileSync(${JSON.stringify(heapFile)}, String(process.memoryUsage().heapUsed))`;
  writeFileSync(probe, `process.on('SIGUSR2', () => { gc(); ${heapUsed}; });`);
  await using owner = new AsyncDisposableStack();
  const { client, call } = await connect(owner, 'stdio', config, { NODE_OPTIONS: `--expose-gc --require "${probe}"` });
  const pid = (client.transport as StdioClientTransport).pid!;

  async function batch(first: number) {
    for (let n = first; n < first + 2500; n++) {
      for (const [tool, input] of [
        ['dubbo_invoke', { ...smallCall, args: [n] }],
        ['dubbo_list_services', { keyword: `order ${n}` }],
        ['queryGlobalSession', { pageSize: 5 }],
        ['queryGlobalLock', { pk: String(n) }],
      ] as const) {
        const { text, isError } = await call(tool, input);
        if (isError) throw new Error(text);
      }
    }
    const resident = residentMegabytes(pid);
    writeFileSync(heapFile, '');
    process.kill(pid, 'SIGUSR2');
    while (!readFileSync(heapFile, 'utf8')) await pause(10);
    return { resident, heap: Number(readFileSync(heapFile, 'utf8')) / 2 ** 20 };
  }
  const [first, second] = [await batch(0), await batch(2500)];
  const same = { beside: 'after 10,000', unit: 'MB', target: 1.05 } as const;
  yield { measure: 'Heap after 20,000 calls', ours: [second.heap], baseline: [first.heap], ...same };
  yield { measure: 'Memory then', ours: [second.resident], baseline: [first.resident], ...same };
}

export async function* startUp(setting: Setting): AsyncGenerator<Figure> {
  const { folder, config, environment } = setting;
  const txlens = txlensMcp(config);
  const bareScript = join(folder, 'bare.mjs');
  writeFileSync(bareScript, "process.stdin.on('data', () => process.stdout.write('ready\\n'));");
  const bare = { command: process.execPath, args: [bareScript], says: ['\n'], expects: 'ready' };

  const listed = await compare(31, { ...txlens, ...listsTools, expects: 'dubbo_invoke' }, bare);
  yield { measure: 'Start to `tools/list`', beside: 'bare `node`', ...listed.time, target: 2.5 };
  yield { measure: 'Memory then', beside: 'bare `node`', ...listed.memory, target: 1.4 };
  const empty = await emptyServer(folder);
  const floor = await compare(31, empty, bare);
  yield { measure: 'The floor: an empty SDK server', beside: 'bare `node`', ...floor.time };
  yield { measure: 'Memory then', beside: 'bare `node`', ...floor.memory };

  const java = {
    command: program('java'),
    args: await javaConsumerArguments(folder, environment.registry),
    says: [''],
    expects: 'FIRST',
  };
  const replied = await compare(7, { ...txlens, ...calls('dubbo_invoke', smallCall, 'SKU-1005') }, java);
  yield { measure: 'Start to first Dubbo reply', beside: 'Java consumer', ...replied.time, target: 0.2 };
  yield { measure: 'Memory then', beside: 'Java consumer', ...replied.memory, target: 0.5 };

  const queried = await compare(11, { ...txlens, ...calls('queryGlobalLock', {}, '"isError":false') }, bare);
  yield { measure: 'Start to first Seata reply, with login', beside: 'bare `node`', ...queried.time };

  const used = await idleAndUsed({ ...txlens, ...listsTools }, async (client) => {
    const { isError, content } = await client.callTool({ name: 'dubbo_invoke', arguments: smallCall });
    if (isError) throw new Error(JSON.stringify(content));
  });
  yield { measure: 'Memory after 10,000 small Dubbo calls', ...used };
  yield {
    measure: 'The floor: an empty SDK server after 10,000 lists',
    ...(await idleAndUsed(empty, (client) => client.listTools())),
  };
  yield* afterManyCalls(setting);
}
