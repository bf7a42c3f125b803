// Calling the lab's providers by hand, in one window. An untrusted one follows.
import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, expect, inject, test } from 'vitest';
import { tcpServer } from '../stand-ins/listen.ts';
import { armed } from '../support/approval-browser.ts';
import { screenshot } from '../support/chromium.ts';
import { core, fileOwner } from '../support/core.ts';
import { openWindow, type Window } from './window.ts';

const { registry } = inject('lab').environment;
const service = 'lab.OrderService:2.0.0';
const direct = core({ lab: { registry } });
const writeCount = async () => (await direct.value('dubbo_invoke', { service, method: 'getWriteCount' })).value;
const files = { 'dubbo-calls/paid.dubbo.json': readFileSync('test/calls/format-1.dubbo.json', 'utf8') };

const owner = fileOwner();
let editor: Window;

const lens = (name: string | RegExp) => editor.page.locator('.codelens-decoration a', { hasText: name }).last();
const activeText = () => editor.evaluate((vscode) => vscode.window.activeTextEditor?.document.getText());
const replies = () =>
  editor.evaluate((vscode) =>
    vscode.window.visibleTextEditors.flatMap(({ document }) =>
      document.languageId === 'dubbo-reply' ? document.getText() : [],
    ),
  );
const reply = async () => (await replies()).join('');
const marks = () =>
  editor.evaluate((vscode) => {
    const { document } = vscode.window.activeTextEditor!;
    return vscode.languages.getDiagnostics(document.uri).map((one) => `${document.getText(one.range)}: ${one.message}`);
  });

/** Replaces the text of the call in focus. A `|` in it is the cursor. */
const write = (call: object) =>
  editor.evaluate(
    async (vscode, text) => {
      const active = vscode.window.activeTextEditor!;
      await active.edit((edit) => edit.replace(new vscode.Range(0, 0, 9999, 0), text.replace('"|"', '')));
      const cursor = active.document.positionAt(text.indexOf('"|"'));
      await vscode.window.showTextDocument(active.document, { selection: new vscode.Range(cursor, cursor) });
    },
    JSON.stringify({ format: 1, service, ...call }, undefined, 2),
  );

const openSaved = () =>
  editor.evaluate(
    (vscode, path) => vscode.window.showTextDocument(vscode.Uri.file(path), { viewColumn: 1 }).then(() => {}),
    join(editor.workspace, 'dubbo-calls/paid.dubbo.json'),
  );

async function approve(): Promise<void> {
  await (await armed(editor.webview)).click();
}

beforeAll(async () => {
  const environments = {
    lab: { registry, timezone: 'Asia/Shanghai', read_methods: 'failChecked' },
    twin: { registry, timezone: 'UTC', data_masking: false },
    open: { registry, readonly: false },
    prod: { registry, readonly: true },
    down: { registry: 'zookeeper://127.0.0.1:1', timeout: 500 },
  };
  const settings = { 'txlens.environments': environments, 'txlens.activeEnvironment': 'lab', 'files.autoSave': 'off' };
  editor = await openWindow(owner, { files, settings });
});

test('from the palette to a reply, with completion and errors on the way', async () => {
  await editor.start('txlens.invoke');
  await editor.picker.getByRole('option', { name: /TypeService/ }).waitFor();
  await editor.page.keyboard.type('queryOrd');
  await editor.picker.getByRole('option', { name: /TypeService/ }).waitFor({ state: 'detached' });
  await screenshot(editor.page, 'invoke-search');
  await editor.pick(/OrderService/);
  await editor.pick(/^lab.OrderService:2.0.0/);
  await editor.pick(/queryOrders/);
  await expect.poll(activeText).toContain('"status": "CREATED"');

  await write({ method: 'queryOrders(OrderQuery)', args: [{ page: 1.5, szie: 1, ids: ['7', 'x'] }] });
  await expect
    .poll(marks)
    .toEqual([
      expect.stringMatching(/^1.5: args\[0\].page does not fit int/),
      expect.stringMatching(/^"szie": .* Did you mean size\?/),
      expect.stringMatching(/^"x": args\[0\].ids\[1\] does not fit Long/),
    ]);
  await expect.poll(() => editor.page.locator('.squiggly-error').count()).toBe(3);
  await screenshot(editor.page, 'invoke-errors');

  await write({ method: 'queryOrders(OrderQuery)', args: [{ ids: ['1694000000000087810'], status: '|' }] });
  await editor.page.keyboard.type('"');
  await editor.page.locator('.suggest-widget').getByText('SHIPPED').waitFor();
  await screenshot(editor.page, 'invoke-completion');
  await editor.page.locator('.suggest-widget').getByText('PAID').click();
  await expect.poll(activeText).toMatch(/"status": "PAID"\n/);

  await lens('Run on lab').click();
  await expect.poll(reply).toMatch(/^\/\/ lab: \d+ ms, provider 127.0.0.1:\d+\n[^]*"id": 1694000000000087810,/);
  expect(await reply()).toContain('"phone": "138****5678"');
  await editor.page.getByText('OrderQuery', { exact: true }).waitFor();
  await lens('Run on lab').waitFor();
  await screenshot(editor.page, 'invoke-reply');
});

test('a row opens its own version, and Java source asks only what it leaves open', async () => {
  await editor.openSidebar();
  await editor.row('Dubbo Services', /^TypeService/).click();
  await editor.row('Dubbo Services', /^no version/).click();
  const row = editor.row('Dubbo Services', /^failChecked/);
  await row.hover();
  await row.getByRole('button', { name: /^Invoke/ }).click();
  await expect.poll(activeText).toContain('"service": "lab.TypeService",');
  await editor.page.getByRole('button', { name: /^Run Call on the Active/ }).click();
  await expect.poll(reply).toMatch(/lab: failed[^]*✖ The call threw[^]*OrderException[^]*Next: /);
  await screenshot(editor.page, 'invoke-exception');

  await editor.start('txlens.invoke', { kind: 'method', service: 'lab.TypeService', method: 'showItems(List<Item>)' });
  await editor.pick(/TypeService:3.0.0/);
  await expect.poll(activeText).toMatch(/TypeService:3.0.0[^]*"sku": ""/);
  await editor.start('txlens.invoke', { kind: 'method', service, method: 'find' });
  await editor.pick(/find\(String, int\)/);
  await expect.poll(activeText).toContain('"method": "find(String, int)"');

  await editor.start('txlens.invoke', { kind: 'method', service: 'lab.ArchiveService', method: 'findArchived' });
  await editor.type('publishes no metadata', 'findArchived(long, int)');
  await expect.poll(marks).toEqual([expect.stringContaining('no metadata')]);
  await editor.page.keyboard.press('Control+Enter');
  await expect.poll(reply).toContain('"order 0 of 0"');
});

test('a write is sent once, after its click, and a slow call can be cancelled', async () => {
  const before = await writeCount();
  await write({ method: 'issueRefund', args: ['7', '19.90'] });
  await lens('Run on lab · a write, after your approval').click();
  await editor.webview.getByRole('button', { name: 'Reject' }).click();
  await expect.poll(reply).toContain('The call was not approved');
  await lens('Run Elsewhere…').click();
  await editor.pick(/^prod/);
  await editor.pick('Any provider');
  // The pointer is left over a tab, whose tooltip would cover the buttons.
  await editor.page.mouse.move(700, 600);
  await expect.poll(reply).toContain('env.prod.readonly is true');
  expect(await writeCount()).toBe(before);

  await lens('Run on lab').click();
  await approve();
  await expect.poll(reply).toMatch(/\ntrue\n$/);
  await editor.setSetting('txlens.activeEnvironment', 'open');
  await lens('Run on open · a write, sent at once').dblclick({ delay: 80 });
  await expect.poll(reply).toMatch(/^\/\/ open: \d+ ms/);
  expect(await writeCount()).toBe(before + 2);

  await write({ service: 'lab.TypeService', method: 'sleep', args: [20_000], timeout: 30_000 });
  await lens('Run on open').click();
  await lens('Cancel').click();
  await expect.poll(reply).toContain('The call was cancelled');
  await editor.setSetting('txlens.activeEnvironment', 'lab');
});

test('a reply of over 1 MB is shown whole', async () => {
  await write({ method: 'listVariedOrders', args: [1900] });
  await editor.run('txlens.runCall');
  await expect.poll(async () => (await reply()).length).toBeGreaterThan(1_000_000);
  expect(JSON.parse((await reply()).replace(/^\/\/.*/gm, ''))).toHaveLength(1900);
});

test('a secret is sent, but reaches neither the file nor the history', async () => {
  await editor.run('txlens.invoke', { kind: 'method', service, method: 'getAttachments' });
  await write({ method: 'getAttachments', attachments: { sign: 'hunter2', contact: '13812345678' } });
  await editor.page.keyboard.press('Control+s');
  await editor.notice('Secrets are not saved: attachments.sign').waitFor();
  const file = join(editor.workspace, 'dubbo-calls/OrderService.getAttachments.dubbo.json');
  await expect.poll(() => readFileSync(file, 'utf8')).toContain('"sign": "${secret}"');
  await lens('Run on lab').click();
  await expect.poll(reply).toContain('"sign": "hunter2"');
  await screenshot(editor.page, 'invoke-secret');

  const history = join(process.env.TXLENS_HOME!, 'call-history');
  const stored = readdirSync(history).map((name) => readFileSync(join(history, name), 'utf8'));
  expect(stored.join()).toContain('138****5678');
  expect(stored.join()).not.toMatch(/hunter2|13812345678/);

  await write({ method: 'getAttachments', attachments: { token: 'hunter3' } });
  await editor.run('workbench.action.files.saveWithoutFormatting');
  await editor.notice('was saved with what may be a secret').waitFor();
  await editor.run('notifications.clearAll');
});

test('the sidebar opens a saved call and one from the history', async () => {
  await editor.run('txlens.calls.focus');
  await editor.page.getByRole('heading', { name: 'Dubbo Services' }).click();
  await editor.row('Dubbo Calls', /^paid/).click();
  await expect.poll(activeText).toContain('查询已支付的订单');
  await lens('Run on lab').click();
  await editor.type('The value of attachments.accessToken', 'hunter4');
  await expect.poll(reply).toMatch(/Only these fields are shown[^]*"id": 1694000000000087810/);

  await editor.row('Dubbo Calls', /^getAttachments · lab/).click();
  await expect.poll(marks).toEqual(['"138****5678": This value is masked. Write the real one.']);
  await lens('Run on lab').hover();
  await screenshot(editor.page, 'invoke-history');
  await editor.start('txlens.clearCallHistory');
  await editor.page.getByRole('dialog').getByRole('button', { name: 'Clear' }).click();
  await editor.row('Dubbo Calls', 'No call has been run.').waitFor();
});

test('two environments are compared in the diff editor', async () => {
  async function compare(call: object, other: RegExp, clicks = 0) {
    await editor.run('workbench.action.closeEditorsInOtherGroups');
    await openSaved();
    await write(call);
    await editor.start('txlens.compareCall');
    await editor.pick(/^lab/);
    await editor.pick(other);
    for (const env of ['lab', 'twin'].slice(0, clicks)) {
      await editor.webview.getByText(`Environment: ${env}`).waitFor();
      await approve();
    }
    await editor.page.locator('.monaco-diff-editor').waitFor();
    await expect.poll(replies).toHaveLength(2);
    return replies();
  }
  // Their zones and their masking differ, which is no difference in the replies.
  const [left, right] = await compare({ method: 'getOrder', args: ['7'] }, /^twin/);
  expect(left).toMatch(/The replies are the same[^]*138\*{4}5678/);
  expect(right).toBe(left);

  const failed = await compare({ method: 'getOrder', args: ['7'] }, /^down/);
  expect(failed.filter((text) => text.includes('✖'))).toEqual([expect.stringContaining('Cannot read ZooKeeper')]);
  await screenshot(editor.page, 'invoke-compare');

  const before = await writeCount();
  await compare({ method: 'issueRefund', args: ['7', '1.00'] }, /^twin/, 2);
  expect(await writeCount()).toBe(before + 2);
});

test("neither activation nor an untrusted workspace's call causes a request", async () => {
  let connections = 0;
  const silent = await tcpServer(owner, () => connections++);
  const settings = {
    'txlens.environments': { lab: { registry: `zookeeper://127.0.0.1:${silent.port}`, 'seata.url': silent.url } },
  };
  editor = await openWindow(owner, { files, settings, isTrusted: false });
  await openSaved();
  await lens('Trust this workspace').waitFor();
  await editor.run('editor.action.triggerSuggest');
  await editor.run('txlens.runCall');
  await editor.notice('This workspace is not trusted').waitFor();
  await screenshot(editor.page, 'invoke-untrusted');
  expect(connections).toBe(0);

  // The user's own search does reach it, so the count above could have risen.
  await editor.start('txlens.invoke');
  await expect.poll(() => connections).toBeGreaterThan(0);
});
