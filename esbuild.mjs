import { copyFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const withoutUnused = {
  name: 'without-unused',
  setup(plugin) {
    const path = resolve('src/mcp/unused-by-txlens.ts');
    plugin.onResolve({ filter: /\/validation\/ajv-provider\.js$|^raw-body$/ }, () => ({ path }));
  },
};

// Start-up reads and checks the whole of its bundle, so the largest libraries are files of their own.
const drivers = ['mysql2', 'pg', 'undici', 'yaml', '@vscode/tree-sitter-wasm'];
const driversApart = {
  name: 'drivers-apart',
  setup(plugin) {
    const filter = new RegExp(`^(${drivers.join('|')}|clipboardy)$`);
    plugin.onResolve({ filter }, ({ path }) => ({ path: `./drivers/${path}.js`, external: true }));
  },
};

// In CommonJS, what import() names is bundled but not run until it is needed.
const shared = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  minify: true,
  // Its main file hides its imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  plugins: [withoutUnused, driversApart],
  logLevel: 'warning',
};

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  build({
    ...shared,
    entryPoints: { cli: 'src/cli/start.ts', main: 'src/cli/main.ts' },
    outdir: 'dist',
    target: 'node26',
    define: { 'import.meta.dirname': '__dirname' },
    // start.ts runs main.js as a plain script, which cannot use import() itself.
    supported: { 'dynamic-import': false },
  }),
  build({
    ...shared,
    entryPoints: { extension: 'src/vscode/extension.ts', worker: 'src/worker/main.ts' },
    outdir: 'dist',
    // VS Code 1.105 has this Node.
    target: 'node22.19',
    external: ['vscode'],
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
    ...shared,
    entryPoints: Object.fromEntries(drivers.map((name) => [name, createRequire(import.meta.url).resolve(name)])),
    outdir: 'dist/drivers',
    target: 'node22.19',
    plugins: [],
  }),
  // An ES module that looks for its own folder, and that is imported like the drivers.
  build({
    ...shared,
    entryPoints: ['clipboardy'],
    outfile: 'dist/drivers/clipboardy.js',
    target: 'node26',
    plugins: [],
    define: { 'import.meta.url': 'moduleUrl' },
    banner: { js: "'use strict'; const moduleUrl = require('node:url').pathToFileURL(__filename).href;" },
    footer: { js: 'module.exports = module.exports.default;' },
  }),
]);
// The Java reader looks for these beside its own file.
for (const name of ['tree-sitter.wasm', 'tree-sitter-java.wasm']) {
  copyFileSync(`node_modules/@vscode/tree-sitter-wasm/wasm/${name}`, `dist/drivers/@vscode/${name}`);
}
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
