// Makes a fresh clone ready: installs the npm packages when the lock file has changed, then builds.
// It imports nothing but Node itself, as it runs before any package is there.
import { execSync, type StdioOptions } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stamp = 'node_modules/.txlens-lock';
const wanted = hash('sha256', readFileSync('package-lock.json'));
// Stdout stays free for the command that started this, such as `npm pack --json`.
const stdio: StdioOptions = ['ignore', process.stderr, process.stderr];

const { npm_command: command = '', npm_config_local_prefix: project, npm_config_global: isGlobal } = process.env;
const npmHasInstalled = /^(ci|install)$/.test(command) && project === process.cwd() && !isGlobal;
const isCurrent = npmHasInstalled
  ? existsSync('node_modules/esbuild')
  : existsSync(stamp) && readFileSync(stamp, 'utf8') === wanted;

if (!isCurrent) {
  console.error('Installing npm packages…');
  // npm hands its own flags down in the environment. Without scripts, `prepare` does not start this again.
  const flags = '--no-global --location=project --no-dry-run --include=dev --ignore-scripts --no-audit --no-fund';
  execSync(`npm ci ${flags}`, { stdio, env: { ...process.env, npm_config_allow_scripts: undefined } });
}
writeFileSync(stamp, wanted);
execSync('npm run --silent build', { stdio });
