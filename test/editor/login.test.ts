// The Log In command in real VS Code, against stand-ins for both admins.
import { beforeAll, expect, test, vi } from 'vitest';
import { SNIPPET } from '../../src/core/dubbo/admin/credentials.ts';
import { standInAdmin } from '../stand-ins/admin.ts';
import { screenshot } from '../support/chromium.ts';
import { fileOwner } from '../support/core.ts';
import { openWindow, type Window } from './window.ts';

const owner = fileOwner();
const [java, go] = [await standInAdmin(owner, 'java'), await standInAdmin(owner, 'go')];
let editor: Window;

const row = (name: RegExp) => editor.row('Dubbo Services', name);
const press = (name: string) => editor.page.getByRole('dialog').getByRole('button', { name }).click();
const copy = (text: string) => editor.evaluate((vscode, given) => vscode.env.clipboard.writeText(given), text);

async function start(env: RegExp, way: RegExp): Promise<void> {
  await editor.start('txlens.logIn');
  await editor.pick(env);
  await editor.pick(way);
}

beforeAll(async () => {
  editor = await openWindow(owner);
  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.setSetting('txlens.activeEnvironment', 'prod');
  await editor.setSetting('txlens.environments', {
    prod: { type: 'dubbo-admin', admin_url: java.url },
    next: { type: 'dubbo-admin', admin_url: go.url },
  });
  await editor.openSidebar();
  await vi.waitUntil(async () => (await editor.mcpTools()).includes('dubbo_list_services'), 30_000);
});

test('single sign-on shows the snippet, takes a copied request, and fills the sidebar', async () => {
  await row(/wants a login/).waitFor();
  await screenshot(editor.page, 'login-wanted');
  await row(/^Log In/).click();
  await editor.pick(/^Single sign-on/);
  await editor.page.getByRole('dialog').getByText(SNIPPET).waitFor();
  await screenshot(editor.page, 'login-sign-on');
  await press('Copy Snippet');
  await editor.page.getByRole('dialog').getByText('The snippet is copied').waitFor();
  expect(await editor.evaluate((vscode) => vscode.env.clipboard.readText())).toBe(SNIPPET);

  await copy(`curl ^"${java.url}/api/dev/services^" ^\r\n  -H ^"Authorization: ${java.token}^"`);
  await press('Log In from Clipboard');
  await editor.notice(/Logged in to prod/).waitFor();
  await row(/^OrderService/).waitFor();
  await screenshot(editor.page, 'login-done');
  expect(await editor.callTool('dubbo_list_services')).toContain('lab.OrderService');
});

test('a wrong password can be tried again, and an agent has the login at once', async () => {
  expect(await editor.callTool('dubbo_list_services', { env: 'next' }).catch(String)).toContain('txlens login next');
  await start(/^next/, /^User name/);
  await editor.type('User name (', 'admin');
  await editor.type('Password of admin', 'wrong');
  await editor.notice(/did not accept the user name/).waitFor();
  await screenshot(editor.page, 'login-refused');
  await editor.page.getByRole('button', { name: 'Try Again' }).click();
  await editor.pick(/^User name/);
  await editor.type('User name (', 'admin');
  await editor.type('Password of admin', go.account.password);
  await editor.notice(/Logged in to next/).waitFor();
  expect(await editor.callTool('dubbo_list_services', { env: 'next' })).toContain('lab.OrderService');
});
