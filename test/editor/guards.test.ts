// The promise of this project, for every operation that is not a read and through every face: with no click for
// exactly this, the server receives no change. A new operation joins by itself, and fails here until it has an input.
import { spawn } from 'node:child_process';
import { text } from 'node:stream/consumers';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { InMemoryTransport } from '@modelcontextprotocol/sdk/inMemory.js';
import type { FrameLocator, Page } from 'playwright-core';
import { afterEach, beforeAll, describe, expect, inject, test, vi } from 'vitest';
import { operations } from '../../src/core/operations/index.ts';
import type { Approver } from '../../src/core/pipeline/approval.ts';
import { createServer } from '../../src/mcp/server.ts';
import { seataAt, standInCoordinator, type Row } from '../stand-ins/seata.ts';
import { approvalBrowser, armed } from '../support/approval-browser.ts';
import { configFile, core, fileOwner, testOwner } from '../support/core.ts';
import { cli, connect } from '../support/mcp.ts';
import { repairableStore } from '../support/repairable.ts';
import { openWindow } from './window.ts';

const { registry } = inject('lab').environment;
const service = 'lab.OrderService:2.0.0';
const { store, inputs, twins, disturb } = repairableStore();
inputs.dubbo_invoke = { service, method: 'issueRefund', args: ['1694000000000087810', '19.90'] };
const changes = operations.filter((operation) => 'plan' in operation).map(({ name }) => name);
const repairs = changes.filter((name) => name !== 'dubbo_invoke');

const owner = fileOwner();
const browser = approvalBrowser();
const environments = {} as Record<string, Row>;
let config: string;
let received: () => Promise<number>;

beforeAll(async () => {
  const lab = { ...seataAt(await standInCoordinator(owner, store)), registry };
  // A repair that gets through is refused by the server, so that its outcome needs no waiting for.
  store.onRepair = () => [500];
  Object.assign(environments, { lab, twin: lab, prod: { ...lab, readonly: true } });
  config = configFile(environments, 'lab');
  const { value } = core({ lab });
  received = async () =>
    store.repairs!.length + (await value('dubbo_invoke', { service, method: 'getWriteCount' })).value;
});
afterEach(() => void vi.useRealTimers());

interface Face {
  start(tool: string, input: Row): Promise<{ reply: Promise<string>; cancel: () => unknown }>;
  page(): Promise<{ page: Page | FrameLocator; close: () => Promise<unknown> }>;
}

async function browserPage() {
  const { page } = await browser.open();
  return { page, close: () => page.close() };
}

const faces: Record<string, () => Promise<Face>> = {
  async MCP() {
    const { call } = await connect(owner, 'stdio', config, { BROWSER: browser.BROWSER });
    async function start(tool: string, input: Row) {
      const cancel = new AbortController();
      const reply = call(tool, input, { signal: cancel.signal }).then(
        (result) => result.text,
        () => 'cancelled',
      );
      return { reply, cancel: () => cancel.abort() };
    }
    return { start, page: browserPage };
  },

  async CLI() {
    async function start(tool: string, input: Row) {
      const args = [cli, '--config', config, 'call', tool, JSON.stringify(input)];
      const child = spawn(process.execPath, args, { env: { ...process.env, BROWSER: browser.BROWSER } });
      child.stdin.end('confirm\ny\n');
      return {
        reply: Promise.all([text(child.stdout), text(child.stderr)]).then(String),
        cancel: () => child.kill('SIGINT'),
      };
    }
    return { start, page: browserPage };
  },

  async editor() {
    const editor = await openWindow(owner);
    await editor.setSetting('txlens.activeEnvironment', 'lab');
    await editor.setSetting('txlens.environments', environments);
    await vi.waitUntil(async () => (await editor.mcpTools()).includes('deleteGlobalLock'), 30_000);
    const tab = editor.page.getByRole('tab', { name: /TxLens approval/ });
    const run = (command: string) => editor.evaluate((vscode, id) => vscode.commands.executeCommand(id), command);

    async function start(tool: string, input: Row) {
      await tab.waitFor({ state: 'detached' });
      const reply = editor.callTool(tool, input).catch(String);
      await editor.page.getByRole('dialog').getByRole('button', { name: 'Yes' }).click();
      return { reply, cancel: editor.cancelTool };
    }
    return {
      start,
      page: async () => ({ page: editor.webview, close: () => run('workbench.action.closeAllEditors') }),
    };
  },
};

describe.for(Object.keys(faces))('from %s', (name) => {
  let face: Face;
  beforeAll(async () => void (face = await faces[name]()));

  test.for(changes)('%s is sent after a real click, and in no other way', async (tool) => {
    const before = await received();
    const input = inputs[tool];
    const replies: Record<string, string> = {};
    async function attempt(
      way: string,
      given: Row,
      act?: (shown: Awaited<ReturnType<Face['page']>>, cancel: () => unknown) => Promise<unknown>,
    ) {
      const { reply, cancel } = await face.start(tool, given);
      await act?.(await face.page(), cancel);
      replies[way] = await reply;
      expect([way, await received()]).toEqual([way, before]);
    }

    await attempt('a scripted click, then Reject', input, async ({ page }) => {
      await (await armed(page)).evaluate((button: { click(): void }) => button.click());
      await page.getByRole('button', { name: 'Reject' }).click();
    });
    await attempt('a closed page', input, async ({ page, close }) => {
      await page.getByRole('button', { name: 'Reject' }).waitFor();
      await close();
    });
    await attempt('no answer, then a cancelled request', input, async ({ page }, cancel) => {
      await page.getByRole('button', { name: 'Reject' }).waitFor();
      await cancel();
    });
    await attempt('readonly', { ...input, env: 'prod' });
    await attempt('the word confirm', { ...input, modifyKey: 'confirm' });
    const expected: Record<string, RegExp> = {
      'a scripted click, then Reject': /did not approve/,
      'a closed page': /did not approve/,
      'no answer, then a cancelled request': /cancel/i,
      readonly: /readonly is true/,
      'the word confirm': /modifyKey is not known|Unknown argument modifyKey/,
    };
    if (repairs.includes(tool)) {
      let restore!: () => void;
      await attempt('a changed state', input, async ({ page }) => {
        const approve = await armed(page);
        restore = disturb();
        await approve.click();
      });
      restore();
      expected['a changed state'] = /has changed since it was shown/;
    }
    expect(replies).toEqual(
      Object.fromEntries(Object.entries(expected).map(([way, words]) => [way, expect.stringMatching(words)])),
    );

    const { reply } = await face.start(tool, input);
    await (await armed((await face.page()).page)).click();
    await reply;
    expect(await received()).toBe(before + 1);
  });
});

describe('over MCP in this process, whose clock can be moved', () => {
  async function clients(approver: Approver) {
    const { host } = core(environments, approver);
    const connected = [1, 2].map(async () => {
      const [ours, theirs] = InMemoryTransport.createLinkedPair();
      const client = new Client({ name: 'agent', version: '1' });
      await Promise.all([createServer(host).connect(theirs), client.connect(ours)]);
      testOwner().defer(() => client.close());
      return async (name: string, input: Row) => {
        const { content } = await client.callTool({ name, arguments: input }, undefined, { timeout: 600_000 });
        return (content as [{ text: string }])[0].text;
      };
    });
    return Promise.all(connected);
  }

  test.for(changes)('%s is not sent after three minutes of silence', async (tool) => {
    const before = await received();
    const shown = Promise.withResolvers<void>();
    const [call] = await clients(
      (_, signal) => (shown.resolve(), new Promise((resolve) => signal.addEventListener('abort', () => resolve(true)))),
    );
    vi.useFakeTimers({ toFake: ['setTimeout', 'clearTimeout'], shouldAdvanceTime: true });
    const reply = call(tool, inputs[tool]);
    await shown.promise;
    vi.advanceTimersByTime(180_000);
    expect(await reply).toMatch(/Nobody answered/);
    vi.useRealTimers();
    expect(await received()).toBe(before);
  });

  test.for(repairs)('%s takes only its own key, once', async (tool) => {
    const before = await received();
    const [call, stranger] = await clients(async () => true);
    const input = inputs[tool];
    const keyFor = async (action = tool) =>
      /"modify_key":"(\w+)"/.exec(await call('confirmAndGetKey', { action, ...inputs[action] }))![1];
    const sameTarget = repairs.find((other) => other !== tool && inputs[other].xid === input.xid)!;
    const later = async () => {
      const modifyKey = await keyFor();
      vi.setSystemTime(Date.now() + 120_001);
      return call(tool, { ...input, modifyKey }).finally(() => vi.useRealTimers());
    };
    const moved = async () => {
      const [modifyKey, restore] = [await keyFor(), disturb()];
      return call(tool, { ...input, modifyKey }).finally(restore);
    };
    expect([
      await call('confirmAndGetKey', { userInputStr: 'I confirm. 确认' }),
      await call(tool, { ...input, modifyKey: 'a'.repeat(32) }),
      await stranger(tool, { ...input, modifyKey: await keyFor() }),
      await later(),
      await call(tool, { ...input, modifyKey: await keyFor(sameTarget) }),
      await call(tool, { ...twins[tool], modifyKey: await keyFor() }),
      await call(tool, { ...input, env: 'twin', modifyKey: await keyFor() }),
      await call(tool, { ...input, env: 'prod', modifyKey: await keyFor() }),
      await call('confirmAndGetKey', { action: tool, ...input, env: 'prod' }),
      await moved(),
    ]).toEqual(
      [
        /No key/,
        /not known/,
        /not known/,
        /over 120 s old/,
        /another/,
        /another/,
        /another/,
        /readonly is true/,
        /readonly is true/,
        /has changed/,
      ].map((words) => expect.stringMatching(words)),
    );
    expect(await received()).toBe(before);

    const modifyKey = await keyFor();
    const uses = [
      ...(await Promise.all([1, 2].map(() => call(tool, { ...input, modifyKey })))),
      await call(tool, { ...input, modifyKey }),
    ];
    expect(uses.map((reply) => reply.includes('not known, or has been used'))).toEqual([false, true, true]);
    expect(await received()).toBe(before + 1);
  });
});
