import { existsSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, test } from 'vitest';
import { LiveConfiguration } from '../../src/core/config/live-configuration.ts';
import { standInAdmin } from '../stand-ins/admin.ts';
import { httpServer, tcpServer } from '../stand-ins/listen.ts';
import { generatedStore, standInCoordinator, standInNamingServer } from '../stand-ins/seata.ts';
import { txlens } from '../support/cli.ts';
import { scratchFolder, testOwner } from '../support/core.ts';
import { converse } from '../support/terminal.ts';

const home = process.env.TXLENS_HOME!;
const file = join(home, 'config.properties');
beforeEach(() => rmSync(home, { recursive: true, force: true }));

const saved = (name: string, path?: string) => new LiveConfiguration(path).current().environment(name);
const coordinator = () => standInCoordinator(testOwner(), generatedStore('db', 1));
const namingServer = async () => standInNamingServer(testOwner(), { default: { nodes: [await coordinator()] } });
const login = { TXLENS_TEST_SEATA_USERNAME: 'seata', TXLENS_TEST_SEATA_PASSWORD: 'seata' };

describe('in a script', () => {
  test('addresses are tested and written privately, and a second run changes nothing', async () => {
    const [{ url }, admin] = [await namingServer(), await standInAdmin(testOwner(), 'java')];
    const log = join(scratchFolder(), 'order 日志.log');
    writeFileSync(log, 'started\n');
    const args = [
      'init',
      'test',
      `${url}/#/transaction/list`,
      `admin_url=${admin.url}`,
      `application.order.logs=${log}`,
    ];
    const env = { ...login, TXLENS_TEST_ADMIN_USERNAME: 'root', TXLENS_TEST_ADMIN_PASSWORD: 'root' };
    const first = await txlens([...args, '--readonly'], { env });
    expect(first).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/password=\*{6}.*txlens doctor.*txlens install/s),
    });
    expect([statSync(file).mode & 0o777, statSync(home).mode & 0o777]).toEqual([0o600, 0o700]);
    expect(saved('test')).toMatchObject({
      readonly: true,
      seata: { urls: [url], password: 'seata' },
      dubbo: { url: admin.url },
      logs: [{ application: 'order', from: { paths: [log] } }],
    });
    expect((await txlens(args, { env })).stdout).toContain('has all this already');
    expect((await txlens(['doctor'])).code).toBe(0);
  });

  test('a missing or wrong login names its variables, and nothing is written', async () => {
    const { url } = await namingServer();
    for (const env of [{}, { ...login, TXLENS_TEST_SEATA_PASSWORD: 'sesame' }]) {
      const { code, stdout, stderr } = await txlens(['init', 'test', url], { env });
      expect([code, existsSync(file)]).toEqual([1, false]);
      expect(stderr).toMatch(/TXLENS_TEST_SEATA_PASSWORD.*Nothing was written/s);
      expect(stdout + stderr).not.toContain('sesame');
    }
  });

  test('one failed test keeps the others from being written', async () => {
    const { code, stderr } = await txlens(['init', 'test', (await coordinator()).url, join(scratchFolder(), 'no.log')]);
    expect([code, stderr, existsSync(file)]).toEqual([1, expect.stringContaining('no.log: The log cannot'), false]);
  });

  test('wrong usage contacts nothing and shows no password', async () => {
    const { url, port, requests } = await coordinator();
    const withPassword = `http://seata:sesame@127.0.0.1:${port}`;
    const cases = [
      [],
      [withPassword],
      ['test', withPassword],
      ['test', url, `${url}/b`],
      ['test', 'seata.password=sesame'],
    ];
    for (const args of cases) {
      const { code, stderr } = await txlens(['init', ...args], { env: login });
      expect([code, stderr]).toEqual([2, expect.not.stringContaining('sesame')]);
    }
    expect(requests).toEqual([]);
  });

  test('an address is replaced only on request, and does not inherit the password', async () => {
    const [old, { url }, path] = [
      await namingServer(),
      await coordinator(),
      join(scratchFolder(), 'new', 'a.properties'),
    ];
    const init = (...args: string[]) => txlens(['--config', path, 'init', 'test', ...args]);
    await txlens(['--config', path, 'init', 'test', old.url], { env: login });
    expect(await init(url)).toMatchObject({ code: 1, stderr: expect.stringContaining('--replace') });
    expect(saved('test', path).seata).toMatchObject({ urls: [old.url], password: 'seata' });
    expect((await init(url, '--replace')).stdout).toContain(`txlens --config ${path} doctor`);
    expect(saved('test', path).seata).toMatchObject({ urls: [url], password: undefined });
    expect(existsSync(file)).toBe(false);
  });

  test("a variable that is still set for the environment's own address goes to no other", async () => {
    const [own, other] = [await namingServer(), await namingServer()];
    await txlens(['init', 'test', own.url], { env: login });
    const { code, stderr } = await txlens(['init', 'test', other.url], { env: login });
    expect([code, stderr, other.requests]).toEqual([1, expect.stringContaining('--replace'), []]);
  });

  test.for(['half a password', 'env.a.read_only=true', 'env.a.readonly=ture'])(
    'a file with "%s" is left alone',
    async (line) => {
      const [path, text] = [join(scratchFolder(), 'a.properties'), `env.a.registry=zk\n${line}\n`];
      writeFileSync(path, text);
      const { code, stderr } = await txlens(['--config', path, 'init', 'test', (await coordinator()).url]);
      expect([code, stderr, readFileSync(path, 'utf8')]).toEqual([1, expect.stringContaining(`${path}:2`), text]);
    },
  );
});

describe('on a terminal', () => {
  test('a suggestion is contacted once it is chosen, and a refused login can be changed', async () => {
    const [{ url, port }, unchosen, cwd] = [await namingServer(), await coordinator(), scratchFolder()];
    const yaml = `seata.registry: {type: seata, seata.server-addr: '127.0.0.1:${port}'}\ndubbo.registry.address: nacos://127.0.0.1:${unchosen.port}`;
    writeFileSync(join(cwd, 'application.yml'), yaml);
    writeFileSync(join(cwd, 'order.log'), 'started\n');
    const { code, shown } = await converse(
      ['init'],
      [
        ['[dev]:', 'prod\r'],
        ['finish):', '9\r'],
        ['finish):', '1\r'],
        ['User name:', 'seata\rsesame\r'],
        ['Choose a number:', '1\r'],
        ['User name:', '\r'],
        ['Password of seata:', 'seata\r'],
        ['finish):', 'order.log\r'],
        ['Whose log', 'order\r'],
        ['finish):', '\r'],
        ['read-only? [Y/n]', '\r'],
        ['Write them?', '\r'],
      ],
      { cwd },
    );
    expect([code, shown]).toEqual([0, expect.stringMatching(/from 1 to 2.*rejected the user name.*Saved in/s)]);
    expect([shown, unchosen.requests]).toEqual([expect.not.stringContaining('sesame'), []]);
    expect(saved('prod')).toMatchObject({
      readonly: true,
      seata: { urls: [url], password: 'seata' },
      logs: [{ from: { paths: [join(cwd, 'order.log')] } }],
    });
  });

  test('a changed address gets no earlier password, and one that is kept anyway is exact', async () => {
    const [first, second, password] = [await namingServer(), await namingServer(), ' "密\\d ${HOME}" '];
    const { code, shown } = await converse(
      ['init', 'test', `seata.url=${first.url}`],
      [
        ['User name:', 'seata\r'],
        ['Password of', 'sesame\r'],
        ['Choose a number:', '2\r'],
        [first.url, `\x15${second.url}\r`],
        ['Choose a number:', '1\r'],
        ['User name:', 'seata\r'],
        ['Password of', `${password}\r`],
        ['Choose a number:', '3\r'],
      ],
    );
    expect([code, shown, second.login.count]).toEqual([0, expect.not.stringContaining('密'), 1]);
    expect(saved('test').seata).toMatchObject({ urls: [second.url], password });
  });

  test('a failed test can be tried again or skipped', async () => {
    const { url, requests } = await httpServer(testOwner(), () => [503]);
    const { code, shown } = await converse(
      ['init', 'test', `seata.url=${url}`],
      [
        ['Choose a number:', '2\r'],
        ['Choose a number:', '4\r'],
      ],
    );
    expect([code, shown, requests.length]).toEqual([1, expect.stringContaining('Nothing was written'), 4]);
  });

  test.for(['\x03', '\x04'])('leaving with %j writes nothing, even during a test', async (key) => {
    const [{ url }, silent] = [await coordinator(), await tcpServer(testOwner(), () => {})];
    const endings: [string, string][][] = [
      [['finish):', key]],
      [
        ['finish):', `${silent.url}\r`],
        ['Connecting', key],
      ],
    ];
    for (const ending of endings) {
      const { code, shown } = await converse(['init', 'test'], [['finish):', `${url}\r`], ...ending], {
        cwd: scratchFolder(),
      });
      expect([code, shown, existsSync(file)]).toEqual([130, expect.stringMatching(/Nothing was written\.\n$/), false]);
      expect(shown).not.toContain('fails');
    }
  });
});
