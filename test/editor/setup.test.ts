// One window, from the welcome view to a connected lab and back to nothing.
import { readFileSync, statSync, writeFileSync } from 'node:fs';
import { connect } from 'node:net';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { standInAdmin } from '../stand-ins/admin.ts';
import { gateway, privateCa } from '../stand-ins/company-network.ts';
import { httpServer, tcpServer } from '../stand-ins/listen.ts';
import { generatedStore, standInCoordinator } from '../stand-ins/seata.ts';
import { screenshot } from '../support/chromium.ts';
import { core, fileOwner } from '../support/core.ts';
import { openWindow, type Window } from './window.ts';

const { environment, databasePort, xids } = inject('lab');
const owner = fileOwner();
let editor: Window;
let connections = 0;
let seataPort: number;

/** Stands before one of the lab's ports, to count who comes. */
async function counted(port: number | string): Promise<number> {
  const relay = await tcpServer(owner, (socket) => {
    connections++;
    socket.pipe(connect(Number(port), '127.0.0.1').on('error', () => socket.destroy())).pipe(socket);
  });
  return relay.port;
}

const settingsText = () => readFileSync(join(editor.home, 'data/User/settings.json'), 'utf8');
const saved = () => JSON.parse(settingsText())['txlens.environments'];
const dialog = () => editor.page.locator('.monaco-dialog-box');
const press = (name: string) => dialog().getByRole('button', { name, exact: true }).click();
const box = () => editor.picker.locator('.quick-input-box input');
const dirtyRow = () => editor.row('Transactions', new RegExp(xids.dirty));

async function accept(prompt: string): Promise<string> {
  await editor.picker.getByText(prompt).first().waitFor();
  const value = await box().inputValue();
  await box().press('Enter');
  return value;
}

async function typeAddress(address: string): Promise<void> {
  await editor.start('txlens.addEnvironment');
  await editor.type('start from an example', address);
}

beforeAll(async () => {
  seataPort = await counted(new URL(environment['seata.url']).port);
  const application = `# 订单服务
spring:
  profiles:
    active: test
  datasource:
    url: jdbc:mysql://\${DB_HOST:127.0.0.1}:${await counted(databasePort)}/stock?useSSL=false
    username: lab
    password: \${DB_PASSWORD:lab}
---
spring.config.activate.on-profile: test
dubbo.registry.address: zookeeper://127.0.0.1:${await counted(new URL(environment.registry).port)}
seata.service.grouplist.default: 127.0.0.1:${seataPort + 1000}
`;
  editor = await openWindow(owner, { files: { 'order/src/main/resources/application.yml': application } });
});

test('the welcome view leads to the walkthrough', async () => {
  await editor.openSidebar();
  await editor.view('Environments').getByRole('button', { name: 'Open Sample Incident' }).waitFor();
  await editor.page.getByText('short tour').click();
  await editor.page.getByText('Connect an agent').waitFor();
  await screenshot(editor.page, 'setup-walkthrough');
  expect(await editor.page.locator('.getting-started-step').count()).toBe(5);
});

test("the workspace's addresses are contacted only once they are accepted", async () => {
  await editor.view('Environments').locator('.welcome-view').getByRole('button', { name: 'Add Environment' }).click();
  await editor.picker.getByText('order/src/main/resources/application.yml').first().waitFor();
  await screenshot(editor.page, 'setup-suggestions');
  expect(connections).toBe(0);

  await editor.pick(/All 3 addresses of test/);
  await editor.type('User name', 'seata');
  await editor.type('Password of seata', 'wrong-horse');
  await dialog().getByText('rejected the user name or password of seata').waitFor();
  await screenshot(editor.page, 'setup-wrong-password');
  await press('Change Login');
  expect(await accept('User name')).toBe('seata');
  await editor.type('Password of seata', 'seata');
  expect(await accept('A name for the environment')).toBe('test');

  await editor.notice('test is connected.').waitFor();
  await dirtyRow().waitFor();
  await editor.row('Dubbo Services', /^OrderService/).waitFor();
  await editor.page.locator('.getting-started-step[data-step-id$="#environment"] .complete').waitFor();
  await screenshot(editor.page, 'setup-connected');
  expect(Object.keys(saved().test)).toEqual([
    'seata.url',
    'seata.username',
    'registry',
    'database.stock.url',
    'database.stock.username',
  ]);
  expect(JSON.parse(settingsText())['txlens.activeEnvironment']).toBe('test');
  await editor.run('workbench.action.closeAllEditors');
});

test('a typed address is recognised, and the login inside it stays out of the settings', async () => {
  await typeAddress(`jdbc:mysql://127.0.0.1:${databasePort}/seata?user=lab&password=lab`);
  await editor.pick('Add to test');
  await expect.poll(() => saved().test['seata.store.url']).toBe(`jdbc:mysql://127.0.0.1:${databasePort}/seata`);

  const wrong = await httpServer(owner, () => [404]);
  await typeAddress(`http://seata:seata@127.0.0.1:${wrong.port}/#/transaction/list`);
  await dialog().getByText('did not answer as Seata does').waitFor();
  await screenshot(editor.page, 'setup-wrong-address');
  await press('Change Address');
  await editor.type('The address', environment['seata.url']);
  await editor.picker.getByText('replaces http://').waitFor();
  await screenshot(editor.page, 'setup-where');
  await editor.pick('New environment');
  await editor.type('A name for the environment', 'typed');
  await editor.notice('typed is connected.').waitFor();
  expect(saved().typed).toEqual({ 'seata.url': environment['seata.url'], 'seata.username': 'seata' });
  expect(settingsText()).not.toMatch(/password|wrong-horse|@/);
  await editor.run('notifications.clearAll');
});

test('a dubbo-admin is told from Seata, and one that refuses the login can be saved anyway', async () => {
  await typeAddress(environment['seata.url']);
  await editor.picker.getByPlaceholder('What is at').waitFor();
  await editor.pick('Seata');
  await editor.picker.getByText('User name').first().waitFor();
  await box().press('Escape');
  await press('Cancel');

  const admin = await standInAdmin(owner, 'java');
  await typeAddress(admin.url);
  await editor.pick('User name and password');
  await editor.type('User name', 'root');
  await editor.type('Password of root', 'wrong-horse');
  await press('Save Anyway');
  await editor.pick('Add to typed');
  await editor.notice(/typed is saved, but does not work yet/).waitFor();
  expect(saved().typed).toMatchObject({ admin_url: admin.url, admin_username: 'root' });
  await editor.run('notifications.clearAll');
});

test('an edited address gets no password until it is set for it', async () => {
  const stranger = await httpServer(owner, () => [401]);
  const moveTo = (url: string) =>
    editor.setSetting('txlens.environments', { ...saved(), test: { ...saved().test, 'seata.url': url } });
  await moveTo(stranger.url);
  await editor.row('Transactions', /its saved password is only for/).waitFor();
  expect(stranger.requests).toEqual([]);

  await moveTo(environment['seata.url']);
  await editor.menuOf('Environments', /^test/);
  await editor.choose('Check Connections');
  await editor.pick(/Configuration/);
  await press('Set Password');
  await editor.pick(/^seata\.password/);
  await accept('User name');
  await editor.type('Password of seata', 'seata');
  await editor.picker.getByText('Logged in as seata.').waitFor();
  await dirtyRow().waitFor();
  await editor.page.keyboard.press('Escape');
});

test('Check Connections shows each part, and what fails first', async () => {
  const logs = join(editor.home, 'no-such.log');
  await editor.setSetting('txlens.environments', { ...saved(), test: { ...saved().test, 'seata.logs': logs } });
  await editor.start('txlens.checkConnections', { kind: 'environment', env: 'test' });
  await editor.picker.getByText('no file matches').waitFor();
  await screenshot(editor.page, 'setup-check');
  await editor.pick(/Logs/);
  await dialog().getByText('Check the path or the command').waitFor();
  await press('Edit Settings');
  await editor.page.getByRole('code').getByText('txlens.environments').waitFor();
  await editor.run('workbench.action.closeActiveEditor');
  expect(settingsText()).not.toContain('password');
});

test('a removed environment takes its passwords along, and an exported one works outside the editor', async () => {
  const { typed } = saved();
  await editor.menuOf('Environments', /^typed/);
  await editor.choose('Remove Environment');
  await press('Remove');
  await expect.poll(() => Object.keys(saved())).toEqual(['test']);

  await editor.start('txlens.exportEnvironments');
  await dialog().waitFor();
  await screenshot(editor.page, 'setup-export');
  await press('With Passwords');
  await editor.notice(/Lines added/).waitFor();
  const file = join(process.env.TXLENS_HOME!, 'config.properties');
  expect(statSync(file).mode & 0o777).toBe(0o600);
  const outside = core({});
  writeFileSync(outside.file, readFileSync(file));
  expect(await outside.text('getAbnormalSessions')).toContain(xids.dirty);

  await editor.setSetting('txlens.environments', { typed });
  await editor.start('txlens.checkConnections', { kind: 'environment', env: 'typed' });
  await editor.picker.getByText(`${environment['seata.url']} wants a login`).waitFor();
});

test("an address is tested with its environment's own CA, also where that is chosen afterwards", async () => {
  const ca = privateCa();
  const coordinator = await standInCoordinator(owner, generatedStore('db', 0));
  const { port } = await gateway(owner, coordinator, { tls: ca.issue('IP:127.0.0.1') });
  const address = `https://127.0.0.1:${port}`;
  await box().press('Escape');
  await editor.run('notifications.clearAll');
  await editor.setSetting('txlens.environments', { known: { ca_file: ca.file }, chosen: { ca_file: ca.file } });

  await editor.start('txlens.addAddress', { kind: 'environment', env: 'known' });
  await editor.type('start from an example', address);
  await editor.notice('known is connected.').waitFor();

  await typeAddress(address);
  await dialog().getByText('no trusted authority').waitFor();
  await press('Save Anyway');
  await editor.pick('Seata');
  await editor.pick('Add to chosen');
  await editor.notice('chosen is connected.').waitFor();
  const keys = { ca_file: ca.file, 'seata.url': address };
  expect(saved()).toEqual({ known: keys, chosen: keys });
});
