import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { recordedStore, seataAt, standInCoordinator } from '../stand-ins/seata.ts';
import { txlens } from '../support/cli.ts';
import { configFile, scratchFolder, testOwner } from '../support/core.ts';

async function withCoordinator() {
  return configFile({ test: seataAt(await standInCoordinator(testOwner(), recordedStore('db'))) });
}

test('call prints words, or the whole result as JSON, and keeps the digits of a bare long', async () => {
  const config = await withCoordinator();
  const args = ['call', 'queryGlobalLock', '{"branchId": 6224837590218674179}', '--config', config];
  expect(await txlens(args)).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/^2 locks in public\/default/),
    stderr: '',
  });
  const { stdout } = await txlens([...args, '--json']);
  expect(JSON.parse(stdout)).toMatchObject({ env: 'test', total: 2, locks: [{ pk: '100' }, { pk: '101' }] });
  const piped = await txlens(['--config', config, 'call', 'queryGlobalLock', '-'], {
    input: '\uFEFF{"pk": "101"}\r\n',
  });
  expect(piped.stdout).toMatch(/^1 lock /);
});

test.for<[string[], number, RegExp]>([
  [['call', 'queryGlobalLocks'], 2, /Did you mean queryGlobalLock\?/],
  [['call', 'queryGlobalLock', '{pk: 1}'], 2, /not valid JSON/],
  [['call', 'queryGlobalLock', '[]'], 2, /expected object/],
  [['call', 'checkGlobalLock'], 2, /xid: it is required/],
  [['call'], 2, /missing required argument/],
  [['serve', '--port', 'x'], 2, /0 to 65535/],
  [['mpc'], 2, /unknown command/],
  [['call', 'queryGlobalLock', '{"env": "prod"}'], 1, /no environment named prod/],
  [['call', 'dubbo_list_services'], 1, /has no registry.\nNext: Set env.test.registry/],
])('%j exits with %i', async ([args, code, message]) => {
  const result = await txlens([...args, '--config', await withCoordinator()]);
  expect(result).toEqual({ code, stdout: '', stderr: expect.stringMatching(message) });
});

test('a failure with --json is JSON too, and a --config file must exist', async () => {
  const { code, stdout } = await txlens(['call', 'dubbo_list_envs', '--json', '--config', 'missing.properties']);
  expect(code).toBe(1);
  expect(JSON.parse(stdout).error).toMatchObject({
    kind: 'config',
    cause: expect.stringMatching(/Cannot read .*missing.properties/),
  });
});

test("Dubbo-MCP's configuration is read too, unless --config is given", async () => {
  const home = scratchFolder();
  mkdirSync(join(home, '.dubbo-mcp'));
  const lines = [
    'active.env=test',
    'security.readonly.regex=^(get|query|find|select|list|count|check|is|search|fetch|read).*$',
    'env.test.type=zookeeper\nenv.test.registry=zookeeper://127.0.0.1:2181\nenv.test.timeout=3000\nenv.test.readonly=false',
    'env.prod.type=dubbo-admin\nenv.prod.admin_url=http://127.0.0.1:1\nenv.prod.admin_api_prefix=/api/dev\nenv.prod.readonly=true',
  ];
  writeFileSync(join(home, '.dubbo-mcp/config.properties'), lines.join('\n'));
  const env = { HOME: home, USERPROFILE: home };
  expect((await txlens(['call', 'dubbo_list_envs'], { env })).stdout).toContain(
    'test|zookeeper://127.0.0.1:2181|run\nprod|dubbo-admin http://127.0.0.1:1|refused',
  );
  expect((await txlens(['call', 'dubbo_list_services', '{"env":"prod"}'], { env })).stderr).toContain(
    'Cannot reach http://127.0.0.1:1/api/dev',
  );
  expect((await txlens(['call', 'dubbo_list_envs', '--config', await withCoordinator()], { env })).stdout).toMatch(
    /^1 environment/,
  );
});

test('errors follow a Chinese locale', async () => {
  const { stderr } = await txlens(['call', 'getAbnormalSessions'], { env: { LC_ALL: 'zh_CN.UTF-8' } });
  expect(stderr).toMatch(/^尚未配置任何环境。\n下一步：/);
});

test('mcp answers a bad line, goes on, writes only JSON-RPC and exits when stdin closes', async () => {
  const huge = JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'ping', params: { padding: 'x'.repeat(5 * 2 ** 20) } });
  const input = ['{"jsonrpc', '{"hello": 1}', huge, '', '{"jsonrpc":"2.0","id":2,"method":"ping"}\r'].join('\n');
  const { code, stdout } = await txlens(['mcp'], { input });
  const replies = stdout
    .trim()
    .split('\n')
    .map((line) => JSON.parse(line));
  expect(replies).toMatchObject([
    { error: { code: -32700 } },
    { error: { code: -32600 } },
    { error: { message: expect.stringContaining('over 4 MB') } },
    { id: 2, result: {} },
  ]);
  expect(code).toBe(0);
});
