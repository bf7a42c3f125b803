// Claude Code runs the plugin in a clone, or in its own copy of the repository. Neither comes built.
import { spawnSync } from 'node:child_process';
import { readdirSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';

const root = fileURLToPath(new URL('..', import.meta.url));
const changedAt = (path) => statSync(join(root, path), { throwIfNoEntry: false })?.mtimeMs ?? -1;
const isNewer = (path, others) => Math.max(...others.map(changedAt)) <= changedAt(path);

if (parseInt(process.versions.node) < 26) {
  console.error(`The TxLens plugin needs Node.js 26 or later on PATH, and found ${process.version}.`);
  process.exit(1);
}

const sources = readdirSync(join(root, 'src'), { recursive: true }).map((path) => join('src', path));
// The build and npm each write their file last, so one that was cut short is run again.
if (!isNewer('dist/package.json', ['package-lock.json', ...sources])) {
  const hasPackages = isNewer('node_modules/.package-lock.json', ['package-lock.json']);
  // Stdin and stdout belong to the client.
  const options = { cwd: root, stdio: ['ignore', process.stderr, process.stderr] };
  const { status } = spawnSync(process.execPath, [hasPackages ? 'esbuild.mjs' : 'scripts/setup.ts'], options);
  if (status !== 0) {
    console.error(`TxLens could not be built. Run "npm run setup" in ${root}, then reconnect with /mcp.`);
    process.exit(1);
  }
}

await import('../dist/cli.js');
