import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { stripVTControlCharacters } from 'node:util';
import { quote } from 'shell-quote';
import { onTestFinished } from 'vitest';
import { cli } from './mcp.ts';

export const shellWords = (args: string[]) => quote([process.execPath, cli, ...args]);

/** Runs the command on a pseudo-terminal, through util-linux's `script`. */
export function onTerminal(args: string[], { columns = 80, cwd = '.', env = {} } = {}) {
  const child = spawn('script', ['-qec', `stty cols ${columns}; exec ${shellWords(args)}`, '/dev/null'], {
    cwd,
    env: {
      ...process.env,
      SHELL: '/bin/sh',
      TERM: 'xterm-256color',
      NO_COLOR: undefined,
      FORCE_COLOR: undefined,
      CI: undefined,
      ...env,
    },
  });
  onTestFinished(() => void child.kill());
  let raw = '';
  child.stdout.setEncoding('utf8').on('data', (chunk) => (raw += chunk));
  const ended = once(child, 'close').then(([code]) => {
    const lines = raw.split('\r\n').map((line) => line.split('\r\x1b[K').at(-1)!);
    return { code, raw, screen: lines.join('\n') };
  });
  return { child, ended, soFar: () => raw, type: (keys: string) => child.stdin.write(keys) };
}

/** Types each answer once its prompt has appeared. Gives all that was shown. */
export async function converse(args: string[], steps: [prompt: string, typed: string][], options = {}) {
  const { child, ended, soFar, type } = onTerminal(args, { columns: 200, ...options });
  const left = [...steps];
  let answered = 0;
  child.stdout.on('data', () => {
    if (!left[0] || !soFar().includes(left[0][0], answered)) return;
    answered = soFar().length;
    type(left.shift()![1]);
  });
  // A question that no step expects then ends the run, and the test shows it.
  const stuck = setTimeout(() => child.kill(), 20_000);
  const { code, raw } = await ended;
  clearTimeout(stuck);
  return { code, shown: stripVTControlCharacters(raw).replaceAll('\r', '') };
}
