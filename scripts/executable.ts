// Builds the single executable for this system, and its archive in the given folder: the running Node, with the npm
// package's files as a virtual file system. So the command finds its drivers, pages and translations as it always does.
import { execFileSync, execSync } from 'node:child_process';
import { copyFileSync, existsSync, mkdirSync, mkdtempDisposableSync, readFileSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join, resolve } from 'node:path';
import manifest from '../package.json' with { type: 'json' };
import { notice, NOTICES } from './notices.ts';

const { platform, arch, execPath, version } = process;
const isWindows = platform === 'win32';
const folder = resolve(process.argv[2] ?? 'release');
using work = mkdtempDisposableSync(join(tmpdir(), 'txlens-executable-'));
const inWork = (name: string) => join(work.path, name);
const run = (command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd: work.path, stdio: ['ignore', 'ignore', 'inherit'] });

const listing = JSON.parse(execSync('npm pack --dry-run --ignore-scripts --json', { encoding: 'utf8' }));
const [{ files }] = Object.values<{ files: { path: string }[] }>(listing);
const assets = Object.fromEntries(files.map(({ path }) => [path, resolve(path)]));
const output = isWindows ? 'txlens.exe' : 'txlens';
const main = 'txlens.cjs';
writeFileSync(inWork(main), `require('./${manifest.bin.txlens}');`);
writeFileSync(
  inWork('sea.json'),
  JSON.stringify({ main, output, assets, useVfs: true, disableExperimentalSEAWarning: true }),
);
run(execPath, '--build-sea', 'sea.json');
// macOS ends a program whose signature no longer fits.
if (platform === 'darwin') run('codesign', '--force', '--sign', '-', output);

const nodeLicence = join(dirname(execPath), isWindows ? '.' : '..', 'LICENSE');
let text = readFileSync(NOTICES, 'utf8');
if (existsSync(nodeLicence)) text += notice(`Node.js ${version}`, readFileSync(nodeLicence, 'utf8'));
else console.error(`${nodeLicence} is missing, so the archive lacks Node's licence. Keep it for your own use.`);
writeFileSync(inWork('THIRD-PARTY-NOTICES.txt'), text);
copyFileSync('LICENSE', inWork('LICENSE'));

const archive = `txlens-${isWindows ? 'windows' : platform}-${arch}.tar.gz`;
run('tar', '-czf', archive, output, 'LICENSE', 'THIRD-PARTY-NOTICES.txt');
mkdirSync(folder, { recursive: true });
copyFileSync(inWork(archive), join(folder, archive));
console.log(join(folder, archive));
