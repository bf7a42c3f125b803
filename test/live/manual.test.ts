// Each txlens command of the manual, as it is written there, with the lab's values in place of the examples'.
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, inject, test } from 'vitest';
import { toProperties } from '../lab/lab.ts';
import { run } from '../support/cli.ts';
import { scratchFolder } from '../support/core.ts';
import { shellLines } from '../support/manual.ts';
import { cli } from '../support/mcp.ts';

const { environment, evidenceSources, coordinator, xids } = inject('lab');

const examples: Record<string, string> = {
  '10.0.0.1:8091:5576000000000000712': xids.dirty,
  'http://127.0.0.1:7091': coordinator.url,
  'zookeeper://127.0.0.1:2181': environment.registry,
  'blue/lab.': 'lab.',
};

/** The commands that do not simply succeed in a lab with a dirty write and no terminal. */
const outcomes: [RegExp, code: number, says: RegExp][] = [
  [/^txlens health/, 2, /^CRITICAL/],
  [/^txlens repair retry/, 1, /would fail again \(dirty-write\)/],
  [/^txlens init\s*(#|$)/, 2, /terminal/],
];

/** A home that has Cursor, a configuration, and the files that the examples name. */
function newHome(): string {
  const home = scratchFolder();
  const keys = { ...environment, ...evidenceSources, version: '2.0.0' };
  const call = { service: 'OrderService', method: 'getOrder', args: [7] };
  const files = {
    'bin/txlens': `#!/bin/sh\nexec '${process.execPath}' '${cli}' "$@"\n`,
    '.txlens/config.properties': toProperties({ test: keys, prod: { ...keys, readonly: true } }, 'test'),
    '.cursor/mcp.json': '{}',
    'request.json': JSON.stringify(call),
    'paid-orders.dubbo.json': JSON.stringify({ format: 1, ...call }),
    'order.log': `LockWaitTimeoutException: get global lock fail, xid:${xids.retrying}, lockKeys:stock:1\n`,
  };
  for (const [name, content] of Object.entries(files)) {
    mkdirSync(join(home, name, '..'), { recursive: true });
    writeFileSync(join(home, name), content, { mode: 0o700 });
  }
  return home;
}

const commands = [...new Set(shellLines.map(({ line }) => line.replace(/\s+# .*/, '')))].filter((line) =>
  /(^|\s)txlens [a-z]/.test(line),
);

test('the manual has commands', () => expect(commands.length).toBeGreaterThan(20));

test.for(commands)('%s', async (written) => {
  const line = Object.entries(examples).reduce((text, [example, real]) => text.replaceAll(example, real), written);
  const HOME = newHome();
  const env = { HOME, TXLENS_HOME: '', PATH: `${HOME}/bin:${process.env.PATH}`, PASSWORD: coordinator.password };
  const { code, stdout, stderr } = await run('/bin/sh', ['-c', `cd && ${line}`], { env });
  const [, wanted = 0, says = /\S/] = outcomes.find(([form]) => form.test(line)) ?? [];
  expect({ code, output: stdout + stderr }).toEqual({ code: wanted, output: expect.stringMatching(says) });
});
