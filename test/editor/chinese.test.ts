// The extension in an editor whose display language is Simplified Chinese.
import { beforeAll, expect, inject, test } from 'vitest';
import { seriousFindings } from '../support/accessibility.ts';
import { screenshot } from '../support/chromium.ts';
import { fileOwner } from '../support/core.ts';
import { openWindow, type Window } from './window.ts';

const { environment, evidenceSources, xids } = inject('lab');
const owner = fileOwner();
let editor: Window;

beforeAll(async () => {
  editor = await openWindow(owner, { locale: 'zh-cn' });
});

test('views, errors, a diagnosis and its page are in Chinese', async () => {
  await editor.setSetting('txlens.activeEnvironment', 'down');
  await editor.setSetting('txlens.environments', {
    lab: { ...environment, ...evidenceSources },
    down: { 'seata.url': '127.0.0.1:1' },
  });
  await editor.openSidebar();
  await editor.row('事务', /^无法访问/).waitFor();
  await screenshot(editor.page, 'zh unreachable');

  await editor.row('环境', /^lab/).click();
  await editor.row('事务', new RegExp(xids.dirty)).click();
  await editor.webview.getByRole('heading', { level: 1, name: '脏写' }).waitFor();
  expect(await editor.webview.locator('.verdict p').first().innerText()).toMatch(/^\p{Script=Han}/u);
  expect(await editor.webview.locator('html').getAttribute('lang')).toBe('zh-cn');
  expect(await seriousFindings(editor.webview)).toEqual([]);
  await screenshot(editor.page, 'zh incident');
});
