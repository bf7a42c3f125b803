import { mkdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { userInfo } from 'node:os';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import * as z from 'zod';
import { toProperties } from '../../../test/lab/lab.ts';
import { core } from '../../../test/support/core.ts';
import type { Part } from '../config/environment.ts';
import { change } from '../operations/operation.ts';
import type { Approver } from './approval.ts';
import { Client } from './client.ts';
import { execute } from './execute.ts';

const auditLog = join(process.env.TXLENS_HOME!, 'audit.jsonl');

/** A change whose only effect is a count, so that the pipeline is tested apart from any server. */
function setUp(approver: Approver, settings = {}, uses: Part = 'dubbo') {
  const world = { sent: 0, state: 'as shown' };
  const operation = change({
    name: 'write',
    summary: '',
    effect: 'destroy',
    uses,
    input: z.object({ args: z.unknown().optional() }),
    async plan() {
      const { state } = world;
      return { proposal: () => ({ title: state, facts: [], effects: [] }), send: async () => ++world.sent };
    },
    render: String,
  });
  const { host, file } = core({ test: { registry: 'unused', ...settings } }, approver);
  const run = async (input = {}, call = {}) =>
    (await execute(host, operation, input, { client: new Client('agent'), ...call })).text('model');
  return { world, file, run };
}

const yes: Approver = async () => true;
const no: Approver = async () => false;
const silence: Approver = (_, signal) =>
  new Promise((resolve) => signal.addEventListener('abort', () => resolve(false)));

afterEach(() => {
  vi.useRealTimers();
  rmSync(auditLog, { force: true, recursive: true });
});

test.for<[boolean | '', Part, string, Approver, number]>([
  ['', 'dubbo', 'yes', yes, 1],
  ['', 'dubbo', 'no', no, 0],
  [true, 'dubbo', 'yes', yes, 0],
  [false, 'dubbo', 'no', no, 1],
  [false, 'seata', 'no', no, 0],
  [false, 'seata', 'yes', yes, 1],
])('readonly=%s, a change to %s, a person who would say %s', async ([readonly, uses, , approver, sent]) => {
  const { world, run } = setUp(approver, { readonly }, uses);
  await run();
  expect(world.sent).toBe(sent);
});

test('silence ends in a refusal, with progress on the way', async () => {
  vi.useFakeTimers();
  const { world, run } = setUp(silence);
  const onProgress = vi.fn<() => void>();
  const text = run({}, { onProgress });
  await vi.advanceTimersByTimeAsync(180_000);
  expect(await text).toMatch(/^Nobody answered/);
  expect(onProgress.mock.calls.length).toBeGreaterThan(30);
  expect(world.sent).toBe(0);
});

test('a click that comes after a cancellation, a changed target or a new readonly sends nothing', async () => {
  const cancel = new AbortController();
  const cancelled = setUp(async () => (cancel.abort(), true));
  expect(await cancelled.run({}, { signal: cancel.signal })).toMatch(/cancelled/);

  const moved = setUp(async () => ((moved.world.state = 'different'), true));
  expect(await moved.run()).toMatch(/target changed/);

  const locked = setUp(
    async () => (writeFileSync(locked.file, toProperties({ test: { registry: 'unused', readonly: true } })), true),
  );
  expect(await locked.run()).toMatch(/env.test.readonly is true/);
  expect([cancelled, moved, locked].map(({ world }) => world.sent)).toEqual([0, 0, 0]);
});

test('a ninth open approval is refused at once', async () => {
  const cancel = new AbortController();
  const { run } = setUp(silence);
  const waiting = Array.from({ length: 8 }, () => run({}, { signal: cancel.signal }));
  expect(await run()).toMatch(/^8 approvals are already waiting/);
  cancel.abort();
  await Promise.all(waiting);
});

test('the audit log is private, has the intent before the outcome, and holds no personal data', async () => {
  await setUp(yes, { data_masking: false }).run({ args: ['13812345678', { password: 'hunter2' }] });
  await setUp(no).run();
  const entries = readFileSync(auditLog, 'utf8')
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(entries).toMatchObject([
    { event: 'approval', user: userInfo().username },
    {
      v: 1,
      event: 'intent',
      allowedBy: 'click',
      client: 'agent',
      env: 'test',
      input: { args: ['138****5678', { password: '******' }] },
    },
    { event: 'outcome', outcome: 'done', id: entries[0].id },
    { event: 'outcome', outcome: 'refused' },
  ]);
  expect(statSync(auditLog).mode & 0o777).toBe(0o600);
});

test('if the intent cannot be logged, nothing is sent', async () => {
  mkdirSync(auditLog, { recursive: true });
  const { world, run } = setUp(yes);
  expect(await run()).toMatch(/^Cannot write the audit log/);
  expect(world.sent).toBe(0);
});

test('arguments that are nested too deeply are refused', async () => {
  const args = JSON.parse('['.repeat(100_000) + ']'.repeat(100_000));
  expect(await setUp(yes).run({ args })).toMatch(/^The arguments are nested over 64 levels/);
});
