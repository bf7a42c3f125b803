// Repairs from the sidebar and the palette, on a real coordinator.
import { beforeAll, expect, test } from 'vitest';
import { databaseKeys } from '../lab/seata/coordinator.ts';
import { seataAt, standInCoordinator } from '../stand-ins/seata.ts';
import { armed } from '../support/approval-browser.ts';
import { screenshot } from '../support/chromium.ts';
import { fileOwner } from '../support/core.ts';
import { repairableStore } from '../support/repairable.ts';
import { ownSeataLab } from '../support/seata-lab.ts';
import { openWindow, type Window } from './window.ts';

const { lab, keys, run, play } = ownSeataLab();
const owner = fileOwner();
const newer = repairableStore();
let editor: Window;

beforeAll(async () => {
  for (const scenario of ['dirty-write', 'dirty-on-update', 'dirty-scale', 'orphan-lock']) await play(scenario);
  editor = await openWindow(owner);
  await editor.setSetting('txlens.activeEnvironment', 'lab');
  await editor.setSetting('txlens.environments', {
    lab: { ...keys, ...databaseKeys('seata.store', lab.store), 'seata.store.repair': true },
    newer: seataAt(await standInCoordinator(owner, newer.store)),
  });
  await editor.openSidebar();
});

/** Opens a row's menu, and gives the commands in it that lead to the approval page. */
const repairsOf = async (name: RegExp) =>
  (await editor.menuOf('Transactions', name)).filter((label) => label.endsWith('…'));

test('a failed transaction is retried from its menu, once its row is put back', async () => {
  expect(await repairsOf(/^createOrder · RollbackFailed/)).toEqual([
    'Retry Failed Transaction…',
    'Force Delete Transaction…',
  ]);
  await screenshot(editor.page, 'repair-menu');
  await editor.choose('Retry Failed Transaction…');
  await editor.notice(/The retry would fail again.*with Open SQL on the transaction's page/).waitFor();
  await screenshot(editor.page, 'repair-refused');
  await editor.evaluate((vscode) => vscode.commands.executeCommand('notifications.clearAll'));

  run('UPDATE stock.stock SET quantity = 98 WHERE id = 1');
  await editor.menuOf('Transactions', /^createOrder · RollbackFailed/);
  await editor.choose('Retry Failed Transaction…');
  const approve = await armed(editor.webview);
  await screenshot(editor.page, 'repair-page');
  expect(await editor.notice(/Retry the failed transaction/).count()).toBe(0);
  await approve.click();
  await editor.notice(/The rollback finished/).waitFor();
  await editor.row('Transactions', /^createOrder · RollbackFailed/).waitFor({ state: 'detached' });
  expect(run('SELECT quantity, balance FROM stock.stock JOIN account.account USING (id) WHERE id = 1')).toBe(
    '100\t1000.00',
  );
});

test('from the palette, a picker finds a lock, and several transactions', async () => {
  await editor.evaluate((vscode) => vscode.commands.executeCommand('notifications.clearAll'));
  await editor.start('txlens.deleteGlobalLock');
  await editor.page.getByRole('option', { name: /^stock:6/ }).click();
  await (await armed(editor.webview)).click();
  await editor.notice(/The locks are free/).waitFor();

  await editor.start('txlens.forceDeleteGlobalSession');
  for (const name of [/^payOrder/, /^changePrice/])
    await editor.page.locator('.quick-input-list').getByRole('checkbox', { name }).first().click();
  await screenshot(editor.page, 'repair-picker');
  await editor.page.keyboard.press('Enter');
  await editor.webview.getByRole('heading', { name: /2 transactions/ }).waitFor();
  await (await armed(editor.webview)).click();
  await editor.notice(/2 done/).waitFor();
  expect(run('SELECT COUNT(*) FROM seata.lock_table')).toBe('0');
});

test('the audit view has each of them', async () => {
  await editor.page.getByRole('button', { name: /^Audit Log/ }).click();
  await editor.row('Audit Log', /^deleteGlobalSession · done · lab/).click();
  await editor.row('Audit Log', /^Backup/).click();
  await editor.page.getByRole('code').getByText('txlens-evidence').waitFor();
  await screenshot(editor.page, 'audit');
  await editor.evaluate((vscode) => vscode.commands.executeCommand('workbench.action.closeAllEditors'));
  await editor.row('Audit Log', /^deleteGlobalSession · done · lab/).click();
  expect(await editor.row('Audit Log', /^changeGlobalStatus · (done|refused)/).count()).toBe(2);
});

test('on a newer server, each row offers what its status takes', async () => {
  await editor.setSetting('txlens.activeEnvironment', 'newer');
  const offered = async (name: RegExp) => [await repairsOf(name), await editor.page.keyboard.press('Escape')][0];
  const deletes = ['Delete Transaction…', 'Force Delete Transaction…'];
  expect(await offered(/^order4/)).toEqual(['Send Phase Two Now…', 'Pause Retries…', ...deletes]);
  expect(await offered(/^order3/)).toEqual(['Retry Failed Transaction…', ...deletes]);
  await editor.expand('Transactions', /^order3/);
  expect(await offered(/^stock · AT/)).toEqual(['Delete Branch…', 'Force Delete Branch…']);
});

test('with two windows, the one that the client belongs to asks', async () => {
  const second = await editor.openAnother();
  await expect.poll(second.mcpTools).toContain('stopGlobalSession');
  const reply = second.callTool('stopGlobalSession', newer.inputs.stopGlobalSession, { confirm: true }).catch(String);
  const reject = second.webview.getByRole('button', { name: 'Reject' });
  await reject.waitFor();
  expect(await editor.page.getByRole('tab', { name: /TxLens approval/ }).count()).toBe(0);
  await reject.click();
  expect(await reply).toContain('did not approve');
});
