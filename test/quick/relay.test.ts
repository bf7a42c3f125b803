// The built relay and the SDK's client. A window here is the real listener and server, with a test for its person.
import { spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import type { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { SUPPORTED_PROTOCOL_VERSIONS, ToolListChangedNotificationSchema } from '@modelcontextprotocol/sdk/types.js';
import { beforeEach, expect, test, vi } from 'vitest';
import type { Approver } from '../../src/core/pipeline/approval.ts';
import { announcementPath, windowsFolder } from '../../src/mcp/relay/announcements.ts';
import { PROTOCOL_VERSIONS } from '../../src/mcp/relay/answers.ts';
import { directLaunch, installRelay, lastingLaunch } from '../../src/mcp/relay/install.ts';
import { WindowListener } from '../../src/mcp/relay/listener.ts';
import { serveLines } from '../../src/mcp/stdio.ts';
import { toProperties } from '../lab/lab.ts';
import { recordedStore, seataAt, standInCoordinator } from '../stand-ins/seata.ts';
import { txlens } from '../support/cli.ts';
import { core, scratchFolder, testOwner, type Environments } from '../support/core.ts';
import { cli, launch } from '../support/mcp.ts';
import { repairableStore } from '../support/repairable.ts';

const bundle = join(cli, '../relay.js');
const unused = { 'seata.url': '127.0.0.1:1' };
const patiently = { timeout: 10_000 };

beforeEach(() => void vi.stubEnv('TXLENS_HOME', join(scratchFolder(), "张三's $home")));

async function openWindow(
  environments: Environments,
  { folders = [] as string[], approver = undefined as Approver | undefined } = {},
) {
  const { host, file } = core(environments, approver);
  const listener = new WindowListener((socket) => {
    void serveLines(host, socket, socket).then((server) => socket.on('close', () => void server.close()));
  });
  testOwner().defer(() => listener.dispose());
  await listener.announce(folders);
  return { listener, file };
}

async function startRelay({ cwd = scratchFolder(), own = '' } = {}) {
  await installRelay(bundle);
  const relay = await launch(testOwner(), { ...(own ? directLaunch(own) : lastingLaunch()), cwd, stderr: 'ignore' });
  return {
    ...relay,
    /** Each window of a test has an environment of its own name. */
    window: async () => /(\w+) is active/.exec((await relay.call('dubbo_list_envs')).text)?.[1],
    toolsChanged: () =>
      new Promise((resolve) => relay.client.setNotificationHandler(ToolListChangedNotificationSchema, resolve)),
  };
}

/** A window whose person never answers. `pages` has the signal of each approval page. */
async function windowWithRepair() {
  const { store, inputs } = repairableStore();
  const environments = { lab: seataAt(await standInCoordinator(testOwner(), store)) };
  const pages: AbortSignal[] = [];
  const approver: Approver = (_request, signal) => (pages.push(signal), once(signal, 'abort').then(() => false));
  const open = () => openWindow(environments, { approver });
  return { ...(await open()), open, pages, store, input: inputs.deleteGlobalSession };
}

const toLines = (...messages: object[]) => messages.map((one) => JSON.stringify({ jsonrpc: '2.0', ...one })).join('\n');
const initialize = {
  id: 1,
  method: 'initialize',
  params: { protocolVersion: '2025-06-18', capabilities: {}, clientInfo: { name: 'script', version: '1' } },
};

test('txlens mcp --editor keeps the digits of a long, answers bad lines, and exits when stdin closes', async () => {
  await openWindow({ lab: seataAt(await standInCoordinator(testOwner(), recordedStore('db'))) });
  const params = { name: 'queryGlobalLock', arguments: { branchId: JSON.rawJSON('6224837590218674179') } };
  const input = [
    '{"jsonrpc',
    '{"hello": 1}',
    `"${'x'.repeat(5 * 2 ** 20)}"`,
    toLines({ id: 0, method: 'tools/list' }, initialize, { id: 2, method: 'tools/call', params }),
  ].join('\r\n');
  const { code, stdout, stderr } = await txlens(['mcp', '--editor'], { input });
  expect(
    stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  ).toMatchObject([
    { error: { code: -32700 } },
    { error: { code: -32600 } },
    { error: { message: expect.stringContaining('over 4 MB') } },
    { id: 0, error: { message: 'Send initialize first.' } },
    { id: 1, result: { protocolVersion: '2025-06-18' } },
    { id: 2, result: { content: [{ text: expect.stringMatching(/^2 locks/) }] } },
  ]);
  expect({ code, stderr }).toEqual({ code: 0, stderr: '' });
});

test.for([
  ['mcp', '--editor', '--config', 'x'],
  ['--config', 'x', 'mcp', '--editor'],
])('--editor with --config is wrong usage (%#)', async (args) => {
  expect(await txlens(args)).toEqual({ code: 2, stdout: '', stderr: expect.stringContaining('Leave out --config') });
});

test('with no window the client is told what to do, and it works once one opens', async () => {
  expect(PROTOCOL_VERSIONS).toEqual(SUPPORTED_PROTOCOL_VERSIONS);
  const { client, call, toolsChanged } = await startRelay();
  const advice = expect.stringMatching(/^No editor window .*\nNext: Open VS Code/);
  expect((await client.listTools()).tools).toMatchObject([{ name: 'dubbo_list_envs', description: advice }]);
  expect(await call('healthCheck')).toEqual({ isError: true, text: advice });
  await expect(client.getPrompt({ name: 'health' })).rejects.toThrow('No editor window');

  const [, { file }] = await Promise.all([toolsChanged(), openWindow({ lab: unused })]);
  const names = async () => (await client.listTools()).tools.map(({ name }) => name);
  expect(await names()).toContain('healthCheck');

  const changed = toolsChanged();
  writeFileSync(file, toProperties({}));
  await changed;
  expect(await names()).not.toContain('healthCheck');
});

test("the installed relay speaks the editor's language, and an upgrade replaces it in place", async () => {
  const older = join(scratchFolder(), 'relay.js');
  writeFileSync(older, 'process.exit(1)');
  await installRelay(older);
  const copied = lastingLaunch();
  await installRelay(bundle, JSON.parse(readFileSync('l10n/bundle.l10n.zh-cn.json', 'utf8')));
  const { call } = await launch(testOwner(), { ...copied, stderr: 'ignore' });
  expect((await call('healthCheck')).text).toMatch(/^本机上没有.*\n下一步：/);
});

test('a client gets its own window, else the one that holds its folder most closely, else the last focused', async () => {
  const root = scratchFolder();
  for (const folder of ['shop/order/src', 'shop-2']) mkdirSync(join(root, folder), { recursive: true });
  symlinkSync(join(root, 'shop/order'), join(root, 'link'));
  await openWindow({ order: unused }, { folders: [join(root, 'gone'), join(root, 'link')] });
  const shop = await openWindow({ shop: unused }, { folders: [join(root, 'shop')] });
  const empty = await openWindow({ empty: unused });
  const chosen = async (folder: string, own?: string) => (await startRelay({ cwd: join(root, folder), own })).window();

  expect(await chosen('shop/order/src')).toBe('order');
  expect(await chosen('shop')).toBe('shop');
  expect(await chosen('shop', empty.listener.id)).toBe('empty');
  expect(await chosen('shop-2', 'closed')).toBe('empty');
  await shop.listener.announce([join(root, 'shop')]);
  expect(await chosen('.')).toBe('shop');
});

test('announcements are private, stale and broken ones are passed over, and a new window clears the stale', async () => {
  const { listener } = await openWindow({ live: unused });
  expect([windowsFolder(), announcementPath(listener.id)].map((path) => statSync(path).mode & 0o777)).toEqual([
    0o700, 0o600,
  ]);
  const killed = { v: 1, host: hostname(), pid: spawnSync('true').pid, folders: [], focusedAt: Date.now() + 1000 };
  const left = { killed, elsewhere: { ...killed, host: 'another' }, newer: { v: 2 }, odd: { v: 1, folders: 1 } };
  for (const [id, fields] of Object.entries(left))
    writeFileSync(announcementPath(id), JSON.stringify({ ...fields, id }));
  writeFileSync(announcementPath('cut'), '{"v": 1');
  expect(await (await startRelay()).window()).toBe('live');

  listener.dispose();
  (await openWindow({})).listener.dispose();
  expect(readdirSync(windowsFolder()).toSorted()).toEqual(['cut.json', 'elsewhere.json', 'newer.json', 'odd.json']);
});

test('a window mends a home folder that was removed, and names one that is too long for a socket', async () => {
  const { listener } = await openWindow({ live: unused });
  rmSync(process.env.TXLENS_HOME!, { recursive: true });
  await listener.announce([]);
  expect(await (await startRelay()).window()).toBe('live');

  vi.stubEnv('TXLENS_HOME', join(scratchFolder(), 'x'.repeat(120)));
  await expect(openWindow({})).rejects.toMatchObject({ next: expect.stringContaining('short path') });
});

test('progress and cancellation pass through, and a client that goes ends its approval page', async () => {
  const { pages, input, store } = await windowWithRepair();
  const cancel = new AbortController();
  const onprogress = ({ message = '' }) => message.includes('approval page') && void setTimeout(() => cancel.abort());
  const first = await startRelay();
  await expect(first.call('deleteGlobalSession', input, { signal: cancel.signal, onprogress })).rejects.toThrow(
    'abort',
  );
  await expect.poll(() => pages[0]?.aborted, patiently).toBe(true);

  const killed = ({ client }: typeof first) => process.kill((client.transport as StdioClientTransport).pid!, 'SIGKILL');
  for (const [index, leave] of [killed, ({ client }: typeof first) => client.close()].entries()) {
    const relay = await startRelay();
    relay.call('deleteGlobalSession', input).catch(() => {});
    await expect.poll(() => pages[index + 1]?.aborted, patiently).toBe(false);
    await leave(relay);
    await expect.poll(() => pages[index + 1].aborted, patiently).toBe(true);
  }
  expect(store.repairs).toEqual([]);
});

test('a reload fails the call in flight and never repeats it; later calls wait for the same window', async () => {
  const { listener, open, pages, input } = await windowWithRepair();
  const relay = await startRelay();
  await openWindow({ other: unused }, { folders: [scratchFolder()] });
  const inFlight = relay.call('deleteGlobalSession', input);
  await expect.poll(() => pages, patiently).toHaveLength(1);
  listener.dispose();
  expect(await inFlight).toEqual({
    isError: true,
    text: expect.stringMatching(/may have been sent.\nNext: .*Audit Log/),
  });

  await expect(relay.call('deleteGlobalSession', input, { timeout: 100 })).rejects.toThrow('timed out');
  const waiting = relay.window();
  await sleep(600);
  await open();
  expect(await waiting).toBe('lab');
  await relay.call('getAbnormalSessions');
  expect(pages).toHaveLength(1);
});

test('a window that does not come back makes way for another', async () => {
  await openWindow({ other: unused });
  const { listener } = await openWindow({ closed: unused }, { folders: [scratchFolder()] });
  const relay = await startRelay();
  expect(await relay.window()).toBe('closed');
  listener.dispose();
  await relay.toolsChanged();
  expect(await relay.window()).toBe('other');
});

test('after a reload, a call that counts on a switch does not go to the active environment', async () => {
  const seata = seataAt(await standInCoordinator(testOwner(), recordedStore('db')));
  const { listener } = await openWindow({ prod: seata, test: seata });
  const { call, toolsChanged } = await startRelay();
  await call('dubbo_switch_env', { env: 'test' });
  listener.dispose();
  await Promise.all([toolsChanged(), openWindow({ prod: seata, test: seata })]);

  expect(await call('queryGlobalLock')).toEqual({
    isError: true,
    text: expect.stringContaining('dubbo_switch_env again'),
  });
  expect((await call('queryGlobalLock', { env: 'prod' })).text).toMatch(/^\[prod\]/);
  await call('dubbo_switch_env', { env: 'test' });
  expect((await call('queryGlobalLock')).text).toMatch(/^\[test\]/);
});
