// txlens login as a process, and what a running TxLens makes of the logins on disk.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, statSync, utimesSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { delimiter, join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { SNIPPET } from '../../src/core/dubbo/admin/credentials.ts';
import { toProperties } from '../lab/lab.ts';
import { standInAdmin, type Flavor } from '../stand-ins/admin.ts';
import { httpServer } from '../stand-ins/listen.ts';
import { txlens } from '../support/cli.ts';
import { configFile, core, scratchFolder, testOwner } from '../support/core.ts';
import { cli } from '../support/mcp.ts';

const logins = join(process.env.TXLENS_HOME!, 'logins');
const saved = join(logins, 'prod.json');
const theirFolder = join(homedir(), '.dubbo-mcp');
beforeEach(() => {
  for (const folder of [process.env.TXLENS_HOME!, theirFolder]) rmSync(folder, { recursive: true, force: true });
});

async function setUp(flavor: Flavor = 'java') {
  const admin = await standInAdmin(testOwner(), flavor);
  const tools = core({ prod: { type: 'dubbo-admin', admin_url: admin.url } });
  const login = (input: string, args: string[] = [], env = {}) =>
    txlens(['--config', tools.file, 'login', ...args], { input, env });
  return { ...tools, admin, login, list: () => tools.text('dubbo_list_services') };
}

describe.each(['java', 'go'] as const)('with the %s admin', (flavor) => {
  test('a piped login is checked, saved privately, used at once and renewed when it expires', async () => {
    const { admin, login, list } = await setUp(flavor);
    expect(await list()).toMatch(/none is saved.*login prod/s);
    const done = await login(`\uFEFF${admin.pasted()}\r\n`, ['prod']);
    expect(done).toMatchObject({ code: 0, stdout: expect.stringContaining(saved) });
    expect(JSON.stringify(done)).not.toContain(admin.token);
    expect([statSync(saved).mode & 0o777, statSync(logins).mode & 0o777]).toEqual([0o600, 0o700]);
    expect(readdirSync(logins)).toEqual(['prod.json']);
    expect(JSON.parse(readFileSync(saved, 'utf8'))).toMatchObject({ version: 1, address: admin.url });
    expect(await list()).toContain('lab.OrderService');

    admin.token = 'another';
    expect(await list()).toMatch(/HTTP 401.*expired.*login prod/s);
    await login(admin.pasted());
    expect(await list()).toContain('lab.OrderService');
  });

  test('a password gives a login, and is not saved', async () => {
    const { admin, login, list } = await setUp(flavor);
    const { username, password } = admin.account;
    const refused = await login('wrong&secret\n', ['--username', username]);
    expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining('did not accept the user name') });
    expect(refused.stderr).not.toContain('secret');
    expect((await login(`${password}\r\n`, ['--username', username])).code).toBe(0);
    expect(readFileSync(saved, 'utf8')).not.toContain(password);
    expect(await list()).toContain('lab.OrderService');
  });

  test('a login that is turned away leaves the saved one, and shows the snippet', async () => {
    const { admin, login, list } = await setUp(flavor);
    await login(admin.pasted());
    expect((await login(admin.token.replace(/./g, '$&\0'))).stderr).toContain('is not UTF-8 text');
    expect(await login('stale')).toMatchObject({ code: 1, stderr: expect.stringContaining(SNIPPET) });
    expect(await list()).toContain('lab.OrderService');
  });
});

test("a gateway's cookie goes along as the browser sent it, and nothing follows its redirect", async () => {
  const signOn = await httpServer(testOwner(), () => [200, []]);
  const { admin, login } = await setUp();
  const cookie = 'sso=1; name=值班';
  admin.intercept = (_url, { headers }) =>
    Buffer.from(headers.cookie ?? '', 'latin1').toString() === cookie ? undefined : [307, '', { location: signOn.url }];
  expect((await login(admin.token)).stderr).toContain(`a redirect to ${signOn.url}`);
  expect((await login('root', ['--username', 'root'])).code).toBe(1);
  expect(existsSync(saved)).toBe(false);
  const curl = `curl '${admin.url}/api/dev/services' \\\n  -H 'Authorization: ${admin.token}' \\\n  -b '${cookie}'`;
  expect((await login(curl)).code).toBe(0);
  expect(signOn.requests).toEqual([]);
});

test('a request to another host is not sent on', async () => {
  const { admin, login } = await setUp();
  expect((await login("curl 'https://other.example.com/api' -b 'a=1'")).stderr).toContain('It was not sent');
  expect(admin.requests).toEqual([]);
});

test('a saved login stays with its address when the configuration changes', async () => {
  const { admin, login, list, file } = await setUp();
  await login(admin.token);
  const other = await standInAdmin(testOwner(), 'java');
  writeFileSync(file, toProperties({ prod: { admin_url: other.url } }));
  expect(await list()).toContain('none is saved for this address');
  expect(new Set(other.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
});

test.each(['{"authorization": "secret', '{"version": 2, "address": "", "authorization": "secret"}'])(
  'the file %s is reported and not quoted, and a new login replaces it',
  async (content) => {
    const { admin, login, list } = await setUp();
    mkdirSync(logins, { recursive: true });
    writeFileSync(saved, content, { mode: 0o644 });
    expect(await list()).toMatch(/prod.json cannot be read.*login prod/s);
    expect(await list()).not.toContain('secret');
    expect((await login(admin.token)).code).toBe(0);
    expect(statSync(saved).mode & 0o777).toBe(0o600);
  },
);

test('the environment must be clear, and must use dubbo-admin', async () => {
  const admin = { admin_url: (await standInAdmin(testOwner(), 'java')).url };
  const file = configFile({ a: admin, b: admin, test: { registry: 'zookeeper://127.0.0.1:1' } }, 'test');
  const login = (...args: string[]) => txlens(['login', '--config', file, ...args]);
  expect(await login()).toMatchObject({ code: 2, stderr: expect.stringContaining('Choose from: a, b') });
  expect((await login('--env=test')).stderr).toContain('test does not use dubbo-admin');
  expect((await login('a', '--clipboard', '--username', 'root')).code).toBe(2);
});

describe.runIf(process.platform === 'linux')('on Linux', () => {
  test("--clipboard asks the desktop's own program", async () => {
    const { admin, login } = await setUp();
    const folder = scratchFolder();
    const env = { PATH: folder + delimiter + process.env.PATH, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' };
    writeFileSync(join(folder, 'xsel'), '#!/bin/sh\nexit 1', { mode: 0o755 });
    expect((await login('', ['--clipboard'], env)).stderr).toContain('Cannot read the clipboard');
    writeFileSync(join(folder, 'xsel'), `#!/bin/sh\necho '${admin.pasted()}'`);
    expect((await login('', ['--clipboard'], env)).code).toBe(0);
  });

  /** Types at the prompt of a real terminal, and gives all that the terminal showed. */
  async function inTerminal(args: string, prompt: string, typed: string) {
    const child = spawn('script', ['-qec', `'${process.execPath}' '${cli}' ${args}`, '/dev/null']);
    let shown = '';
    child.stdout.on('data', (chunk: Buffer) => {
      if (!shown.includes(prompt) && (shown + String(chunk)).includes(prompt)) child.stdin.write(typed);
      shown += String(chunk);
    });
    const [code] = await once(child, 'close');
    return { code, shown };
  }

  test('a terminal shows the snippet, and takes a long request of several lines without showing it', async () => {
    const { admin, file } = await setUp();
    const curl = [`curl '${admin.url}/api'`, `-b 'a=${'x'.repeat(6000)}'`, `-H 'Authorization: ${admin.token}'`];
    const { code, shown } = await inTerminal(`--config '${file}' login`, 'not shown:', `${curl.join(' \\\r  ')}\r`);
    expect([code, shown.includes(SNIPPET), shown.includes(admin.token)]).toEqual([0, true, false]);
  });

  test('a terminal hides the password, and Ctrl+C leaves', async () => {
    const args = `--config '${(await setUp('go')).file}' login --username admin`;
    expect(await inTerminal(args, 'Password', 'lab\x03')).toMatchObject({
      code: 130,
      shown: expect.stringContaining('No login'),
    });
    expect(await inTerminal(args, 'Password', 'lab-password\r')).toEqual({
      code: 0,
      shown: expect.not.stringContaining('lab-password'),
    });
  });
});

describe("Dubbo-MCP's files", () => {
  const session = join(theirFolder, 'session-prod.json');
  const list = async (...args: string[]) => {
    const { stdout, stderr } = await txlens([...args, 'call', 'dubbo_list_services']);
    return stdout + stderr;
  };
  /** With the empty and unused keys that its sample has. */
  function configure(url: string, keys = {}) {
    const prod = {
      type: 'dubbo-admin',
      admin_url: url,
      admin_api_prefix: '/dubbo-admin',
      admin_cookie: '',
      admin_username: '',
      admin_password: '',
      ...keys,
    };
    mkdirSync(theirFolder, { recursive: true });
    const others = 'auth.callback.port=20888\nmcp.max_response_bytes=24576\nenv.prod.admin_insecure_ssl=false\n';
    writeFileSync(join(theirFolder, 'config.properties'), toProperties({ prod }, 'prod') + others);
  }
  const start = () => standInAdmin(testOwner(), 'java', { context: '/dubbo-admin' });
  const saveTheirs = (credential: string) =>
    writeFileSync(session, JSON.stringify({ env: 'prod', credential, updatedAt: 1 }));

  test('work unchanged, are never written, and count only without --config', async () => {
    const admin = await start();
    configure(admin.url);
    saveTheirs(admin.pasted());
    expect(await list()).toContain('lab.OrderService');
    expect(await list('--config', join(theirFolder, 'config.properties'))).toContain('none is saved');

    const before = readFileSync(session, 'utf8');
    admin.token = 'second';
    await txlens(['login'], { input: admin.token });
    expect(await list()).toContain('lab.OrderService');
    expect(readFileSync(session, 'utf8')).toBe(before);
    expect(readdirSync(theirFolder).toSorted()).toEqual(['config.properties', 'session-prod.json']);

    // The newer login counts.
    saveTheirs((admin.token = 'third'));
    utimesSync(saved, 1, 1);
    expect(await list()).toContain('lab.OrderService');
  });

  test('give their login to no other address, whichever file names it', async () => {
    const [admin, other] = [await start(), await start()];
    configure(admin.url, { admin_cookie: 'static' });
    saveTheirs(admin.token);
    const ours = join(process.env.TXLENS_HOME!, 'config.properties');
    mkdirSync(process.env.TXLENS_HOME!, { recursive: true });
    writeFileSync(ours, toProperties({ prod: { admin_url: other.url } }));
    expect(await list()).toContain('none is saved');
    rmSync(ours);
    expect(await list()).toContain('lab.OrderService');
    configure(other.url);
    expect(await list()).toContain('none is saved');
    expect(new Set(other.requests.map(({ authorization }) => authorization))).toEqual(new Set([undefined]));
  });

  test('may hold a user name and password, which renew the login and save nothing', async () => {
    const admin = await start();
    const { text } = core({ prod: { admin_url: admin.url, admin_username: 'root', admin_password: 'root' } });
    expect(await text('dubbo_list_services')).toContain('lab.OrderService');
    admin.token = 'second';
    expect(await text('dubbo_list_services')).toContain('lab.OrderService');
    expect(existsSync(logins)).toBe(false);
  });
});
