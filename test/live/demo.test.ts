import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';
import { approvalBrowser, armed } from '../support/approval-browser.ts';
import { screenshot } from '../support/chromium.ts';

const { BROWSER, open } = approvalBrowser();

test('the demo breaks a real transaction, diagnoses it, repairs it after a real click, and cleans up', async () => {
  const demo = promisify(execFile)(process.execPath, ['scripts/demo.ts', '--repair'], {
    env: { ...process.env, BROWSER },
  });
  const { page } = await Promise.race([open(), demo as Promise<never>]);
  const approve = await armed(page);
  await screenshot(page, 'retry-in-browser');
  await approve.click();

  const { stdout } = await demo;
  expect(stdout).toMatch(
    /RollbackFailed\(12\)[^]*\n1\|stock\|[^]*"status":"PAID"[^]*Cause dirty-write[^]*done: The rollback finished/,
  );
  expect(stdout).toContain('The stock is 150, the balance is 1000.00, and 0 rows are locked.');
  const [, folder] = /TXLENS_HOME='([^']+)' code /.exec(stdout)!;
  expect(existsSync(folder)).toBe(false);
});
