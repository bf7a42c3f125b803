import { execFile } from 'node:child_process';
import { cli } from './mcp.ts';

export function run(command: string, args: string[], { input = '', env = {} } = {}) {
  return new Promise<{ code: number | null; stdout: string; stderr: string }>((resolve) => {
    const options = { env: { ...process.env, ...env }, maxBuffer: 2 ** 28 };
    const child = execFile(command, args, options, (_error, stdout, stderr) =>
      resolve({ code: child.exitCode, stdout, stderr }),
    );
    child.stdin!.end(input);
  });
}

export const txlens = (args: string[], options?: Parameters<typeof run>[2]) =>
  run(process.execPath, [cli, ...args], options);
