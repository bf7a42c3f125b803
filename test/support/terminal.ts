import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { quote } from 'shell-quote';
import { onTestFinished } from 'vitest';
import { cli } from './mcp.ts';

/** Runs txlens on a real terminal, and types each answer once its prompt has appeared. Gives all that was shown. */
export async function converse(args: string[], steps: [prompt: string, typed: string][], { cwd = '.', env = {} } = {}) {
  const command = quote([process.execPath, cli, ...args]);
  const child = spawn('script', ['-qec', command, '/dev/null'], { cwd, env: { ...process.env, ...env } });
  onTestFinished(() => void child.kill());
  const left = [...steps];
  let [shown, answered] = ['', 0];
  child.stdout.setEncoding('utf8').on('data', (chunk: string) => {
    shown += chunk;
    if (!left[0] || !shown.includes(left[0][0], answered)) return;
    answered = shown.length;
    child.stdin.write(left.shift()![1]);
  });
  // A question that no step expects then ends the run, and the test shows it.
  const stuck = setTimeout(() => child.kill(), 20_000);
  const [code] = await once(child, 'close');
  clearTimeout(stuck);
  return { code, shown: stripVTControlCharacters(shown).replaceAll('\r', '') };
}
