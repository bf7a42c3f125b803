// From the sample to a repaired dirty write, on a real coordinator.
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { beforeAll, expect, test } from 'vitest';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { faultProxy, type FaultProxy } from '../stand-ins/fault-proxy.ts';
import { seriousFindings } from '../support/accessibility.ts';
import { armed } from '../support/approval-browser.ts';
import { screenshot } from '../support/chromium.ts';
import { fileOwner } from '../support/core.ts';
import { ownSeataLab } from '../support/seata-lab.ts';
import { openWindow, type Window } from './window.ts';

const { lab, run, play } = ownSeataLab();
const owner = fileOwner();
let editor: Window;
let coordinator: FaultProxy;
let xid: string;

const press = (name: string | RegExp) => editor.webview.getByRole('button', { name }).first().click();
const verdict = (name: string) => editor.webview.getByRole('heading', { level: 1, name }).waitFor();
const cells = (row: RegExp) => editor.webview.getByRole('row', { name: row }).locator('th, td').allInnerTexts();
const badge = () =>
  editor.page
    .getByRole('tab', { name: /^TxLens/ })
    .locator('.badge-content')
    .innerText();
const refreshEvery = (seconds: number) => editor.setSetting('txlens.refreshSeconds', seconds);
const clipboard = () => editor.evaluate((vscode) => vscode.env.clipboard.readText());

/** The coordinator's password is not among them: it is in the editor's secret storage. */
const useKeys = (more: object) =>
  editor.setSetting('txlens.environments', {
    lab: { 'seata.url': coordinator.url, 'seata.username': 'seata', ...lab.evidenceSources, ...more },
  });

beforeAll(async () => {
  [xid] = await play('dirty-write');
  coordinator = await faultProxy(owner, lab.coordinator.url);
  editor = await openWindow(owner);
  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
});

test('the sample needs no server, and its page passes axe in every theme and in a narrow column', async () => {
  await editor.run('txlens.openSample');
  await verdict('Dirty write');
  expect(await editor.webview.getByRole('button', { name: /^Retry/ }).isDisabled()).toBe(true);
  expect((await cells(/^stock:1 /)).at(-1)).toMatch(/127\.0\.0\.2:\d+:\d+/);
  for (const theme of ['Dark Modern', 'High Contrast', 'High Contrast Light', 'Light Modern']) {
    await editor.useTheme(theme);
    expect(await seriousFindings(editor.webview)).toEqual([]);
    await screenshot(editor.page, `sample ${theme}`);
  }

  await editor.page.setViewportSize({ width: 640, height: 1400 });
  await expect.poll(() => editor.webview.locator('html').evaluate((root) => root.clientWidth)).toBeLessThan(400);
  expect(await editor.webview.locator('html').evaluate((root) => root.scrollWidth - root.clientWidth)).toBe(0);
  expect(await seriousFindings(editor.webview)).toEqual([]);
  await screenshot(editor.page, 'sample narrow');
  await editor.page.setViewportSize({ width: 1280, height: 1000 });
  await editor.run('workbench.action.closeAllEditors');
});

test('the lab is added, its stuck transaction has a badge, and a click on that shows the changed value', async () => {
  await editor.start('txlens.addEnvironment');
  await editor.type('start from an example', coordinator.url);
  await editor.picker.getByPlaceholder('What is at').waitFor();
  await editor.pick('Seata');
  await editor.type('User name', 'seata');
  await editor.type('Password of seata', 'seata');
  await editor.type('A name for the environment', 'lab');
  await editor.notice('lab is connected.').waitFor();
  await editor.run('notifications.clearAll');
  await useKeys({ ...databaseKeys('seata.store', lab.store), 'seata.store.repair': true });
  await editor.row('Transactions', /^createOrder · RollbackFailed\(12\) · \d+s · order-service/).click();
  await verdict('Dirty write');
  await expect.poll(badge).toBe('1');
  expect(await cells(/^stock\(id=1\)/)).toEqual(['stock(id=1)', 'quantity', '100', '98', '148 Changed since']);
  expect(await editor.webview.locator('mark.bad').allInnerTexts()).toEqual(['148']);
  expect((await cells(/^stock AT/)).join()).toMatch(/Registered.*Found a dirty row.*Rows are dirty/s);
  await editor.webview.getByText(/branchRollback failed/).waitFor();
  await screenshot(editor.page, 'incident');
});

test("the page's buttons give the SQL and the retry, and the page then shows the end", async () => {
  await press('Open SQL');
  const script = () => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.getText() ?? '');
  await expect.poll(script).toContain('Step 1');
  await screenshot(editor.page, 'incident-sql');
  const [, letThrough, applyAgain] = (await script()).split(/^-- Step.*$/m);
  await editor.run('workbench.action.revertAndCloseActiveEditor');
  run(`USE stock; ${letThrough}`);

  await press(/^Retry the failed transaction/);
  await editor.page.getByRole('tab', { name: /TxLens approval/ }).waitFor();
  const approve = await armed(editor.webview);
  expect(await seriousFindings(editor.webview)).toEqual([]);
  await approve.click();
  await editor.notice(/The rollback finished/).waitFor();
  await editor.webview.getByText(/It was rolled back|It is finished and holds nothing/).waitFor();
  await editor.webview.getByText(/run its other steps/).waitFor();
  await editor.row('Transactions', 'Nothing is stuck.').waitFor();
  await screenshot(editor.page, 'incident-repaired');
  run(`USE stock; ${applyAgain}`);
  expect(run('SELECT quantity FROM stock.stock WHERE id = 1')).toBe('150');
  await editor.run('workbench.action.closeAllEditors');
  await editor.run('notifications.clearAll');
});

test('a watched environment gives one notice, which leads to the page', async () => {
  await refreshEvery(1);
  await editor.run('txlens.watch', { kind: 'environment', env: 'lab' });
  await editor.row('Environments', /^lab · active · watched/).waitFor();
  run(`CREATE TABLE account.contact (id INT PRIMARY KEY, phone VARCHAR(20), note VARCHAR(40));
       INSERT INTO account.contact VALUES (1, '13812345678', 'a')`);
  xid = await lab.shop.do(
    'begin <b>changePhone</b> 60000',
    "at account UPDATE contact SET phone = '13900001111', note = '<img src=x>|`' WHERE id = 1",
    "sql account UPDATE contact SET phone = '13700002222' WHERE id = 1",
  );
  await lab.shop.do('rollback').catch(String);
  const notice = editor.notice('lab: <b>changePhone</b> is stuck at RollbackFailed(12).');
  await notice.waitFor();
  await screenshot(editor.page, 'watch');
  await editor.page.getByRole('button', { name: 'Diagnose', exact: true }).click();
  await verdict('Dirty write');
  await sleep(3000);
  expect(await notice.count()).toBe(0);
  await editor.run('txlens.unwatch', { kind: 'environment', env: 'lab' });
});

test('Reveal takes a person, and what is exported stays masked and opens again', async () => {
  const phones = async () => (await cells(/ phone /)).slice(2).join(' ');
  const reveal = editor.webview.getByRole('button', { name: 'Reveal' });
  await reveal.evaluate((button: { click(): void }) => button.click());
  await press('Copy Markdown');
  await expect.poll(clipboard).toContain('`` <img src=x>\\|` ``');
  expect(await phones()).toBe('138****5678 139****1111 137****2222 Changed since');
  expect(await editor.webview.locator('html').innerHTML()).not.toContain('13700002222');
  expect(await editor.webview.locator('img, h2 b').count()).toBe(0);

  await reveal.focus();
  await editor.page.keyboard.press('Enter');
  await expect.poll(phones).toBe('13812345678 13900001111 13700002222 Changed since');

  const exported = (ending: string) => join(editor.workspace, `incident-${xid.split(':').at(-1)}.${ending}`);
  for (const [format, ending] of [
    [/^Markdown/, 'md'],
    [/^Evidence file/, 'txlens.json'],
  ] as const) {
    await press('Export…');
    await editor.pick(format);
    await editor.picker.getByRole('button', { name: 'OK' }).click();
    await expect.poll(() => readFileSync(exported(ending), 'utf8')).toContain('137****2222');
    expect(readFileSync(exported(ending), 'utf8')).not.toMatch(/13812345678|13900001111|13700002222/);
  }
  await editor.run('workbench.action.closeAllEditors');
  await editor.evaluate(
    (vscode, path) => vscode.commands.executeCommand('txlens.openEvidence', vscode.Uri.file(path)),
    exported('txlens.json'),
  );
  await editor.webview.getByText('This is saved evidence.').waitFor();
  expect(await phones()).toBe('138****5678 139****1111 137****2222 Changed since');
  await editor.run('workbench.action.closeAllEditors');
});

test('a file that is no evidence gives a page with the cause', async () => {
  await editor.evaluate(
    (vscode, path) => vscode.commands.executeCommand('txlens.openEvidence', vscode.Uri.file(path)),
    join(editor.home, 'data/User/settings.json'),
  );
  await editor.webview.getByText('is not an evidence file').waitFor();
  expect(await seriousFindings(editor.webview)).toEqual([]);
  await screenshot(editor.page, 'no-diagnosis');
  await editor.run('workbench.action.closeAllEditors');
});

test('locks are grouped by table, and each view has a search and copies several rows', async () => {
  const running = await lab.shop.do(
    'begin importStock 600000',
    'at stock UPDATE stock SET quantity = 5 WHERE id IN (10, 11)',
  );
  await editor.row('Locks', 'stock · 2 · stock').waitFor();
  await editor.row('Locks', 'contact · 1 · account').waitFor();
  await screenshot(editor.page, 'locks');
  await refreshEvery(0);
  // The change of a setting redraws the views once more.
  await sleep(2000);

  await editor.row('Locks', /^stock:10/).click();
  await editor.webview.getByText('It is running and within its timeout.').waitFor();
  await editor.row('Locks', /^contact:1/).click({ modifiers: ['Control'] });
  await editor.page.keyboard.press('Control+C');
  await expect.poll(async () => (await clipboard()).split('\n').toSorted()).toEqual([running, xid].toSorted());

  await editor.start('txlens.searchLocks');
  await editor.picker.locator('.quick-input-box input').fill('stock：11');
  await editor.pick(/^stock:11/);
  await editor.row('Locks', 'stock · 1 · stock').waitFor();
  await editor.start('txlens.searchTransactions');
  await editor.picker.locator('.quick-input-box input').fill('importStock');
  await screenshot(editor.page, 'search-picker');
  await editor.pick(/^importStock/);
  await editor.row('Transactions', /^importStock · Begin/).waitFor();
  expect(await editor.row('Transactions', /changePhone/).count()).toBe(0);
  await screenshot(editor.page, 'search');
  await editor.row('Transactions', /Click to clear/).click();
  await editor.row('Locks', /^Row: stock:11/).click();
  await editor.row('Transactions', /changePhone/).waitFor();
});

test('a server that goes away is a row with the cause, and comes back by itself', async () => {
  await useKeys({});
  await refreshEvery(1);
  await coordinator.set('killed');
  await editor.row('Transactions', /^Cannot reach/).waitFor();
  await editor.row('Locks', /^Try Again/).waitFor();
  await press('Refresh');
  await editor.webview
    .getByText(/Cannot reach/)
    .first()
    .waitFor();
  expect(await seriousFindings(editor.webview)).toEqual([]);
  await screenshot(editor.page, 'server-gone');

  await coordinator.set('none');
  await editor.row('Transactions', /changePhone/).waitFor();
  await press(/^(Refresh|Try Again)/);
  await verdict('Nothing is wrong');
});

test('nothing is asked while the sidebar is out of sight', async () => {
  const before = coordinator.bytes();
  await expect.poll(coordinator.bytes).toBeGreaterThan(before);
  await editor.run('workbench.view.explorer');
  await sleep(2000);
  const settled = coordinator.bytes();
  await sleep(3000);
  expect(coordinator.bytes()).toBe(settled);
});
