import { execFileSync } from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer, type Socket } from 'node:net';
import { dirname, join } from 'node:path';
import { createInterface } from 'node:readline';
import type { Page } from 'playwright-core';
import type * as VsCode from 'vscode';
import { temporaryFolder } from '../lab/processes.ts';
import { startCodeServer, startDesktop } from './editors.ts';

const quietSettings = {
  'workbench.startupEditor': 'none',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'window.dialogStyle': 'custom',
  'telemetry.telemetryLevel': 'off',
  'extensions.autoCheckUpdates': false,
  'json.schemaDownload.enable': false,
  'remote.autoForwardPorts': false,
};

function writeJson(path: string, value: object): void {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, JSON.stringify(value, undefined, 2));
}

/** Through the command, which unlike the API can be kept from listing every file. */
function packageExtension(cwd: string, out: string): string {
  const vsce = join(import.meta.dirname, '../../node_modules/@vscode/vsce/vsce');
  const lenient = ['--no-dependencies', '--skip-license', '--allow-missing-repository', '--no-rewrite-relative-links'];
  execFileSync(process.execPath, [vsce, 'package', ...lenient, '--out', out], { cwd, stdio: 'pipe' });
  return out;
}

/** Gives a function that runs `action(vscode, ...args)` in the extension host. The action cannot close over anything. */
function evaluator(socket: Socket) {
  const replies = new EventEmitter();
  createInterface({ input: socket })
    .on('error', () => {})
    .on('line', (line) => {
      const reply = JSON.parse(line);
      replies.emit(reply.id, reply);
    });
  let count = 0;
  return async <Args extends unknown[], Result>(
    action: (vscode: typeof VsCode, ...args: Args) => Result,
    ...args: Args
  ) => {
    const id = String(++count);
    socket.write(`${JSON.stringify({ id, source: String(action), args })}\n`);
    const [{ value, error }] = await once(replies, id);
    if (error) throw new Error(error);
    return value as Awaited<Result>;
  };
}

/** Opens a window of real VS Code with the packaged TxLens installed. */
export async function openWindow(owner: AsyncDisposableStack, workspaceSettings: object) {
  const home = temporaryFolder(owner);
  const workspace = join(home, 'shop');
  writeJson(join(home, 'data/User/settings.json'), quietSettings);
  writeJson(join(workspace, '.vscode/settings.json'), workspaceSettings);
  const packages = [
    packageExtension(join(import.meta.dirname, '../..'), join(home, 'txlens.vsix')),
    packageExtension(join(import.meta.dirname, 'probe'), join(home, 'probe.vsix')),
  ];

  const env = { ...process.env, PROBE_SOCKET: join(home, 'probe.sock') };
  const probes = createServer().listen(env.PROBE_SOCKET);
  owner.defer(() => void probes.close());
  const connected = once(probes, 'connection');
  const start = process.env.TXLENS_TEST_EDITOR === 'desktop' ? startDesktop : startCodeServer;
  const page = await start(owner, { home, workspace, packages, env });

  async function openAnother() {
    const [other, joined] = [await page.context().newPage(), once(probes, 'connection')];
    mkdirSync(join(home, 'other'));
    await other.goto(page.url().replace(/shop$/, 'other'));
    return controls(other, (await joined)[0]);
  }
  return { ...controls(page, (await connected)[0]), openAnother };
}

function controls(page: Page, probe: Socket) {
  const evaluate = evaluator(probe);
  return {
    page,
    evaluate,
    webview: page.frameLocator('iframe.webview.ready').frameLocator('#active-frame'),
    view: (title: string) => page.locator('.pane', { has: page.getByRole('heading', { name: title }) }),

    setSetting: (key: string, value: unknown) =>
      evaluate((vscode, ...[name, given]) => vscode.workspace.getConfiguration().update(name, given, true), key, value),

    /** The tools that VS Code's own MCP client has from TxLens. */
    mcpTools: () =>
      evaluate(async (vscode) => {
        await vscode.commands.executeCommand('workbench.mcp.startServer', 'txlens.txlens/TxLens', {
          waitForLiveTools: true,
        });
        return vscode.lm.tools.flatMap(({ name }) => (name.startsWith('mcp_txlens_') ? name.slice(11) : []));
      }),

    cancelTool: () => evaluate(() => (globalThis as { running?: { cancel(): void } }).running?.cancel()),

    /** Calls a tool as an agent does. For one that is not read-only, VS Code first asks its own question. */
    async callTool(tool: string, input: object = {}, { confirm = false } = {}): Promise<string> {
      const reply = evaluate(
        async (vscode, name, given) => {
          const { token } = Object.assign(globalThis, { running: new vscode.CancellationTokenSource() }).running;
          const { content } = await vscode.lm.invokeTool(name, { input: given, toolInvocationToken: undefined }, token);
          return content.map((part) => (part as { value: string }).value).join('');
        },
        `mcp_txlens_${tool}`,
        input,
      );
      if (confirm) await page.getByRole('dialog').getByRole('button', { name: 'Yes' }).click();
      return reply;
    },
  };
}
