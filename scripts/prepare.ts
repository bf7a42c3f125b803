// npm runs this after `npm ci`, before `npm pack`, and twice in the temporary clone of an install from a git URL:
// from an inner `npm install` that should fetch the build's packages, and again before it packs the clone.
import { lstatSync, mkdirSync, unlinkSync } from 'node:fs';
import { join } from 'node:path';
import manifest from '../package.json' with { type: 'json' };

const { _PACOTE_NO_PREPARE_, npm_config_global, npm_config_location, npm_config_global_prefix = '' } = process.env;
const isGlobal = npm_config_global === 'true' || npm_config_location === 'global';

if (_PACOTE_NO_PREPARE_ && isGlobal) {
  // The inner install inherits -g. So it fetches nothing, and puts a link to the clone in place of the folder that the
  // outer one is about to fill. npm then deletes the clone and reports success, unless the folder is put back.
  const folder = join(
    npm_config_global_prefix,
    process.platform === 'win32' ? '' : 'lib',
    'node_modules',
    manifest.name,
  );
  if (lstatSync(folder, { throwIfNoEntry: false })?.isSymbolicLink()) {
    unlinkSync(folder);
    mkdirSync(folder);
  }
} else {
  await import('./setup.ts');
}
