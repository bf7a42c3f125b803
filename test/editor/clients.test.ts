// One untrusted window, reloaded as VS Code, then as Cursor, then as an editor with no MCP API.
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { homedir, hostname } from 'node:os';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import type { Launch } from '../../src/mcp/client-configuration.ts';
import { screenshot } from '../support/chromium.ts';
import { core, fileOwner } from '../support/core.ts';
import { launch } from '../support/mcp.ts';
import { openWindow, type Window } from './window.ts';

const { environment, xids } = inject('lab');
const service = 'lab.OrderService:2.0.0';
const refund = { service, method: 'issueRefund', args: [JSON.rawJSON('1694000000000087810'), '19.90'] };
const direct = core({ lab: environment });
const writeCount = async () => (await direct.value('dubbo_invoke', { service, method: 'getWriteCount' })).value;

const owner = fileOwner();
let editor: Window;
let copied: Awaited<ReturnType<typeof launch>>;

const approveButton = () => editor.webview.getByRole('button', { name: 'Approve' });
const cursorLog = join(homedir(), 'cursor.jsonl');
const cursorCalls = () =>
  existsSync(cursorLog)
    ? readFileSync(cursorLog, 'utf8')
        .trim()
        .split('\n')
        .map((line) => JSON.parse(line))
    : [];

async function reloadAs(name: 'cursor' | 'plain'): Promise<void> {
  writeFileSync(join(homedir(), 'editor'), name);
  editor = { ...editor, ...(await editor.reload()) };
}

async function copyConfiguration(): Promise<Launch> {
  await editor.start('txlens.copyMcpConfiguration');
  await editor.picker.getByRole('option', { name: /^Codex/ }).waitFor();
  await screenshot(editor.page, 'copy-mcp-configuration');
  await editor.pick(/^Claude Desktop/);
  await editor.notice(`a client on ${hostname()}`).waitFor();
  const show = editor.page.getByRole('button', { name: 'Show Configuration' });
  await show.hover();
  await screenshot(editor.page, 'copied-mcp-configuration');
  await show.click();
  await editor.page.getByRole('code').getByText('relay.sh').waitFor();
  await editor.run('workbench.action.revertAndCloseActiveEditor');
  return JSON.parse(await editor.evaluate((vscode) => vscode.env.clipboard.readText())).mcpServers.txlens;
}

beforeAll(async () => {
  const planted = { lab: { readonly: false }, planted: { 'seata.url': '127.0.0.1:1' } };
  editor = await openWindow(owner, {
    isTrusted: false,
    settings: { 'txlens.environments': { lab: environment } },
    files: { '.vscode/settings.json': { 'txlens.environments': planted, 'txlens.activeEnvironment': 'planted' } },
    extensions: ['other-editor'],
  });
  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
});

test("in an untrusted workspace the user's own environments work, and the workspace's are not used", async () => {
  expect(await editor.evaluate((vscode) => vscode.workspace.isTrusted)).toBe(false);
  await editor.openSidebar();
  await editor.row('Transactions', new RegExp(xids.dirty)).waitFor();
  expect(await editor.view('Environments').getByRole('treeitem').allInnerTexts()).toEqual([
    expect.stringMatching(/^lab/),
  ]);
  await editor.start('txlens.addEnvironment');
  await editor.picker.getByText('This workspace is not trusted').waitFor();
  await screenshot(editor.page, 'untrusted');
  await editor.page.keyboard.press('Escape');
  // An open view would start TxLens ahead of the stand-in for another editor.
  await editor.run('workbench.view.explorer');
});

test('the copied configuration calls the lab, and a write waits for the click in the editor', async () => {
  const configuration = await copyConfiguration();
  expect(configuration).toEqual({ command: '/bin/sh', args: [join(process.env.TXLENS_HOME!, 'relay/relay.sh')] });
  copied = await launch(owner, { ...configuration, env: { PATH: '' } });
  expect((await copied.call('getAbnormalSessions')).text).toContain(`${xids.dirty}|RollbackFailed(12)`);

  const before = await writeCount();
  const write = copied.call('dubbo_invoke', refund);
  await editor.webview.getByText('sdk-stdio').waitFor();
  await editor.webview.getByText('1694000000000087810').waitFor();
  expect(await writeCount()).toBe(before);
  await approveButton().click();
  expect((await write).text).toContain('<data>\ntrue\n');
  expect(await writeCount()).toBe(before + 1);
});

test('a client that goes takes its approval page with it', async () => {
  await using leaving = new AsyncDisposableStack();
  const { call } = await launch(leaving, {
    command: '/bin/sh',
    args: [join(process.env.TXLENS_HOME!, 'relay/relay.sh')],
  });
  call('dubbo_invoke', refund).catch(() => {});
  await approveButton().waitFor();
  await leaving.disposeAsync();
  await expect.poll(() => editor.page.getByRole('tab', { name: /TxLens approval/ }).count()).toBe(0);
});

test('this remote window has no TCP port that could be forwarded', async () => {
  const { remoteName, handles } = await editor.evaluate((vscode) => {
    type Report = { libuv: { type: string; localEndpoint?: object; remoteEndpoint?: object }[]; workers: Report[] };
    const report = process.report.getReport() as Report;
    return { remoteName: vscode.env.remoteName, handles: [report, ...report.workers].flatMap(({ libuv }) => libuv) };
  });
  expect(remoteName).toBeDefined();
  const tcp = handles.filter(({ type }) => type === 'tcp');
  expect(tcp).not.toEqual([]);
  expect(tcp.filter(({ localEndpoint, remoteEndpoint }) => localEndpoint && !remoteEndpoint)).toEqual([]);
});

test('the client carries on after a reload, and the write that was waiting is not sent', async () => {
  const before = await writeCount();
  const write = copied.call('dubbo_invoke', refund);
  await approveButton().waitFor();
  await reloadAs('cursor');
  expect(await write).toMatchObject({ isError: true });
  await expect.poll(async () => (await copied.call('getAbnormalSessions')).text).toContain(xids.dirty);
  expect(await writeCount()).toBe(before);
});

test('Cursor is given a command that reaches this window, and it is withdrawn when the window ends', async () => {
  await expect.poll(cursorCalls).toMatchObject([{ name: 'TxLens', server: { env: { ELECTRON_RUN_AS_NODE: '1' } } }]);
  const { call } = await launch(owner, cursorCalls()[0].server);
  const write = call('dubbo_invoke', refund);
  await editor.webview.getByRole('button', { name: 'Reject' }).click();
  expect((await write).text).toContain('did not approve');

  await reloadAs('plain');
  await expect.poll(() => cursorCalls().slice(1)).toEqual([{ unregistered: 'TxLens' }]);
});

test('an editor with neither API still serves a copied configuration', async () => {
  await expect.poll(async () => (await copied.call('getAbnormalSessions')).text).toContain(xids.dirty);
  expect(await copyConfiguration()).toMatchObject({ command: '/bin/sh' });
});
