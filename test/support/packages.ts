// The project's packages, made from the working tree and its present build, and installed outside it.
import { execFile } from 'node:child_process';
import { cpSync, existsSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { promisify } from 'node:util';
import { scratchFolder } from './core.ts';

const checkout = join(import.meta.dirname, '../..');

/** With the real home, where npm has its settings and its cache. */
export async function runTool(command: string, args: string[], { cwd = checkout, env = {} } = {}): Promise<string> {
  const options = { cwd, env: { ...process.env, HOME: userInfo().homedir, ...env } };
  return (await promisify(execFile)(command, args, options)).stdout;
}

async function packTarball(): Promise<string> {
  const folder = scratchFolder();
  return join(folder, (await runTool('npm', ['pack', '--ignore-scripts', '--pack-destination', folder])).trim());
}

/** A repository whose one commit holds the working tree, uncommitted changes included. */
export async function gitUrl(): Promise<string> {
  const cwd = scratchFolder();
  const listed = await runTool('git', ['ls-files', '-z', '--cached', '--others', '--exclude-standard']);
  for (const file of listed.split('\0'))
    if (file && existsSync(join(checkout, file))) cpSync(join(checkout, file), join(cwd, file));
  const git = (...args: string[]) => runTool('git', args, { cwd, env: { HOME: cwd } });
  await git('init');
  await git('add', '--all');
  await git('-c', 'user.name=test', '-c', 'user.email=test@example.invalid', 'commit', '--message', 'Working tree');
  return `git+${pathToFileURL(cwd).href}`;
}

/** Gives the path of the installed command. */
export async function installGlobally(source: string, prefix = scratchFolder()): Promise<string> {
  await runTool('npm', ['install', '-g', '--prefix', prefix, '--prefer-offline', source], { cwd: prefix });
  return join(prefix, 'bin', 'txlens');
}

export const installFromTarball = async () => installGlobally(await packTarball());
export const installFromGit = async () => installGlobally(await gitUrl());

/** A folder with this system's executable in its archive, the unstamped installers and the checksums. */
export async function buildRelease(): Promise<string> {
  const folder = scratchFolder();
  for (const script of ['executable', 'release']) await runTool(process.execPath, [`scripts/${script}.ts`, folder]);
  return folder;
}
