import { execFile, execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify, stripVTControlCharacters } from 'node:util';
import * as fc from 'fast-check';
import stringWidth from 'string-width';
import { describe, expect, test, vi } from 'vitest';
import { commandLine } from '../../src/cli/people/command-line.ts';
import { readArguments } from '../../src/cli/people/java-arguments.ts';
import { repairNames } from '../../src/cli/people/repair-names.ts';
import { reword, rewritten } from '../../src/cli/people/wording.ts';
import { operations } from '../../src/core/operations/index.ts';
import { httpServer } from '../stand-ins/listen.ts';
import {
  generatedStore,
  recordedStore,
  seataAt,
  standInCoordinator,
  standInNamingServer,
  type Store,
} from '../stand-ins/seata.ts';
import { txlens } from '../support/cli.ts';
import { configFile, scratchFolder, testOwner } from '../support/core.ts';
import { repairableStore } from '../support/repairable.ts';
import { onTerminal, shellWords } from '../support/terminal.ts';

const chinese = { LC_ALL: 'zh_CN.UTF-8' };
const nobody = { url: 'http://127.0.0.1:1' };

async function serving(store: Store, ...others: { url: string }[]) {
  const config = configFile({ test: seataAt(await standInCoordinator(testOwner(), store), ...others) });
  const run = (args: string[], options?: Parameters<typeof txlens>[1]) =>
    txlens([...args, '--config', config], options);
  return { config, run };
}

const running = (count: number) =>
  generatedStore('db', count, () => ({ status: 1, beginTime: Date.now(), timeout: 3_600_000 }));
const shell = (command: string) => promisify(execFile)('bash', ['-o', 'pipefail', '-c', command]);

describe('listings', () => {
  test('transactions are filtered by status, time and need of attention, and paged', async () => {
    const store = generatedStore('db', 45, (index) => (index === 44 ? running(1).transactions[0] : {}));
    Object.assign(store.transactions[0], { xid: '127.0.0.2:8091:44', transactionId: '44' });
    const { run } = await serving(store);
    const xids = async (...args: string[]) =>
      (await run(['transactions', '--xids', ...args])).stdout.split('\n').filter(Boolean);
    expect(await xids('--status', 'begin')).toEqual(['127.0.0.2:8091:44']);
    expect(await xids('--since', '30m')).toEqual(['127.0.0.2:8091:44']);
    expect(await xids('--abnormal', '--limit', '100')).toHaveLength(44);
    expect(await xids('--until', '2023-11-15 06:13:21')).toHaveLength(2);
    expect((await run(['transactions', '--status', '12', '--page', '2'])).stdout).toMatch(
      /^Transactions in public\/default: 44\.[^]*Page 2 of 3\. For the next, add --page 3\./,
    );
    expect((await run(['transactions', '--xids'])).stderr).toContain('Page 1 of 3.');
  });

  test('a lock leads to a command that runs as it is printed, in the same environment', async () => {
    const here = seataAt(await standInCoordinator(testOwner(), recordedStore('db')));
    const config = join(scratchFolder(), "it's mine.properties");
    writeFileSync(config, readFileSync(configFile({ other: seataAt(nobody), prod: here }, 'other')));
    const { stdout } = await txlens(['locks', '--pk', '101', '-e', 'prod', '--config', config]);
    expect(stdout).toMatch(/^\[prod\] Locks in public\/default: 1\./);
    const printed = stdout.trim().split('\n').at(-1)!;
    expect((await shell(printed.replace('txlens', shellWords([])))).stdout).toMatch(/^\[prod\] [^]*importStock/);
  });

  test('several clusters need --cluster', async () => {
    const node = (count: number) => ({ nodes: [{ store: running(count), host: '127.0.0.1', port: 1 }] });
    const naming = await standInNamingServer(testOwner(), { east: node(1), west: node(2) });
    const args = ['locks', '--config', configFile({ test: seataAt(naming) })];
    expect((await txlens(args)).stderr).toContain('Pass --cluster with one of');
    expect((await txlens([...args, '--cluster', 'public/west'])).stdout).toMatch(/: 2\.[^]*--cluster public\/west/);
  });

  test('a partial result says so on the screen, in JSON and in the exit code', async () => {
    const { run } = await serving(recordedStore('file'), nobody);
    expect(await run(['locks'])).toMatchObject({ code: 3, stdout: expect.stringMatching(/at least[^]*Incomplete: /) });
    const { code, stdout } = await run(['transactions', '--json']);
    expect([code, JSON.parse(stdout)]).toMatchObject([3, { partial: true, incomplete: [expect.any(String)] }]);
  });

  test('a reader that leaves early causes no error, and a full disk does', async () => {
    const { config } = await serving(generatedStore('db', 100, () => ({ transactionName: 'x'.repeat(5000) })));
    const command = shellWords(['transactions', '--limit', '100', '--config', config]);
    expect(await shell(`${command} | head -1`)).toEqual({ stdout: expect.stringMatching(/^Transactions/), stderr: '' });
    await expect(shell(`${command} > /dev/full`)).rejects.toMatchObject({
      code: 1,
      stderr: expect.stringContaining('ENOSPC'),
    });
  });
});

describe('on a terminal', () => {
  const names = ['创建订单', 'pay\x1b]0;title\x07\x1b[2J\nfake', 'plain'];
  const named = () =>
    generatedStore('db', 3, (index) => ({ applicationId: names[index], transactionName: `end${index}` }));

  test.for([80, 160])('Chinese is aligned in %i columns, with whole ids and colour', async (columns) => {
    const { config } = await serving(
      generatedStore('db', 2, (index) => ({ applicationId: names[index * 2], transactionName: 'end' })),
    );
    const { raw, screen } = await onTerminal(['transactions', '--config', config], { columns, env: chinese }).ended;
    const lines = stripVTControlCharacters(screen).split('\n').slice(2, -3);
    const starts = lines
      .filter((line) => /(end|名称)$/.test(line))
      .map((line) => stringWidth(line.replace(/\S+$/, '')));
    expect(starts).toEqual([starts[0], starts[0], starts[0]]);
    expect(Math.max(...lines.map((line) => stringWidth(line)))).toBeLessThanOrEqual(columns);
    expect(screen).toContain('127.0.0.2:8091:7000000000000000001');
    expect(raw).toContain('\x1b[31m失败');
  });

  test("a server's escape sequences stay text, and a pipe gets no colour", async () => {
    const { run } = await serving(named());
    const xid = '127.0.0.2:8091:7000000000000000001';
    for (const args of [['transactions'], ['transactions', '--json'], ['diagnose', xid]]) {
      const { stdout } = await run(args);
      expect(stdout).toContain(String.raw`\u001b[2J\nfake`);
      expect(stdout).not.toContain('\x1b');
    }
  });

  test('slow work shows progress, which Ctrl+C ends and clears', async () => {
    const silent = await httpServer(testOwner(), () => new Promise(() => {}));
    const terminal = onTerminal(['locks', '--config', configFile({ test: { ...seataAt(silent), timeout: 60_000 } })]);
    await vi.waitUntil(() => terminal.soFar().includes('Working…'), 20_000);
    terminal.type('\x03');
    const { code, screen } = await terminal.ended;
    expect([code, stripVTControlCharacters(screen)]).toEqual([130, expect.stringMatching(/^The call was cancelled/)]);
  });
});

describe('health', () => {
  const finished = () => generatedStore('db', 2, () => ({ status: 9, branchSessionVOs: [] }));
  test.for<[string, () => Store, number, RegExp]>([
    ['all is fine', () => running(2), 0, /^OK: Nothing is stuck\.\n/],
    [
      'a transaction is paused',
      () => generatedStore('db', 1, () => ({ status: 20 })),
      1,
      /^WARNING: Stuck transactions: 1\./,
    ],
    ['the clean-up is behind', () => ({ ...finished(), locks: [] }), 1, /^WARNING: .*clean-up is behind/],
    ['rollbacks have failed', () => generatedStore('db', 50), 2, /^CRITICAL: .*: 40\. Not diagnosed.*: 10\./],
  ])('%s', async ([, store, code, summary]) => {
    const { run } = await serving(store());
    const result = await run(['health']);
    expect(result).toEqual({ code, stdout: expect.stringMatching(summary), stderr: '' });
    expect((await run(['health', '--quiet'])).stdout).toMatch(code === 0 ? /^$/ : summary);
  });

  test('a node that is down is critical', async () => {
    const { code, stdout } = await (await serving(running(1), nobody)).run(['health', '--json']);
    expect([code, JSON.parse(stdout).level]).toEqual([2, 'critical']);
  });

  test('no answer, a partial check and wrong usage are all 3', async () => {
    const down = await txlens(['health', '-q', '--config', configFile({ test: seataAt(nobody) })]);
    expect(down).toMatchObject({ code: 3, stdout: expect.stringMatching(/^UNKNOWN: Cannot reach/) });
    const keys = {
      ...seataAt(await standInCoordinator(testOwner(), running(1))),
      'seata.logs': join(scratchFolder(), 'no.log'),
    };
    const partial = await txlens(['health', '-q', '--config', configFile({ test: keys })]);
    expect(partial).toMatchObject({ code: 3, stdout: expect.stringMatching(/^UNKNOWN: Nothing stuck was found, but/) });
    for (const args of ['health --quite', 'health --config', '--env prod health', 'health prod'])
      expect((await txlens(args.split(' '))).code).toBe(3);
  });
});

test('diagnose takes an xid, a row, a log line, stdin and the evidence that it saved', async () => {
  const store = generatedStore('db', 1, () => ({ status: 20 }));
  const { run } = await serving(store);
  const [{ xid, tableName, pk }] = store.locks;
  const line = `ERROR rollback failed, xid = ${xid}, retrying`;
  const results = await Promise.all([
    run(['diagnose', xid, '--save']),
    run(['diagnose', `${tableName}:${pk}`]),
    run(['diagnose', '--table', tableName, '--pk', pk]),
    run(['diagnose', ...line.split(' ')]),
    run(['diagnose', '-'], { input: `\uFEFF${line}\r\n` }),
  ]);
  for (const { stdout } of results) expect(stdout).toContain(`txlens repair resume ${xid} --config`);
  const [, file] = /saved as (.*)/.exec(results[0].stdout)!;
  const { stdout } = await txlens(['diagnose', file]);
  expect(stdout).toMatch(/^Retries paused[^]*This is saved evidence/);
  expect(stdout).not.toContain('txlens repair');
  expect((await run(['diagnose', '-'], { input: 'x '.repeat(200_000) })).stderr).toMatch(/over 200000 characters/);
});

test('a remedy names the branch that its finding is about', async () => {
  const branchSessionVOs = [1, 14].map((status, at) => ({
    branchId: `710000000000000000${at}`,
    branchType: 'AT',
    status,
    resourceId: 'jdbc:mysql://db1/stock',
  }));
  const store = generatedStore('db', 1, () => ({ status: 5, branchSessionVOs }));
  const { stdout } = await (await serving(store)).run(['diagnose', store.transactions[0].xid]);
  expect(stdout.match(/--branch \S+/g)).toEqual(['--branch 7100000000000000001']);
});

test('each repair reaches its own operation, and sends nothing without a click', async () => {
  const { store, inputs } = repairableStore();
  const { run } = await serving(store);
  const env = { TXLENS_HOME: scratchFolder() };
  for (const [tool, word] of Object.entries(repairNames)) {
    const { xid, branchId } = inputs[tool];
    const result = await run(['repair', word, xid, ...(branchId ? ['--branch', branchId] : [])], { env });
    expect(result).toMatchObject({ code: 1, stderr: expect.stringContaining("needs a person's click") });
  }
  const { calls } = JSON.parse((await txlens(['audit', '--json'], { env })).stdout);
  expect(calls.toReversed()).toMatchObject(
    Object.keys(repairNames).map((tool) => ({ tool, client: 'txlens repair', input: { xids: [inputs[tool].xid] } })),
  );
  expect(store.repairs).toEqual([]);
});

test.for<[string[], RegExp]>([
  [['transactions', '--status', 'RollbackFaild'], /--status[^]*Did you mean RollbackFailed\?/],
  [['transactions', '--since', 'yesterday'], /^--since is not a time/],
  [['transactions', '--since', '1h', '--until', '2h'], /^--since is after --until/],
  [['transactions', '--abnormal', '--app', 'shop'], /'--abnormal' cannot be used with option '--app/],
  [['locks', '--limit', '101'], /--limit.* 1 to 100/],
  [['locks', ''], /'xid' does not take ''/],
  [['diagnose'], /--table and --pk. With none of them, run txlens health/],
  [['diagnose', '--pk', '1'], /^--pk needs --table/],
  [['repair', 'free-locks', '1:2:3', '--pk', ''], /--pk.*It is empty/],
  [['repair', 'retry', '1:2:3', '--env', ''], /--env.*It is empty/],
  [['repair', 'retry', '1:2:3', '--yes'], /unknown option '--yes'/],
  [['repair', 'delete-branch', '1:2:3'], /'--branch <id>' is required/],
  [['invoke', 'OrderService', '--version', '1.0.0'], /txlens describe OrderService/],
  [['invoke', 'OrderService', 'find', '{status: PAID}'], /^Argument 1 is not valid JSON[^]*@file/],
])('%j is wrong usage', async ([args, message]) => {
  const result = await (await serving(running(0))).run(args);
  expect(result).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test.for<[string, Buffer, RegExp]>([
  [
    'a secret',
    Buffer.from('{"format": 1, "service": "S", "method": "m", "args": ["${secret}"]}'),
    /^args\[0\] is a secret/,
  ],
  [
    'an environment',
    Buffer.from('{"format": 1, "service": "S", "method": "m", "env": "prod"}'),
    /^Line 1: .*where it is sent/,
  ],
  ['UTF-16', Buffer.from('\uFEFF{"format": 1}', 'utf16le'), /is not UTF-8 text/],
])('a saved call with %s is refused', async ([, content, message]) => {
  const file = join(scratchFolder(), 'call.dubbo.json');
  writeFileSync(file, content);
  expect(await txlens(['invoke', file])).toEqual({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});

test('envs marks the active environment and a broken one', async () => {
  const config = configFile(
    { test: seataAt(nobody), prod: { ...seataAt(nobody), readonly: true }, odd: { ...seataAt(nobody), timeout: 'x' } },
    'test',
  );
  const { code, stdout } = await txlens(['envs', '--config', config]);
  for (const line of [/^test \(active\) +writes need a click/m, /^prod +read-only/m, /^odd: .*timeout/m])
    expect(stdout).toMatch(line);
  expect(code).toBe(3);
});

describe('words', () => {
  test.for([
    '',
    'health',
    'transactions',
    'locks',
    'diagnose',
    'repair',
    'repair free-locks',
    'services',
    'describe',
    'invoke',
    'envs',
  ])('txlens %s --help has examples, and no English heading in Chinese', async (command) => {
    const { code, stdout } = await txlens([...command.split(' ').filter(Boolean), '--help'], { env: chinese });
    expect([code, stdout]).toEqual([0, expect.stringMatching(/^用法：[^]*示例：\n {2}txlens /)]);
    expect(stdout).not.toMatch(/^[\w ]+:$|display help/m);
  });

  test.for([
    'helth',
    'locks --tabel',
    'locks --pk',
    'locks a b',
    'locks --page x',
    'describe',
    'transactions --xids --json',
  ])('the error of txlens %s is in Chinese', async (args) =>
    expect((await txlens(args.split(' '), { env: chinese })).stderr).toMatch(/^错误：(?![^]*(Did you|option))/),
  );

  test('each rewritten message exists, and no tool of these commands is left in any other', () => {
    const bundle: Record<string, string> = JSON.parse(readFileSync('l10n/bundle.l10n.zh-cn.json', 'utf8'));
    expect(Object.keys(rewritten()).filter((message) => !(message in bundle))).toEqual([]);
    const tools = operations.map(({ name }) => name).filter((name) => !['runSql', 'dubbo_switch_env'].includes(name));
    const left = Object.entries(bundle).flat().map(reword);
    expect(left.filter((message) => tools.some((tool) => message.includes(tool)))).toEqual([]);
  });

  test('Chinese sentences have no space between them', async () => {
    const store = generatedStore('db', 1);
    const { run } = await serving(store, nobody);
    for (const args of [['doctor'], ['health'], ['diagnose', store.transactions[0].xid], ['transactions'], ['locks']]) {
      const { stdout } = await run(args, { env: chinese });
      expect(stdout).toMatch(/。\S/);
      expect(stdout).not.toContain('。 ');
    }
  });

  test("doctor's command runs as it is printed, whatever the file's name", async () => {
    const config = join(scratchFolder(), `$HOME's "own".properties`);
    const [, printed] = /Run (txlens .*)/.exec((await txlens(['doctor', '--config', config])).stdout)!;
    expect((await shell(`txlens() { printf %s "$2"; }; ${printed}`)).stdout).toBe(config);
  });

  test('a printed command gives a shell exactly its values', async () => {
    const value = fc.string({ unit: fc.constantFrom(...' \'"`$\\;&|*?!#~=(){}<>-a1:/订'.split('')) });
    await fc.assert(
      fc.property(fc.array(value, { minLength: 1, maxLength: 4 }), (values) => {
        const script = `txlens() { printf '%s\\n' "$@"; }; ${commandLine('x', values)}`;
        const guard = values.some((one) => one.startsWith('-')) ? ['--'] : [];
        expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' })).toBe(
          ['x', ...guard, ...values, ''].join('\n'),
        );
      }),
    );
  });

  test('an argument is JSON with its digits, or else text', async () => {
    const words = [
      '1694000000000087800',
      '1.10',
      '007',
      'PAID',
      '',
      'null',
      '"true"',
      '{"ids": [9000000000000000000]}',
    ];
    expect(JSON.stringify(await readArguments(words))).toBe(
      '[1694000000000087800,1.10,"007","PAID","",null,"true",{"ids":[9000000000000000000]}]',
    );
    await fc.assert(
      fc.asyncProperty(fc.bigInt(), fc.json(), async (long, json) => {
        expect(JSON.stringify(await readArguments([String(long), json]))).toBe(`[${long},${json}]`);
      }),
    );
  });
});
