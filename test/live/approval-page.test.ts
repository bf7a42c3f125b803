// The approval page of a repair, in a real browser.
import { expect, test } from 'vitest';
import { httpServer } from '../stand-ins/listen.ts';
import { generatedStore, seataAt, standInCoordinator, type Row, type Store } from '../stand-ins/seata.ts';
import { approvalBrowser, armed } from '../support/approval-browser.ts';
import { screenshot } from '../support/chromium.ts';
import { txlens } from '../support/cli.ts';
import { configFile, testOwner } from '../support/core.ts';
import { repairableStore } from '../support/repairable.ts';

const { BROWSER, open, newPage } = approvalBrowser();

async function ask(store: Store, tool: string, input: Row, env = {}) {
  Object.assign(store, { repairs: [], onRepair: () => [500] });
  const config = configFile({ prod: seataAt(await standInCoordinator(testOwner(), store)) });
  return {
    result: txlens(['--config', config, 'call', tool, JSON.stringify(input)], { env: { BROWSER, ...env } }),
    ...(await open()),
  };
}

test('hostile text shows as text', async () => {
  const hostile = '<img src=x onerror="document.title=1"></td><button id="approve">';
  const { store, inputs } = repairableStore();
  for (const row of store.transactions)
    Object.assign(row, { transactionName: hostile }).branchSessionVOs[0].resourceId = hostile;
  for (const lock of store.locks) lock.pk = hostile;
  const { page, result } = await ask(store, 'deleteBranchSession', inputs.deleteBranchSession);
  expect((await page.locator('main').innerText()).split(hostile)).toHaveLength(5);
  expect([await page.locator('img').count(), await page.getByRole('button').count(), await page.title()]).toEqual([
    0,
    2,
    'TxLens approval',
  ]);
  await page.close();
  expect(await result).toMatchObject({ code: 1 });
});

test('what cannot be undone needs its checklist ticked by a person, and a failed repair exits with 1', async () => {
  const { store, inputs } = repairableStore();
  const { page, result } = await ask(store, 'deleteGlobalSession', { ...inputs.deleteGlobalSession, force: true });
  const approve = page.getByRole('button', { name: 'Approve' });
  await page
    .locator('input, label')
    .evaluateAll((elements: { click(): void }[]) => elements.forEach((element) => element.click()));
  await page.waitForTimeout(1300);
  expect([await approve.isDisabled(), await page.locator('input:checked').count()]).toEqual([true, 0]);

  await armed(page);
  await screenshot(page, 'force-delete');
  await page.getByRole('checkbox').first().uncheck();
  expect(await approve.isDisabled()).toBe(true);
  await (await armed(page)).click();
  expect(await result).toMatchObject({ code: 1, stdout: expect.stringMatching(/^failed/) });
  expect(store.repairs).toEqual([expect.stringContaining('forceDeleteGlobalSession')]);
});

test('another web page cannot approve, even with the link and the answer path', async () => {
  const { store, inputs } = repairableStore();
  const { page, link, result } = await ask(store, 'changeGlobalStatus', inputs.changeGlobalStatus);
  const target = new URL(`${await page.locator('main').getAttribute('data-answer-path')}/approve`, link).href;
  const source = `<iframe src="${link}"></iframe><iframe name="sink"></iframe><img src="${target}">
    <form method="post" action="${target}" target="sink"></form>
    <script>document.forms[0].submit(); fetch('${target}', { method: 'POST', mode: 'no-cors' }).finally(() => (document.title = 'tried'))</script>`;
  const other = await newPage();
  await other.goto((await httpServer(testOwner(), () => [200, source, { 'content-type': 'text/html' }])).url, {
    waitUntil: 'networkidle',
  });
  expect(await other.title()).toBe('tried');
  await page.getByRole('button', { name: 'Reject' }).click();
  expect((await result).stderr).toContain('did not approve');
  expect(store.repairs).toEqual([]);
});

test('a set is listed whole, in Chinese for a Chinese terminal', async () => {
  const store = generatedStore('db', 500, (index) => (index === 0 ? { status: 1 } : {}));
  const { page, result } = await ask(
    store,
    'deleteGlobalSession',
    { xids: store.transactions.map(({ xid }) => xid) },
    { LC_ALL: 'zh_CN.UTF-8' },
  );
  expect(await page.locator('tbody tr').count()).toBe(500);
  await screenshot(page, 'many-in-chinese');
  await page.getByRole('button', { name: '拒绝' }).click();
  expect(await result).toMatchObject({ code: 1 });
});
