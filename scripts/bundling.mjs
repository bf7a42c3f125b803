// How esbuild bundles our own code.
import { readFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { parseSync } from 'oxc-parser';
import manifest from '../package.json' with { type: 'json' };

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
export const drivers = [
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
export const shared = {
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

/** For the bundle that start.ts runs. */
export const command = {
  ...shared,
  target: 'node26',
  define: { 'import.meta.dirname': '__dirname' },
  // Wrapping it at each start would copy the whole text, which costs 4 MB for good.
  banner: { js: '(function (require, __dirname) {' },
  footer: { js: '})' },
};
