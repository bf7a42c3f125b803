import { beforeAll, describe, expect, inject, test, vi } from 'vitest';
import { approvalBrowser, armed } from '../support/approval-browser.ts';
import { screenshot } from '../support/chromium.ts';
import { txlens } from '../support/cli.ts';
import { configFile, core, fileOwner, testOwner } from '../support/core.ts';
import { connect, serve, transports } from '../support/mcp.ts';

const { environment, xids } = inject('lab');
const nameSpaceDetail = { cluster: process.env.TXLENS_LAB_SEATA_CLUSTER };
const config = configFile(
  { lab: environment, prod: { ...environment, readonly: true }, down: { 'seata.url': '127.0.0.1:1' } },
  'lab',
);
const service = 'lab.OrderService:2.0.0';
const refund = { service, method: 'issueRefund', args: ['1694000000000087810', '19.90'] };

const direct = core({ lab: environment });
const writeCount = async () => (await direct.value('dubbo_invoke', { service, method: 'getWriteCount' })).value;

const owner = fileOwner();
const { BROWSER, open } = approvalBrowser();

async function approvalPage() {
  const { page, link } = await open();
  return { page, link, approve: await armed(page) };
}

describe.for(transports)('over %s', (transport) => {
  let mcp: Awaited<ReturnType<typeof connect>>;
  beforeAll(async () => void (mcp = await connect(owner, transport, config, { BROWSER })));

  test('an agent finds the stuck transaction and its lock, and checks the order', async () => {
    expect((await mcp.client.listTools()).tools).toHaveLength(22);
    expect((await mcp.call('getAbnormalSessions', { nameSpaceDetail })).text).toContain(
      `${xids.dirty}|RollbackFailed(12)|failed`,
    );
    expect(
      (await mcp.call('queryGlobalLock', { nameSpaceDetail, paramDto: { tableName: 'stock', pk: '1' } })).text,
    ).toContain(xids.dirty);
    const order = await mcp.call('dubbo_invoke', {
      service,
      method: 'getOrder',
      args: [JSON.rawJSON('1694000000000087810')],
    });
    expect(order.text).toMatch(/"total":199.90,.*"id":1694000000000087810,.*"phone":"138\*{4}5678"/);
  });

  test('failures are errors with a next step', async () => {
    const failure = (message: RegExp) => ({ isError: true, text: expect.stringMatching(message) });
    expect(await mcp.call('queryGlobalSession', { env: 'down' })).toEqual(failure(/Cannot reach.*\nNext: /));
    expect(await mcp.call('dubbo_invoke', { service, metod: 'x' })).toEqual(failure(/Did you mean method\?/));
    expect(await mcp.call('dubbo_invoke', { service, method: 'getOrder', args: [2 ** 60] })).toEqual(
      failure(/may have rounded/),
    );
    expect(await mcp.call('dubbo_invoke', { ...refund, env: 'prod' })).toEqual(failure(/env.prod.readonly is true/));
    await expect(mcp.call('nothing')).rejects.toThrow('There is no tool named nothing');
  });

  test('a write waits, with progress, and is sent once after a real click', async () => {
    const before = await writeCount();
    const onprogress = vi.fn<() => void>();
    const reply = mcp.call('dubbo_invoke', refund, { onprogress });
    const { page, link, approve } = await approvalPage();
    expect(await page.locator('main').innerText()).toMatch(
      new RegExp(`Environment: lab[^]*"1694000000000087810"[^]*sdk-${transport}`),
    );
    await screenshot(page, 'approval-in-browser');

    await approve.evaluate((button: { click(): void }) => button.click());
    await page.keyboard.press('Space');
    await page.keyboard.press('Enter');
    expect((await fetch(link)).status).toBe(404);
    expect((await fetch(`${link}/approve`, { method: 'POST', headers: { origin: new URL(link).origin } })).status).toBe(
      404,
    );
    expect(await writeCount()).toBe(before);

    await approve.click();
    expect(await reply).toEqual({ isError: false, text: expect.stringContaining('<data>\ntrue\n') });
    expect(await writeCount()).toBe(before + 1);
    expect(onprogress).toHaveBeenCalled();
    expect(await page.getByRole('status').innerText()).toMatch(/^Approved/);
  });

  test('Reject, a closed page and a cancelled call send nothing', async () => {
    const before = await writeCount();
    const refused = { isError: true, text: expect.stringContaining('did not approve') };

    const rejected = mcp.call('dubbo_invoke', refund);
    await (await approvalPage()).page.getByRole('button', { name: 'Reject' }).click();
    expect(await rejected).toEqual(refused);

    const closed = mcp.call('dubbo_invoke', refund);
    await (await approvalPage()).page.close();
    expect(await closed).toEqual(refused);

    const cancel = new AbortController();
    const cancelled = mcp.call('dubbo_invoke', refund, { signal: cancel.signal }).catch(() => 'cancelled');
    const { page, approve } = await approvalPage();
    cancel.abort();
    expect(await cancelled).toBe('cancelled');
    await page.getByText('This request has ended').waitFor();
    expect(await approve.isDisabled()).toBe(true);
    expect(await writeCount()).toBe(before);
  });
});

test.for(transports)('when a client of %s goes away, its approval page ends', async (transport) => {
  const target = transport === 'stdio' ? config : await serve(testOwner(), config, { BROWSER });
  const { client, call } = await connect(testOwner(), transport, target, { BROWSER });
  const waiting = call('dubbo_invoke', refund).catch(() => {});
  const { page, approve } = await approvalPage();
  await Promise.all([client.close(), waiting]);
  await page.getByText('This request has ended').waitFor();
  expect(await approve.isDisabled()).toBe(true);
});

test('txlens call takes the keyboard as a click, and with no browser sends nothing and shows no link', async () => {
  const before = await writeCount();
  const args = ['call', 'dubbo_invoke', JSON.stringify(refund), '--config', config];
  const nowhere = await txlens(args);
  expect(nowhere).toMatchObject({ code: 1, stderr: expect.stringContaining('no browser could be opened') });
  expect(nowhere.stdout + nowhere.stderr).not.toContain('http://');
  expect(await writeCount()).toBe(before);

  const result = txlens(args, { env: { BROWSER } });
  const { page } = await approvalPage();
  for (const key of ['Tab', 'Tab', 'Enter']) await page.keyboard.press(key);
  expect(await result).toMatchObject({ code: 0 });
  expect(await writeCount()).toBe(before + 1);
});
