import { execFile } from 'node:child_process';
import { existsSync } from 'node:fs';
import { promisify } from 'node:util';
import { expect, test } from 'vitest';

test('the demo shows a broken transaction, its lock, a Dubbo reply and the diagnosis, and cleans up', async () => {
  const { stdout } = await promisify(execFile)(process.execPath, ['scripts/demo.ts']);
  expect(stdout).toMatch(/RollbackFailed\(12\)[^]*\n1\|stock\|[^]*"status":"PAID"[^]*Cause dirty-write/);
  const [, folder] = /TXLENS_HOME='([^']+)' code /.exec(stdout)!;
  expect(existsSync(folder)).toBe(false);
});
