// One window, in the order that a new user meets things.
import { beforeAll, expect, inject, test } from 'vitest';
import { tcpServer } from '../stand-ins/listen.ts';
import { generatedStore, seataAt, standInCoordinator, standInNamingServer } from '../stand-ins/seata.ts';
import { screenshot } from '../support/chromium.ts';
import { core, fileOwner } from '../support/core.ts';
import { openWindow, type Window } from './window.ts';

const { environment, xids } = inject('lab');
const service = 'lab.OrderService:2.0.0';
const refund = { service, method: 'issueRefund', args: ['1694000000000087810', '19.90'] };
const direct = core({ lab: environment });
const writeCount = async () => (await direct.value('dubbo_invoke', { service, method: 'getWriteCount' })).value;

const owner = fileOwner();
let editor: Window;
const row = (view: string, name: string | RegExp) => editor.row(view, name);
const rows = (view: string) =>
  editor
    .view(view)
    .getByRole('treeitem')
    .allInnerTexts()
    .then((texts) => texts.join('\n'));
const statusBar = () => editor.page.locator('[id="txlens.txlens.txlens.environment"]');

beforeAll(async () => {
  // A workspace must not be able to add a server or loosen a guard.
  const planted = { lab: { readonly: false }, planted: { 'seata.url': '127.0.0.1:1' } };
  editor = await openWindow(owner, {
    files: { '.vscode/settings.json': { 'txlens.environments': planted, 'txlens.activeEnvironment': 'planted' } },
  });
});

test('with no configuration, the sidebar and the MCP server say how to add one', async () => {
  await editor.openSidebar();
  await editor.view('Environments').getByRole('button', { name: 'Open Sample Incident' }).waitFor();
  await screenshot(editor.page, 'welcome');
  await expect.poll(editor.mcpTools).toEqual(['dubbo_list_envs', 'dubbo_switch_env']);
  expect(await editor.callTool('dubbo_list_envs')).toContain('txlens.environments');
});

test("an agent finds the failed transaction and calls a provider through VS Code's own MCP client", async () => {
  const stores = {
    orders: generatedStore('db', 45, () => ({ transactionName: 'bulk $(bug) <b>' })),
    points: generatedStore('file', 0),
  };
  const naming = await standInNamingServer(owner, {
    orders: { vGroups: ['order_group'], nodes: [await standInCoordinator(owner, stores.orders)] },
    points: { nodes: [await standInCoordinator(owner, stores.points)] },
  });
  await editor.setSetting('txlens.activeEnvironment', 'lab');
  await editor.setSetting('txlens.environments', {
    lab: { ...environment, timezone: 'Asia/Shanghai' },
    prod: { ...seataAt(naming), registry: environment.registry },
    down: { 'seata.url': '127.0.0.1:1', registry: '127.0.0.1:1' },
    silent: seataAt(await tcpServer(owner, () => {})),
    typo: { 'seata.url': '127.0.0.1:1', read_only: true },
  });
  await expect.poll(editor.mcpTools).toHaveLength(22);

  expect(await editor.callTool('getAbnormalSessions')).toContain(`${xids.dirty}|RollbackFailed(12)|failed`);
  expect(
    await editor.callTool('queryGlobalLock', { paramDto: { tableName: 'stock', pk: '1', timeStart: '2020-01-01' } }),
  ).toContain(xids.dirty);
  const order = await editor.callTool(
    'dubbo_invoke',
    { service, method: 'getOrder', args: ['1694000000000087810'] },
    { confirm: true },
  );
  expect(order).toMatch(/"createdAt":"2026-01-02T11:04:05.678\+08:00".*"id":1694000000000087810,/);
});

test('a person sees the same in the sidebar', async () => {
  await row('TC Clusters', /127\.0\.0\.\d:\d+ · Seata/).waitFor();
  await editor.expand('Transactions', new RegExp(`createOrder · RollbackFailed\\(12\\) .* ${xids.dirty}`));
  await row('Transactions', /^stock · AT/).waitFor();
  await row('Dubbo Services', /^OrderService/).click();
  await row('Dubbo Services', /^2\.0\.0$/).click();
  await row('Dubbo Services', 'createOrder(Order) · String').waitFor();
  await row('Locks', /^stock:12 /).waitFor();
  expect(await rows('Environments')).not.toContain('planted');
  await screenshot(editor.page, 'sidebar');

  await editor.expand('Locks', /^stock:10 /);
  await row('Locks', /^importStock · Begin\(1\)/).waitFor();
});

test('a write reaches the provider after the click, and not without it', async () => {
  const before = await writeCount();
  const approve = editor.webview.getByRole('button', { name: 'Approve' });
  const closed = () => editor.page.getByRole('tab', { name: /TxLens approval/ }).waitFor({ state: 'detached' });

  const rejected = editor.callTool('dubbo_invoke', refund, { confirm: true }).catch(String);
  await editor.webview.getByRole('button', { name: 'Reject' }).click();
  expect(await rejected).toContain('did not approve');
  await closed();

  const dismissed = editor.callTool('dubbo_invoke', refund, { confirm: true }).catch(String);
  await approve.waitFor();
  await editor.evaluate((vscode) => vscode.commands.executeCommand('workbench.action.closeAllEditors'));
  expect(await dismissed).toContain('did not approve');
  await closed();

  const approved = editor.callTool('dubbo_invoke', refund, { confirm: true });
  await expect.poll(() => approve.isEnabled()).toBe(true);
  await approve.evaluate((button: { click(): void }) => button.click());
  await editor.page.keyboard.press('Space');
  await screenshot(editor.page, 'approval');
  expect(await writeCount()).toBe(before);

  await approve.click();
  expect(await approved).toContain('<data>\ntrue\n');
  expect(await writeCount()).toBe(before + 1);
  await closed();
});

test('the status bar switches the sidebar and the agent at once', async () => {
  await statusBar().click();
  await editor.page.getByRole('option', { name: 'prod' }).click();
  await row('Transactions', 'public/orders').waitFor();
  expect(await statusBar().innerText()).toContain('prod');
  expect(await editor.callTool('getTCNameSpaces')).toMatch(/^\[prod\] 2 clusters/);
  await row('Transactions', /^bulk/).first().waitFor();
  expect(await rows('Transactions')).toMatch(/bulk \$\s?\(bug\) <b>/);

  await editor.setSetting('workbench.colorTheme', 'Default Dark Modern');
  const waiting = editor.callTool('dubbo_invoke', refund, { confirm: true }).catch(String);
  await editor.webview.getByText('Production: prod').waitFor();
  await screenshot(editor.page, 'production');
  await editor.webview.getByRole('button', { name: 'Reject' }).click();
  await waiting;
});

test('Load More adds the next page', async () => {
  await editor.view('Transactions').getByRole('treeitem').first().focus();
  async function scrollTo(name: string | RegExp) {
    await editor.view('Transactions').locator('.monaco-list').hover();
    await expect
      .poll(async () => (await editor.page.mouse.wheel(0, 100), row('Transactions', name).count()), { interval: 20 })
      .toBe(1);
    return row('Transactions', name);
  }
  await (await scrollTo('Load More · 20 of 45')).click();
  await (await scrollTo('Load More · 40 of 45')).click();
  expect(await (await scrollTo(/:7000000000000000000$/)).innerText()).toContain('bulk');
});

test('a failed load is a row with the cause and a way out, and the other environments still work', async () => {
  await editor.setSetting('txlens.activeEnvironment', 'silent');
  await row('Transactions', 'Loading…').waitFor();
  expect(await rows('Transactions')).not.toContain('bulk');
  await row('Transactions', /did not answer within/).waitFor();

  await editor.setSetting('txlens.activeEnvironment', 'down');
  await row('Transactions', /^Cannot reach http:\/\/127.0.0.1:1/).waitFor();
  await row('Locks', /^Try Again/).waitFor();
  await row('Dubbo Services', /^Cannot read ZooKeeper/).waitFor();
  await screenshot(editor.page, 'unreachable');

  await editor.setSetting('txlens.activeEnvironment', 'typo');
  await row('Transactions', /^Edit Environments · Did you mean readonly\?/).waitFor();

  await row('Environments', /^lab/).click();
  await row('Transactions', new RegExp(xids.dirty)).waitFor();
  expect(await editor.callTool('queryGlobalLock')).toMatch(/^\[lab\]/);
});
