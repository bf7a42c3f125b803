import { rmSync, writeFileSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const withoutUnused = {
  name: 'without-unused',
  setup(plugin) {
    const path = resolve('src/mcp/unused-by-txlens.ts');
    plugin.onResolve({ filter: /\/validation\/ajv-provider\.js$|^raw-body$/ }, () => ({ path }));
  },
};

// In CommonJS, what import() names is bundled but not run until it is needed.
const shared = {
  bundle: true,
  platform: 'node',
  format: 'cjs',
  minify: true,
  plugins: [withoutUnused],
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
    entryPoints: ['src/vscode/extension.ts'],
    outfile: 'dist/extension.cjs',
    // VS Code 1.105 has this Node.
    target: 'node22.19',
    external: ['vscode'],
    inject: ['src/vscode/temporal.ts'],
  }),
]);
writeFileSync('dist/package.json', '{ "type": "commonjs" }\n');
