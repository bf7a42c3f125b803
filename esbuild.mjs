import { hash } from 'node:crypto';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { build } from 'esbuild';
import { command, drivers, shared } from './scripts/bundling.mjs';
import { notices, NOTICES } from './scripts/notices.ts';

// A library is bundled as it is written.
const library = { ...shared, plugins: [], supported: {} };

rmSync('dist', { recursive: true, force: true });
const builds = await Promise.all([
  build({ ...command, entryPoints: { main: 'src/cli/main.ts' }, outdir: 'dist' }),
  build({
    ...shared,
    entryPoints: { extension: 'src/vscode/extension.ts', worker: 'src/worker/main.ts' },
    outdir: 'dist',
    // VS Code 1.105 has this Node.
    target: 'node22.19',
    // VS Code would take a .js file for an ES module, as the manifest says, and load it the slow way.
    outExtension: { '.js': '.cjs' },
    inject: ['src/vscode/temporal.ts'],
  }),
  // The extension copies this one file to the home folder.
  build({
    ...shared,
    entryPoints: { relay: 'src/mcp/relay/main.ts' },
    outdir: 'dist',
    target: 'node22.19',
    define: { 'import.meta.dirname': '__dirname' },
  }),
  build({
    ...library,
    entryPoints: Object.fromEntries(drivers.map((name) => [name, createRequire(import.meta.url).resolve(name)])),
    outdir: 'dist/drivers',
    target: 'node22.19',
  }),
  // An ES module that looks for its own folder, and that is imported like the drivers.
  build({
    ...library,
    entryPoints: ['clipboardy'],
    outfile: 'dist/drivers/clipboardy.js',
    target: 'node26',
    define: { 'import.meta.url': 'moduleUrl' },
    banner: { js: "'use strict'; const moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
    footer: { js: 'module.exports = module.exports.default;' },
  }),
]);
const scripts = builds.flatMap(({ metafile }) => Object.keys(metafile.outputs)).map((file) => readFileSync(file));
await build({
  ...shared,
  entryPoints: { cli: 'src/cli/start.ts' },
  outdir: 'dist',
  // An old Node must get as far as the message that it is too old.
  target: 'node10',
  define: {
    'import.meta.dirname': '__dirname',
    BUILD_HASH: JSON.stringify(hash('sha256', Buffer.concat(scripts))),
  },
});
writeFileSync(NOTICES, notices(builds));
// The Java reader looks for these beside its own file.
for (const name of ['tree-sitter.wasm', 'tree-sitter-java.wasm']) {
  copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`, `dist/drivers/@vscode/${name}`);
}
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
