// Two ways to get real VS Code under Playwright. Both install the packaged extensions into a fresh profile.
import { execFileSync } from 'node:child_process';
import { writeFileSync } from 'node:fs';
import { delimiter, dirname, join } from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron as electron, type Page } from 'playwright-core';
import { Server } from '../lab/processes.ts';
import { program } from '../lab/programs.ts';
import { launchChromium } from '../support/chromium.ts';

export interface Profile {
  home: string;
  workspace: string;
  packages: string[];
  env: Record<string, string>;
  flags: string[];
}

const folders = (home: string) => ['--user-data-dir', join(home, 'data'), '--extensions-dir', join(home, 'extensions')];
const installs = (packages: string[]) => packages.flatMap((path) => ['--install-extension', path]);

/** The same workbench and extension host as the desktop, in a browser. */
export async function startCodeServer(
  owner: AsyncDisposableStack,
  { home, workspace, packages, env: given, flags }: Profile,
) {
  const codeServer = program('code-server');
  // It needs the Node that was installed beside it.
  const env = { ...given, PATH: dirname(codeServer) + delimiter + given.PATH, EXTENSIONS_GALLERY: '{}' };
  writeFileSync(join(home, 'code-server.yaml'), 'auth: none\n');
  const profile = ['--config', join(home, 'code-server.yaml'), ...folders(home)];
  execFileSync(codeServer, [...profile, ...installs(packages)], { env, stdio: 'pipe' });

  const quiet = ['telemetry', 'update-check', 'proxy'].map((feature) => `--disable-${feature}`);
  const args = [...profile, ...quiet, ...flags, '--bind-addr', '127.0.0.1:0'];
  const server = owner.use(new Server('code-server', codeServer, args, { env, detached: true }));
  const [, url] = await server.printed(/HTTP server listening on (\S+)/);
  const context = await (await launchChromium(owner)).newContext({ viewport: { width: 1280, height: 1000 } });
  const page = await context.newPage();
  await page.goto(`${url}?folder=${encodeURIComponent(workspace)}`);
  return page;
}

/** For machines that can download VS Code. */
export async function startDesktop(
  owner: AsyncDisposableStack,
  { home, workspace, packages, env, flags }: Profile,
): Promise<Page> {
  const executablePath = await downloadAndUnzipVSCode();
  execFileSync(resolveCliPathFromVSCodeExecutablePath(executablePath), [...folders(home), ...installs(packages)], {
    env,
  });
  const args = [...folders(home), ...flags, workspace];
  return owner.use(await electron.launch({ executablePath, args, env })).firstWindow();
}
