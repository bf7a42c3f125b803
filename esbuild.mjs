import { rmSync } from 'node:fs';
import { resolve } from 'node:path';
import { build } from 'esbuild';

const withoutAjv = {
  name: 'without-ajv',
  setup(plugin) {
    plugin.onResolve({ filter: /\/validation\/ajv-provider\.js$/ }, () => ({
      path: resolve('src/mcp/no-schema-validator.ts'),
    }));
  },
};

const shared = { bundle: true, platform: 'node', minify: true, plugins: [withoutAjv], logLevel: 'warning' };

rmSync('dist', { recursive: true, force: true });
await Promise.all([
  // Split at each import(), so that a command reads only the code that it runs.
  build({
    ...shared,
    entryPoints: { cli: 'src/cli/start.ts' },
    outdir: 'dist',
    format: 'esm',
    target: 'node26',
    splitting: true,
    // The CommonJS libraries inside need it for Node's own modules.
    banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
  }),
  build({
    ...shared,
    entryPoints: ['src/vscode/extension.ts'],
    outfile: 'dist/extension.cjs',
    format: 'cjs',
    // VS Code 1.105 has this Node.
    target: 'node22.19',
    external: ['vscode'],
    inject: ['src/vscode/temporal.ts'],
  }),
]);
