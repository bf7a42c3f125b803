import { chmodSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { standInAdmin } from '../stand-ins/admin.ts';
import { httpServer } from '../stand-ins/listen.ts';
import { generatedStore, seataAt, standInCoordinator, standInNamingServer } from '../stand-ins/seata.ts';
import { txlens } from '../support/cli.ts';
import { configFile, scratchFolder, testOwner } from '../support/core.ts';

const doctor = (file: string, args: string[] = [], env = {}) => txlens(['--config', file, 'doctor', ...args], { env });

test('with no configuration, it points to init', async () => {
  expect(await txlens(['doctor'])).toMatchObject({ code: 1, stdout: expect.stringContaining('Run txlens init') });
  expect((await txlens(['doctor'], { env: { LC_ALL: 'zh_CN.UTF-8' } })).stdout).toContain('请运行 txlens init');
});

test.for([
  ['db', 1, 'db'],
  ['file', 1, 'other'],
  ['db', 0, 'unknown'],
] as const)('a %s store with %i transactions is told by reads alone', async ([kind, count, store]) => {
  const tc = await standInCoordinator(testOwner(), generatedStore(kind, count));
  const file = configFile({ test: { 'seata.url': tc.url }, prod: { 'seata.url': tc.url, readonly: true } });
  const { code, stdout } = await doctor(file, ['--json']);
  const { ok, environments } = JSON.parse(stdout);
  const extents = (index: number) => environments[index].abilities.map(({ available }: never) => available).join(' ');
  expect([code, ok, tc.store.repairs]).toEqual([0, true, undefined]);
  expect(environments[0].checks[1].server).toEqual({ hasRepairApi: true, store });
  expect([extents(0), extents(1)]).toEqual(['yes yes partly yes no', 'yes yes partly no no']);
});

test('the redis store lists locks only in part', async () => {
  const { url } = await httpServer(testOwner(), ({ pathname }) =>
    pathname.includes('globalSession')
      ? [200, { code: '200', total: 0, data: [] }]
      : [200, { code: '500', message: 'only three parameters of tableName,pk,resourceId or Xid are supported' }],
  );
  expect(await doctor(configFile({ test: { 'seata.url': url } }))).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/keeps its locks in Redis.*Listing locks: available in part/s),
  });
});

test('each fault names its line and a mend for the terminal, and other environments are still checked', async () => {
  const nodes = [await standInCoordinator(testOwner(), generatedStore('db', 1))];
  const naming = await standInNamingServer(testOwner(), { default: { nodes } });
  const file = configFile({
    wrong: { ...seataAt(naming), 'seata.password': 'sesame', admin_url: (await standInAdmin(testOwner(), 'java')).url },
    unset: { ...seataAt(naming), 'seata.password': '${NOT_SET_HERE}' },
    good: seataAt(naming),
  });
  const { code, stdout } = await doctor(file);
  expect(stdout).toMatch(/config\.properties:\d+ {2}env\.wrong\.seata\.password\n/);
  expect(stdout).toContain(`run txlens --config ${file} login wrong`);
  expect(stdout).toMatch(
    /properties:\d+ uses the variable NOT_SET_HERE.*Environment good.*Seata 2\.6.*Repairs: available/s,
  );
  expect([code, stdout]).toEqual([1, expect.not.stringMatching(/sesame|VS Code/)]);
  expect((await doctor(file, ['good'])).code).toBe(0);
  expect(await doctor(file, ['god'])).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('no environment named'),
  });
});

test("a server's words carry no escape sequence", async () => {
  const { url } = await httpServer(testOwner(), () => [200, { code: '500', message: '\x1B[2J\x9B0m\n✓ fine' }]);
  const file = configFile({ test: { 'seata.url': url } });
  expect((await doctor(file)).stdout).toContain(String.raw`\u001b[2J\u009b0m\n✓ fine`);
  expect((await doctor(file, ['--json'])).stdout).toContain(String.raw`\u001b[2J\u009b0m`);
});

test('it notices a password that others can read, and a home folder that takes no audit log', async () => {
  const file = configFile({ test: seataAt(await standInCoordinator(testOwner(), generatedStore('db', 1))) });
  chmodSync(file, 0o644);
  expect((await doctor(file)).stdout).not.toContain('chmod');
  chmodSync(dirname(file), 0o755);
  expect(await doctor(file)).toMatchObject({ code: 0, stdout: expect.stringContaining(`chmod 600 ${file}\n`) });

  const TXLENS_HOME = join(scratchFolder(), 'a-file');
  writeFileSync(TXLENS_HOME, '');
  expect(await doctor(file, [], { TXLENS_HOME })).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/Home folder .*: fails.*Repairs: not available\n.*audit log/s),
  });
});

test('a log in UTF-16, which a search refuses, is not called readable', async () => {
  const log = join(scratchFolder(), 'seata.log');
  writeFileSync(log, '\uFEFF2027-01-04 20:40:28.433 INFO started\r\n', 'utf16le');
  const { stdout } = await doctor(configFile({ test: { 'seata.logs': log } }));
  expect(stdout).toMatch(/cannot be read \(it is not UTF-8/);
});
