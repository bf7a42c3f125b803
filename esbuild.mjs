import { hash } from 'node:crypto';
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { build } from 'esbuild';
import { parseSync } from 'oxc-parser';
import manifest from './package.json' with { type: 'json' };
import { notices, NOTICES } from './scripts/notices.ts';

const withoutUnused = {
  name: 'without-unused',
  setup(plugin) {
    const path = resolve('src/mcp/unused-by-txlens.ts');
    plugin.onResolve({ filter: /\/validation\/ajv-provider\.js$|^raw-body$/ }, () => ({ path }));
  },
};

// The SDK builds a schema for every message of the protocol as it loads. Marked as pure, the unused ones are left out.
const onlyUsedSchemas = {
  name: 'only-used-schemas',
  setup(plugin) {
    plugin.onLoad({ filter: /@modelcontextprotocol.sdk.dist.esm.types\.js$/ }, ({ path }) => {
      let contents = readFileSync(path, 'utf8');
      const { body } = parseSync(path, contents).program;
      const variables = body.flatMap((statement) => (statement.declaration ?? statement).declarations ?? []);
      for (const { init } of variables.filter(({ id }) => id.name.endsWith('Schema')).toReversed()) {
        const pure = `/* @__PURE__ */ (() => { return ${contents.slice(init.start, init.end)}; })()`;
        contents = contents.slice(0, init.start) + pure + contents.slice(init.end);
      }
      return { contents };
    });
  },
};

// Start-up reads and checks the whole of its bundle, so the largest libraries are files of their own.
const drivers = [
  'mysql2',
  'pg',
  'undici',
  'yaml',
  'temporal-polyfill',
  '@vscode/tree-sitter-wasm',
  '@decimalturn/toml-patch',
];
const driversApart = {
  name: 'drivers-apart',
  setup(plugin) {
    const filter = new RegExp(`^(${drivers.join('|')}|clipboardy)$`);
    plugin.onResolve({ filter }, ({ path }) => ({ path: `./drivers/${path}.js`, external: true }));
  },
};

const onlyVersion = {
  name: 'only-version',
  setup(plugin) {
    const contents = `export const version = ${JSON.stringify(manifest.version)};`;
    plugin.onLoad({ filter: /version\.ts$/ }, ({ path }) =>
      path === resolve('src/version.ts') ? { contents } : undefined,
    );
  },
};

// Each file that imports the editor's API would otherwise copy its hundreds of names at activation.
const oneEditorApi = {
  name: 'one-editor-api',
  setup(plugin) {
    plugin.onResolve({ filter: /^vscode$/ }, ({ path, namespace }) =>
      namespace === 'api' ? { path, external: true } : { path, namespace: 'api' },
    );
    plugin.onLoad({ filter: /^/, namespace: 'api' }, () => ({ contents: "export * from 'vscode';" }));
  },
};

// In CommonJS, what import() names is bundled but not run until it is needed.
const shared = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  minify: true,
  metafile: true,
  // Its main file hides its imports from a bundler.
  alias: { 'jsonc-parser': 'jsonc-parser/lib/esm/main.js' },
  plugins: [withoutUnused, onlyUsedSchemas, driversApart, onlyVersion, oneEditorApi],
  // A real import() would first scan a driver for its exports, and the plain script that start.ts runs has none.
  supported: { 'dynamic-import': false },
  logLevel: 'warning',
};

// A library is bundled as it is written.
const library = { ...shared, plugins: [], supported: {} };

rmSync('dist', { recursive: true, force: true });
const builds = await Promise.all([
  build({
    ...shared,
    entryPoints: { main: 'src/cli/main.ts' },
    outdir: 'dist',
    target: 'node26',
    define: { 'import.meta.dirname': '__dirname' },
    // For start.ts to call. Wrapping it there would copy the whole text, which costs 4 MB for good.
    banner: { js: '(function (require, __dirname) {' },
    footer: { js: '})' },
  }),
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
