// Makes a fresh clone ready: installs the npm packages when the lock file has changed, then builds.
// It imports nothing but Node itself, as it runs before any package is there.
import { execSync } from 'node:child_process';
import { hash } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';

const stamp = 'node_modules/.txlens-lock';
const wanted = hash('sha256', readFileSync('package-lock.json'));

if (!existsSync(stamp) || readFileSync(stamp, 'utf8') !== wanted) {
  console.error('Installing npm packages…');
  execSync('npm ci --no-audit --no-fund', { stdio: 'inherit' });
  writeFileSync(stamp, wanted);
}
execSync('npm run --silent build', { stdio: 'inherit' });
