// The extension's folder is renamed by every upgrade, so clients start a copy of the relay in the home folder.
import { readFile } from 'node:fs/promises';
import { resolve } from 'node:path';
import { homeFolder } from '../../core/config/home.ts';
import { writePrivately } from '../../core/private-file.ts';
import { forPosixShell } from '../../core/text/shell.ts';
import type { Launch } from '../client-configuration.ts';

const installed = (name: string) => resolve(homeFolder(), 'relay', name);

/** On the Node of this very editor. On the desktop that is Electron, which the variable turns into Node. */
export const directLaunch = (window?: string): Launch => ({
  command: process.execPath,
  args: [installed('relay.cjs'), ...(window ? [window] : [])],
  env: { ELECTRON_RUN_AS_NODE: '1' },
});

/**
 * For a configuration that is kept. A remote server's Node, a snap or an AppImage moves with each update, so a script
 * names it. On Windows the editor's program stays where it is, and many clients cannot start a script.
 */
export const lastingLaunch = (): Launch =>
  process.platform === 'win32' ? directLaunch() : { command: '/bin/sh', args: [installed('relay.sh')], env: {} };

export async function installRelay(bundle: string, translations: object = {}): Promise<void> {
  const { command, args } = directLaunch();
  const files = {
    'translations.json': JSON.stringify(translations),
    'relay.cjs': await readFile(bundle, 'utf8'),
    'relay.sh': `export ELECTRON_RUN_AS_NODE=1\nexec ${[command, ...args].map(forPosixShell).join(' ')}\n`,
  };
  for (const [name, content] of Object.entries(files)) {
    const present = await readFile(installed(name), 'utf8').catch(() => undefined);
    if (present !== content) await writePrivately(installed(name), content);
  }
}
