// Finds the programs that the lab needs, and installs a missing one where that takes no password.
import { spawnSync } from 'node:child_process';
import { existsSync, globSync } from 'node:fs';
import { delimiter, join } from 'node:path';
import { cacheFolder, progress } from './processes.ts';

interface Recipe {
  /** Other names or places that the same program has. */
  also?: string[];
  apt?: string[];
  brew?: string;
  conda?: string;
  /** What to run when no installer here carries it. */
  byHand: string;
}

const mariadb = {
  // The core packages bring no system service with them.
  apt: ['mariadb-server-core', 'mariadb-client-core'],
  brew: 'mariadb',
  byHand: 'sudo apt-get install mariadb-server-core mariadb-client-core',
};

const postgresql = {
  apt: ['postgresql'],
  brew: 'postgresql',
  conda: 'postgresql',
  byHand: 'sudo apt-get install postgresql',
};

const recipes = {
  postgres: postgresql,
  initdb: postgresql,
  psql: postgresql,
  mariadbd: mariadb,
  mariadb,
  'mariadb-install-db': mariadb,
  chromium: {
    also: ['chromium-browser', 'google-chrome', '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome'],
    apt: ['chromium', 'fonts-noto-cjk'],
    byHand: 'sudo apt-get install chromium',
  },
  'code-server': {
    brew: 'code-server',
    conda: 'code-server',
    byHand: 'curl -fsSL https://code-server.dev/install.sh | sh',
  },
  java: { byHand: 'sdk install java 25-tem' },
  javac: { byHand: 'sdk install java 25-tem' },
  mvn: { brew: 'maven', byHand: 'sdk install maven' },
} satisfies Record<string, Recipe>;

const condaPrefix = (name: string) => join(cacheFolder, 'programs', name);

function locate(name: string, also: string[] = []): string | undefined {
  const others = ['/usr/sbin', ...globSync(['/usr/lib/postgresql/*/bin', join(condaPrefix('*'), 'bin')])];
  const folders = [...(process.env.PATH ?? '').split(delimiter), ...others];
  return [name, ...also]
    .flatMap((candidate) => (candidate.startsWith('/') ? candidate : folders.map((folder) => join(folder, candidate))))
    .find((path) => existsSync(path));
}

function run([command, ...args]: string[]): boolean {
  const env = { ...process.env, DEBIAN_FRONTEND: 'noninteractive' };
  return spawnSync(command, args, { stdio: ['ignore', 2, 2], env }).status === 0;
}

function install(name: string, recipe: Recipe): void {
  const root = process.getuid?.() === 0;
  if (recipe.apt && locate('apt-get') && (root || spawnSync('sudo', ['-n', 'true']).status === 0)) {
    const apt = [...(root ? [] : ['sudo', '-n']), 'apt-get', '-q', '-o', 'DPkg::Lock::Timeout=120'];
    run([...apt, 'update']);
    if (run([...apt, 'install', '-y', '--no-install-recommends', ...recipe.apt])) return;
  }
  const conda = locate('micromamba', ['mamba', 'conda']);
  if (recipe.conda && conda) {
    if (run([conda, 'create', '-y', '-p', condaPrefix(name), '-c', 'conda-forge', recipe.conda])) return;
  }
  if (recipe.brew && locate('brew')) run(['brew', 'install', recipe.brew]);
}

export function program(name: keyof typeof recipes): string {
  const recipe: Recipe = recipes[name];
  if (!locate(name, recipe.also)) {
    progress(`${name} is missing; trying to install it`);
    install(name, recipe);
  }
  const path = locate(name, recipe.also);
  if (!path) throw new Error(`The lab needs ${name}. Run this, then try again:\n  ${recipe.byHand}`);
  return path;
}

export function requireVersion(name: 'javac' | 'mvn', least: string): void {
  const found = /\d+(\.\d+)*/.exec(spawnSync(program(name), ['--version'], { encoding: 'utf8' }).stdout)?.[0] ?? '0';
  if (found.localeCompare(least, 'en', { numeric: true }) < 0) {
    throw new Error(`The lab needs ${name} ${least} or later, not ${found}. Run:\n  ${recipes[name].byHand}`);
  }
}
