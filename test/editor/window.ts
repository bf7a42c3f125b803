import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { dirname, join, resolve } from 'node:path';
import { temporaryFolder } from '../lab/processes.ts';
import { controls } from './controls.ts';
import { startCodeServer, startDesktop } from './editors.ts';

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'window.dialogStyle': 'custom',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'json.schemaDownload.enable': false,
  'security.workspace.trust.startupPrompt': 'never',
  // The editor loses the row of an open menu while it redraws.
  'txlens.refreshSeconds': 0,
  'remote.autoForwardPorts': false,
};

function write(path: string, content: string | object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, typeof content === 'string' ? content : JSON.stringify(content, undefined, 2));
}

/** A language pack that translates nothing, as there is no marketplace. TxLens's own words change all the same. */
function addLanguage(data: string, locale: string): void {
  const vscode = join(data, 'translations.json');
  write(vscode, { contents: {} });
  const extensions = [{ extensionIdentifier: { id: 'txlens.probe' } }];
  write(join(data, 'languagepacks.json'), { [locale]: { hash: '0', extensions, translations: { vscode } } });
}

/** Through the command, which unlike the API can be kept from listing every file. */
function packageExtension(cwd: string, out: string): string {
  const vsce = join(import.meta.dirname, '../../node_modules/@vscode/vsce/vsce');
  const lenient = ['--no-dependencies', '--skip-license', '--allow-missing-repository', '--no-rewrite-relative-links'];
  execFileSync(process.execPath, [vsce, 'package', ...lenient, '--out', out], { cwd, stdio: 'pipe' });
  return out;
}

interface Options {
  /** The workspace's files by path. An object is written as JSON. */
  files?: Record<string, string | object>;
  /** The user's own. */
  settings?: object;
  isTrusted?: boolean;
  /** The display language, such as zh-cn. */
  locale?: string;
  /** The folders of more extensions to install. */
  extensions?: string[];
}

export type Window = Awaited<ReturnType<typeof openWindow>>;

/** Opens a window of real VS Code with the packaged TxLens installed. */
export async function openWindow(owner: AsyncDisposableStack, options: Options = {}) {
  const { files = {}, settings, isTrusted = true, locale = 'en', extensions = [] } = options;
  const home = temporaryFolder(owner);
  const workspace = join(home, 'shop');
  write(join(home, 'data/User/settings.json'), { ...quietSettings, ...settings });
  if (locale !== 'en') addLanguage(join(home, 'data'), locale);
  mkdirSync(workspace);
  for (const [path, content] of Object.entries(files)) write(join(workspace, path), content);
  const packages = ['../..', 'probe', ...extensions].map((folder, index) =>
    packageExtension(resolve(import.meta.dirname, folder), join(home, `${index}.vsix`)),
  );

  const env = { ...process.env, PROBE_SOCKET: join(home, 'probe.sock') };
  const probes = createServer().listen(env.PROBE_SOCKET);
  owner.defer(() => void probes.close());
  const connected = once(probes, 'connection');
  const flags = ['--locale', locale, ...(isTrusted ? ['--disable-workspace-trust'] : [])];
  const start = process.env.TXLENS_TEST_EDITOR === 'desktop' ? startDesktop : startCodeServer;
  const page = await start(owner, { home, workspace, packages, env, flags });

  async function openAnother() {
    const [other, joined] = [await page.context().newPage(), once(probes, 'connection')];
    mkdirSync(join(home, 'other'));
    await other.goto(page.url().replace(/shop$/, 'other'));
    return controls(other, (await joined)[0]);
  }

  /** Gives the controls of the new extension host. */
  async function reload() {
    const joined = once(probes, 'connection');
    await page.reload();
    return controls(page, (await joined)[0]);
  }
  return { ...controls(page, (await connected)[0]), home, workspace, openAnother, reload };
}
