// From a log to a diagnosis, and between Java and the servers, in one window.
import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Locator } from 'playwright-core';
import { beforeAll, expect, inject, test } from 'vitest';
import type { CodeLens } from 'vscode';
import { tcpServer } from '../stand-ins/listen.ts';
import { screenshot } from '../support/chromium.ts';
import { fileOwner } from '../support/core.ts';
import { openWindow, type Window } from './window.ts';

const { environment, xids } = inject('lab');
const entry = `2027-01-05 20:40:29.140 ERROR 回滚失败 xid = ${xids.dirty} on 10.0.0.1:8091`;
const trace = `${entry}\nio.seata.SQLUndoDirtyException: Has dirty records\n\tat lab.Orders.create(Orders.java:1042)`;

const files = {
  'logs/app.log.1': trace,
  'src/lab/OrderService.java': `package lab;
import lab.Model.*;

public interface OrderService {
    /** 按编号查找 */
    Order getOrder(long id);
    String createOrder(Order order);
}`,
  'src/lab/Orders.java': `\uFEFFpackage lab;

@DubboService(version = "2.0.0")
public class Orders implements OrderService {
    @GlobalTransactional(name = "createOrder")
    /* 下单 😀 */ public String createOrder(Model.Order order) { return ""; }
    @GlobalTransactional(name = "twice") public void one() {}
    @GlobalTransactional(name = "twice") public void other() {}
}`.replaceAll('\n', '\r\n'),
  'src/lab/OrderMapper.java': 'package lab;\npublic interface OrderMapper {\n    int count(long user);\n}',
};

const owner = fileOwner();
let editor: Window;

/** Waits for the transaction's page, and closes it. */
async function diagnosed(xid: string): Promise<void> {
  await editor.webview.getByText(xid).first().waitFor();
  await editor.evaluate(({ window: { tabGroups } }) => tabGroups.close(tabGroups.activeTabGroup.activeTab!));
}

const open = (path: string, line = 0) =>
  editor.evaluate(
    async (vscode, file, at) => {
      await vscode.window.showTextDocument(vscode.Uri.file(file), { selection: new vscode.Range(at, 0, at, 0) });
    },
    join(editor.workspace, path),
    line,
  );
const linksIn = (path: string) =>
  editor.evaluate(
    async (vscode, file) => {
      const { uri } = await vscode.workspace.openTextDocument(file);
      const links = await vscode.commands.executeCommand<object[]>('vscode.executeLinkProvider', uri);
      return links.length;
    },
    join(editor.workspace, path),
  );
const lensesIn = (path: string) =>
  editor.evaluate(
    async (vscode, file) => {
      const { uri } = await vscode.workspace.openTextDocument(file);
      const lenses = await vscode.commands.executeCommand<CodeLens[]>('vscode.executeCodeLensProvider', uri);
      return lenses.map(({ command }) => command!.arguments![0]);
    },
    join(editor.workspace, path),
  );
const link = () => editor.page.locator('.detected-link, .detected-link-active').filter({ visible: true });
/** By position, as the editor draws a link anew while the key is down. */
async function follow(target: Locator = link().last()): Promise<void> {
  const { x, y, height } = (await target.boundingBox())!;
  await editor.page.keyboard.down('ControlOrMeta');
  await editor.page.mouse.click(x + 20, y + height / 2);
  await editor.page.keyboard.up('ControlOrMeta');
}
const clipboard = () => editor.evaluate((vscode) => vscode.env.clipboard.readText());
const transaction = (name: string) => ({ kind: 'transaction', xid: xids.dirty, name });

beforeAll(async () => {
  const settings = { 'txlens.environments': { lab: environment }, 'terminal.integrated.gpuAcceleration': 'off' };
  editor = await openWindow(owner, { files, settings, isTrusted: false });
  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
});

test("the workspace's files give no link, lens or source until it is trusted", async () => {
  await editor.run('txlens.goToSource', transaction('createOrder'));
  await editor.notice(/no source code in an untrusted workspace/).waitFor();
  expect(await lensesIn('src/lab/OrderService.java')).toEqual([]);
  expect(await linksIn('logs/app.log.1')).toBe(0);

  await editor.run('notifications.clearAll');
  await editor.run('workbench.trust.manage');
  await editor.page
    .getByRole('button', { name: /^Trust(,| Ctrl|$)/ })
    .first()
    .click();
  await expect.poll(() => linksIn('logs/app.log.1')).toBe(1);
  await editor.page.keyboard.press('Escape');
  await editor.run('workbench.action.closeAllEditors');
});

test('links need Seata and lenses need Dubbo, and a lens connects to nothing', async () => {
  let connections = 0;
  const registry = await tcpServer(owner, () => connections++);
  await editor.setSetting('txlens.environments', {});
  await expect.poll(() => lensesIn('src/lab/OrderService.java')).toEqual([]);
  await editor.setSetting('txlens.environments', { lab: { registry: `127.0.0.1:${registry.port}` } });
  await expect.poll(() => lensesIn('src/lab/OrderService.java')).toHaveLength(2);
  expect(await linksIn('logs/app.log.1')).toBe(0);
  expect(connections).toBe(0);
  await editor.setSetting('txlens.environments', { lab: environment });
  await expect.poll(() => linksIn('logs/app.log.1')).toBe(1);
});

test('an xid in a log, an output channel or an untitled file is a link', async () => {
  for (const name of ['app.2027-01-05.log', 'app.log.2027-01-05', 'nohup.out', 'notes.txt']) {
    writeFileSync(join(editor.workspace, name), entry);
    expect([name, await linksIn(name)]).toEqual([name, name === 'notes.txt' ? 0 : 1]);
  }
  await open('logs/app.log.1');
  await link().last().hover();
  await editor.page.getByText('Diagnose with TxLens').waitFor();
  await screenshot(editor.page, 'log-link');
  await follow();
  await diagnosed(xids.dirty);

  await editor.run('workbench.action.closeAllEditors');
  await editor.evaluate(async (vscode, content) => {
    await vscode.window.showTextDocument(await vscode.workspace.openTextDocument({ content }));
  }, xids.running);
  await follow();
  await diagnosed(xids.running);

  await editor.run('workbench.action.revertAndCloseActiveEditor');
  await editor.evaluate((vscode, line) => {
    const channel = vscode.window.createOutputChannel('Shop');
    channel.appendLine(line);
    channel.show();
  }, xids.retrying);
  await follow();
  await diagnosed(xids.retrying);
  await editor.run('workbench.action.closePanel');
});

test('the links follow the view through a long log', async () => {
  const lines = Array.from({ length: 20_000 }, (_, line) => `10.0.0.1:8091:${10_000_000 + line}`);
  writeFileSync(join(editor.workspace, 'long.log'), lines.join('\n'));
  await open('long.log');
  await link().first().waitFor();
  await open('long.log', 15_000);
  await link().filter({ hasText: '10015000' }).waitFor();
  expect(await linksIn('long.log')).toBeLessThan(1100);
});

test('in a very large log, an xid far from the start has its link in a hover', async () => {
  writeFileSync(join(editor.workspace, 'large.log'), `${entry}\n`.repeat(40_000) + xids.running);
  await open('large.log');
  await link().first().waitFor();
  await editor.run('cursorBottom');
  await editor.page.locator('.view-line', { hasText: xids.running }).waitFor();
  expect(await link().filter({ hasText: xids.running }).count()).toBe(0);
  await editor.run('editor.action.showHover');
  await editor.page.locator('.monaco-hover').getByText('Diagnose with TxLens').filter({ visible: true }).click();
  await diagnosed(xids.running);
});

test('Diagnose Selection takes a stack trace, asks before it uses the clipboard, and refuses too much', async () => {
  await open('long.log');
  await editor.run('editor.action.selectAll');
  await editor.run('txlens.diagnoseSelection');
  await editor.notice(/takes 200000 at most/).waitFor();
  await editor.run('notifications.clearAll');

  await open('logs/app.log.1');
  await editor.run('editor.action.selectAll');
  await editor.page.getByText('SQLUndoDirtyException').click({ button: 'right' });
  await editor.choose('Diagnose Selection');
  await diagnosed(xids.dirty);

  await open('logs/app.log.1');
  await editor.evaluate((vscode, text) => vscode.env.clipboard.writeText(text), xids.running);
  await editor.start('txlens.diagnoseSelection');
  await expect
    .poll(() => editor.picker.getByRole('option').allInnerTexts())
    .toEqual([expect.stringMatching(/^Current Line/), expect.stringContaining(xids.running)]);
  await screenshot(editor.page, 'diagnose-selection');
  await editor.pick(/Clipboard/);
  await diagnosed(xids.running);
});

test('an xid in the terminal is a link, and a selection there leaves the clipboard as it was', async () => {
  await editor.evaluate((vscode, line) => {
    const output = new vscode.EventEmitter<string>();
    const pty = { onDidWrite: output.event, open: () => output.fire(`${line}\r\n`), close() {} };
    vscode.window.createTerminal({ name: 'shop', pty }).show();
  }, `回滚失败 \x1b[31m${xids.dirty}\x1b[0m 请处理`);
  const shown = editor.page.locator('.xterm-rows').getByText(xids.dirty);
  await shown.hover({ force: true });
  await editor.page.getByText('Diagnose with TxLens (').filter({ visible: true }).waitFor();
  await screenshot(editor.page, 'terminal-link');
  await shown.click({ force: true, modifiers: ['ControlOrMeta'] });
  await diagnosed(xids.dirty);

  await editor.run('workbench.action.terminal.selectAll');
  await shown.click({ force: true, button: 'right' });
  await editor.choose('Diagnose Terminal Selection');
  await diagnosed(xids.dirty);
  expect(await clipboard()).toBe(xids.running);
  await editor.run('workbench.action.closePanel');
});

test("Go to Source opens the stuck transaction's method, offers several, and says when there is none", async () => {
  await editor.start('txlens.goToSource');
  await editor.pick(new RegExp(xids.dirty));
  const selected = () =>
    editor.evaluate(({ window: { activeTextEditor: shown } }) => shown?.document.getText(shown.selection));
  await expect.poll(selected).toBe('createOrder');

  await editor.start('txlens.goToSource', transaction('twice'));
  await editor.picker.getByText('Orders.one()').waitFor();
  await screenshot(editor.page, 'go-to-source');
  await editor.pick(/Orders\.other/);
  await expect.poll(selected).toBe('other');

  await editor.run('txlens.goToSource', transaction('[x](command:evil)'));
  await editor.notice(/No @GlobalTransactional method gives the name \[x\].*Java files searched: 3/).waitFor();
  await editor.run('notifications.clearAll');
});

test('a method is called from its lens, and a mapper has none', async () => {
  await open('src/lab/OrderService.java');
  const lenses = editor.page.locator('.codelens-decoration').getByText('Invoke');
  await expect.poll(() => lenses.count()).toBe(2);
  await screenshot(editor.page, 'invoke-lenses');
  await lenses.first().click();
  const run = editor.page.locator('.codelens-decoration a', { hasText: 'Run on lab' });
  await run.waitFor();
  await editor.evaluate(async ({ window: { activeTextEditor }, Range }) => {
    const text = activeTextEditor!.document.getText().replace('"0"', '1694000000000087810');
    await activeTextEditor!.edit((edit) => edit.replace(new Range(0, 0, 99, 0), text));
  });
  await run.click();
  const shown = () =>
    editor.evaluate(({ window }) => window.visibleTextEditors.map(({ document }) => document.getText()).join());
  await expect
    .poll(shown)
    .toMatch(/"lab.OrderService:2.0.0".*lab: \d+ ms, provider 127.0.0.1.*"id": 1694000000000087810,/s);
  await screenshot(editor.page, 'invoke-from-lens');
  await editor.run('workbench.action.closeEditorsInOtherGroups');
  await editor.run('workbench.action.revertAndCloseActiveEditor');
  await open('src/lab/OrderService.java');
  await expect.poll(() => lenses.count()).toBe(2);

  expect(await lensesIn('src/lab/Orders.java')).toMatchObject([{ method: 'createOrder(Order)' }]);
  expect(await lensesIn('src/lab/OrderMapper.java')).toEqual([]);
  await editor.setSetting('txlens.codeLens', false);
  await expect.poll(() => lenses.count()).toBe(0);
});

test('a file that cannot have its lenses says why in their place', async () => {
  const text = `package lab;\npublic interface Generated {\n${`    // ${'x'.repeat(100)}\n`.repeat(20_000)}}`;
  writeFileSync(join(editor.workspace, 'src/lab/Generated.java'), text);
  await editor.setSetting('txlens.codeLens', true);
  await open('src/lab/Generated.java');
  const lenses = () => editor.page.locator('.codelens-decoration').allInnerTexts();
  await expect.poll(lenses).toEqual([expect.stringContaining('This Java file is larger than 2 MB.')]);
  await screenshot(editor.page, 'lens-failure');
  await editor.setSetting('txlens.codeLens', false);
});

test("any interface has the menu's command", async () => {
  await open('src/lab/OrderMapper.java');
  await editor.page.getByText('count', { exact: true }).click({ button: 'right' });
  await editor.choose('Invoke Dubbo Method at Cursor');
  await expect.poll(() => editor.notice(/OrderMapper/).count()).toBeGreaterThan(0);
  await editor.run('notifications.clearAll');
});

test('Ask Agent leaves its prompt unsent in the chat box, or on the clipboard where there is no chat', async () => {
  await editor.setSetting('chat.disableAIFeatures', false);
  await editor.run('txlens.askAgent', transaction('createOrder'));
  const box = editor.page.locator('.interactive-input-part .view-lines');
  await expect.poll(async () => (await box.innerText()).replace(/\s/g, '')).toContain(`{"xid":"${xids.dirty}"`);
  await screenshot(editor.page, 'ask-agent');
  expect(await editor.page.locator('.interactive-request').count()).toBe(0);

  await editor.setSetting('chat.disableAIFeatures', true);
  await editor.run('txlens.askAgent', transaction('createOrder'));
  await editor.notice(/The prompt was copied/).waitFor();
  expect(await clipboard()).toContain(`diagnoseTransaction with {"xid":"${xids.dirty}","env":"lab"}`);
});
