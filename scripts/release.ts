// Completes a folder of packages: adds the installers, stamped with TXLENS_RELEASE_URL if it is set, and the checksums.
import { hash } from 'node:crypto';
import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const CHECKSUMS = 'SHA256SUMS';
const folder = process.argv[2] ?? 'release';
const address = process.env.TXLENS_RELEASE_URL ?? '';
if (!/^[\w.:/@%+~[\]-]*$/.test(address)) throw new Error(`Percent-encode TXLENS_RELEASE_URL: ${address}`);

for (const name of ['install.sh', 'install.ps1']) {
  const stamped = readFileSync(name, 'utf8').replace(/(?<=stamped ?= ?)''/, `'${address}'`);
  writeFileSync(join(folder, name), stamped);
}
const lines = readdirSync(folder)
  .filter((name) => name !== CHECKSUMS)
  .map((name) => `${hash('sha256', readFileSync(join(folder, name)))}  ${name}\n`);
writeFileSync(join(folder, CHECKSUMS), lines.join(''));
