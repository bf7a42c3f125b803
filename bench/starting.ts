// Timing a process from its start to an answer.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { cli } from '../test/support/mcp.ts';
import { residentMegabytes } from './measure.ts';

export interface Start {
  command: string;
  args: string[];
  env?: NodeJS.ProcessEnv;
  /** Each line is written once the one before it has been answered. */
  says: string[];
  expects: string;
}

/** Milliseconds from spawning to the last answer, and the memory held then. */
async function start({ command, args, env, says, expects }: Start) {
  const started = performance.now();
  const child = spawn(command, args, { env, stdio: ['pipe', 'pipe', 'ignore'] });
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

export async function compare(runs: number, ours: Start, baseline: Start) {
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

const hello = { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'bench', version: '1' } };

const afterGreeting = (request: object) => [
  line({ id: 1, method: 'initialize', params: hello }),
  line({ method: 'notifications/initialized' }) + line({ id: 2, ...request }),
];

export const listsTools = { says: afterGreeting({ method: 'tools/list' }), expects: '"tools":[' };

export const calls = (name: string, input: object, expects: string) => ({
  says: afterGreeting({ method: 'tools/call', params: { name, arguments: input } }),
  expects,
});

export const txlensMcp = (config: string) => ({ command: process.execPath, args: [cli, 'mcp', '--config', config] });
