import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { createInterface } from 'node:readline';
import { javaConsumerArguments } from '../test/lab/dubbo/providers.ts';
import { program } from '../test/lab/programs.ts';
import { cli } from '../test/support/mcp.ts';
import { residentMegabytes, type Figure } from './measure.ts';
import { smallCall, type Setting } from './setting.ts';

interface Start {
  command: string;
  args: string[];
  /** Each line is written once the one before it has been answered. */
  says: string[];
  expects: string;
}

/** Milliseconds from spawning to the last answer, and the memory held then. */
async function start({ command, args, says, expects }: Start) {
  const started = performance.now();
  const child = spawn(command, args, { stdio: ['pipe', 'pipe', 'ignore'] });
  child.stdin.on('error', () => {});
  const exited = once(child, 'exit');
  const lines = createInterface({ input: child.stdout })[Symbol.asyncIterator]();
  let answer = '';
  for (const line of says) {
    child.stdin.write(line);
    answer = String((await lines.next()).value);
  }
  const sample = { ms: performance.now() - started, megabytes: residentMegabytes(child.pid!) };
  child.stdin.end();
  await exited;
  if (!answer.includes(expects)) throw new Error(`${command} answered: ${answer}`);
  return sample;
}

async function compare(runs: number, ours: Start, baseline: Start) {
  const pairs: Awaited<ReturnType<typeof start>>[][] = [];
  // The first run fills the compile cache and the disk cache.
  for (let run = 0; run <= runs; run++) pairs.push([await start(ours), await start(baseline)]);
  const column = (key: 'ms' | 'megabytes') => ({
    ours: pairs.slice(1).map(([one]) => one[key]),
    baseline: pairs.slice(1).map(([, other]) => other[key]),
  });
  return { time: { ...column('ms'), unit: 'ms' as const }, memory: { ...column('megabytes'), unit: 'MB' as const } };
}

const line = (message: object) => `${JSON.stringify({ jsonrpc: '2.0', ...message })}\n`;

export async function* startUp({ folder, config, environment }: Setting): AsyncGenerator<Figure> {
  const node = process.execPath;
  const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };
  const mcp = (request: object, expects: string): Start => ({
    command: node,
    args: [cli, 'mcp', '--config', config],
    says: [
      line({ id: 1, method: 'initialize', params: hello }),
      line({ method: 'notifications/initialized' }) + line({ id: 2, ...request }),
    ],
    expects,
  });
  const call = (name: string, input: object, expects: string) =>
    mcp({ method: 'tools/call', params: { name, arguments: input } }, expects);

  const bareScript = join(folder, 'bare.mjs');
  writeFileSync(bareScript, "process.stdin.on('data', () => process.stdout.write('ready\\n'));");
  const bare = { command: node, args: [bareScript], says: ['\n'], expects: 'ready' };
  const listed = await compare(31, mcp({ method: 'tools/list' }, 'dubbo_invoke'), bare);
  yield { measure: 'Start to `tools/list`', beside: 'bare `node`', ...listed.time, target: 2.5 };
  yield { measure: 'Memory then', beside: 'bare `node`', ...listed.memory };

  const java = {
    command: program('java'),
    args: await javaConsumerArguments(folder, environment.registry),
    says: [''],
    expects: 'FIRST',
  };
  const replied = await compare(7, call('dubbo_invoke', smallCall, 'SKU-1005'), java);
  yield { measure: 'Start to first Dubbo reply', beside: 'Java consumer', ...replied.time, target: 0.2 };
  yield { measure: 'Memory then', beside: 'Java consumer', ...replied.memory, target: 0.5 };

  const queried = await compare(11, call('queryGlobalLock', {}, 'locks in'), bare);
  yield { measure: 'Start to first Seata reply, with login', beside: 'bare `node`', ...queried.time };

  const command = {
    command: node,
    args: [cli, 'call', 'dubbo_invoke', JSON.stringify(smallCall), '--config', config],
    says: [''],
    expects: 'getOrder',
  };
  yield { measure: '`txlens call dubbo_invoke`', beside: 'bare `node`', ...(await compare(11, command, bare)).time };
}
