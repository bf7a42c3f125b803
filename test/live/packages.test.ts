// Each package as a user gets it, outside the checkout.
import { cpSync, globSync, mkdirSync, readdirSync, readFileSync, realpathSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, inject, test } from 'vitest';
import { WindowListener } from '../../src/mcp/relay/listener.ts';
import { serveLines } from '../../src/mcp/stdio.ts';
import { version } from '../../src/version.ts';
import { standInAdmin } from '../stand-ins/admin.ts';
import { fileServer, type Faults } from '../stand-ins/file-server.ts';
import { seataAt, standInCoordinator } from '../stand-ins/seata.ts';
import { approvalBrowser } from '../support/approval-browser.ts';
import { run as runWith, txlens } from '../support/cli.ts';
import { configFile, core, scratchFolder, testOwner } from '../support/core.ts';
import { launch } from '../support/mcp.ts';
import { buildRelease, gitUrl, installFromTarball, installGlobally, runTool } from '../support/packages.ts';
import { repairableStore } from '../support/repairable.ts';

const NOTICES = 'dist/THIRD-PARTY-NOTICES.txt';
const archive = `txlens-${process.platform}-${process.arch}.tar.gz`;
let built: Promise<string> | undefined;
const release = () => (built ??= buildRelease());

const run = (command: string, args: string[], env = {}) => runWith(command, args, { env });
const folderOf = (command: string) => join(realpathSync(command), '../..');
const filesOf = (command: string) => globSync('**/*.*', { cwd: folderOf(command) }).toSorted();
const driversIn = (files: string[]) => files.filter((file) => /^dist\/drivers\/.*\.js$/.test(file)).toSorted();
function driversOf(...bundles: string[]) {
  const names = bundles.flatMap((bundle) => readFileSync(bundle, 'utf8').match(/(?<="\.\/)drivers\/[^"]+/g) ?? []);
  return driversIn([...new Set(names)].map((name) => `dist/${name}`));
}

describe('the npm package', () => {
  let command: string;
  beforeAll(async () => void (command = await installFromTarball()));

  test('holds what the command loads, with the licences, and no more', () => {
    const files = filesOf(command);
    expect(driversIn(files)).toEqual(driversOf('dist/main.js'));
    expect(files.filter((file) => /^(src|test|docs|node_modules)\/|\.(cjs|wasm|png)$/.test(file))).toEqual([]);
    const notices = readFileSync(join(folderOf(command), NOTICES), 'utf8');
    for (const name of ['mysql2', 'iconv-lite', '@modelcontextprotocol/sdk'])
      expect(notices).toMatch(new RegExp(`^${name} \\d.*\\n[^=]*Copyright`, 'm'));
  });

  test('runs in Chinese, where it has no home and can write nothing', async () => {
    const env = { LC_ALL: 'zh_CN.UTF-8', HOME: '/dev/null/home', TXLENS_HOME: '' };
    expect(await run(command, ['--help'], env)).toMatchObject({ code: 0, stdout: expect.stringContaining('查找') });
  });

  test('from a git URL replaces an install with the same files', async () => {
    const prefix = scratchFolder();
    cpSync(join(command, '../..'), prefix, { recursive: true, verbatimSymlinks: true });
    writeFileSync(join(folderOf(join(prefix, 'bin/txlens')), 'older.js'), '');
    const upgraded = await installGlobally(await gitUrl(), prefix);
    expect(filesOf(upgraded)).toEqual(filesOf(command));
    expect(await run(upgraded, ['--version'])).toMatchObject({ code: 0, stdout: `${version}\n` });
  }, 600_000);
});

describe('the command', () => {
  const preload = (code: string) => ({ NODE_OPTIONS: `--import=data:text/javascript,${encodeURIComponent(code)}` });

  test('tells an older Node so', async () => {
    const env = preload(`Object.defineProperty(process.versions, 'node', { value: '22.19.0' })`);
    expect(await txlens(['mcp'], { env })).toMatchObject({ code: 1, stderr: expect.stringContaining('Node.js 26') });
  });

  test("speaks the system's language on Windows", async () => {
    const windows = preload(`Object.defineProperty(process, 'platform', { value: 'win32' });
      Intl.Collator.prototype.resolvedOptions = () => ({ locale: 'zh-CN' })`);
    const env = { ...windows, LC_ALL: undefined, LC_MESSAGES: undefined, LANG: undefined };
    expect((await txlens(['--help'], { env })).stdout).toContain('查找');
  });
});

test('the VSIX holds what the extension loads, with the licences, and no more', async () => {
  const files = (await runTool('node_modules/.bin/vsce', ['ls', '--no-dependencies'])).split('\n');
  expect(driversIn(files)).toEqual(driversOf('dist/extension.cjs', 'dist/worker.cjs'));
  expect(files).toContain(NOTICES);
  expect(files.filter((file) => /^(src|test|release|node_modules)\/|^dist\/(cli|main)/.test(file))).toEqual([]);
});

describe('the executable, with no Node on PATH', () => {
  const { BROWSER, open } = approvalBrowser();
  const PATH = scratchFolder();
  const command = join(scratchFolder(), 'txlens');
  beforeAll(async () => {
    await runTool('tar', ['-xzf', join(await release(), archive), '-C', join(command, '..')]);
  });
  const start = (args: string[]) => launch(testOwner(), { command, args, env: { PATH } });

  test('comes with the licences', () => {
    expect(readdirSync(join(command, '..'))).toEqual(['LICENSE', 'THIRD-PARTY-NOTICES.txt', 'txlens']);
  });

  test('diagnoses a transaction and calls a provider over MCP', async () => {
    const { environment, evidenceSources, xids } = inject('lab');
    const config = configFile({ lab: { ...environment, ...evidenceSources, 'database.stock.sql': true } });
    const { call } = await start(['mcp', '--config', config]);
    expect((await call('diagnoseTransaction', { xid: xids.dirty })).text).toMatch(/dirty.write/i);
    expect((await call('runSql', { sql: 'SELECT 1234 * 4321 AS product', database: 'stock' })).text).toContain(
      '5332114',
    );
    const order = { service: 'lab.OrderService:1.0.0', method: 'getOrder', args: ['1694000000000087810'] };
    expect(await call('dubbo_invoke', order)).toEqual({ isError: false, text: expect.stringContaining(order.args[0]) });
  });

  test('loads each driver', async () => {
    const script = join(scratchFolder(), 'load.cjs');
    const load = `(name) => process.mainModule.require('./' + name)`;
    const drivers = JSON.stringify(driversOf('dist/main.js'));
    writeFileSync(script, `process.on('exit', () => console.log(${drivers}.map(${load}).length, 'loaded'))`);
    const { stdout } = await run(command, ['--version'], { PATH, NODE_OPTIONS: `--require ${script}` });
    expect(stdout).toBe(`${version}\n${driversOf('dist/main.js').length} loaded\n`);
  });

  test('shows the approval page in Chinese, and a click sends the repair', async () => {
    const { store, inputs } = repairableStore();
    Object.assign(store, { repairs: [], onRepair: () => [500] });
    const config = configFile({ prod: seataAt(await standInCoordinator(testOwner(), store)) });
    const args = ['--config', config, 'call', 'changeGlobalStatus', JSON.stringify(inputs.changeGlobalStatus)];
    const result = run(command, args, { PATH: `${PATH}:/bin`, BROWSER, LC_ALL: 'zh_CN.UTF-8' });
    const { page } = await open();
    await page.getByRole('button', { name: '批准' }).waitFor();
    for (const box of await page.getByRole('checkbox').all()) await box.check();
    await page.getByRole('button', { name: '批准' }).click();
    await result;
    expect(store.repairs).toEqual([expect.stringContaining('changeGlobalStatus')]);
  });

  test('reads the clipboard', async () => {
    const admin = await standInAdmin(testOwner(), 'java');
    writeFileSync(join(PATH, 'xsel'), `#!/bin/sh\necho '${admin.pasted()}'`, { mode: 0o755 });
    const args = ['login', '--clipboard', '--config', configFile({ test: { admin_url: admin.url } })];
    expect(await run(command, args, { PATH, WAYLAND_DISPLAY: '', XDG_SESSION_TYPE: 'x11' })).toMatchObject({ code: 0 });
  });

  test('relays to an editor window', async () => {
    const { host } = core({ window: { 'seata.url': '127.0.0.1:1' } });
    const listener = new WindowListener((socket) => void serveLines(host, socket, socket));
    testOwner().defer(() => listener.dispose());
    await listener.announce([]);
    const { call } = await start(['mcp', '--editor']);
    expect((await call('dubbo_list_envs')).text).toContain('window is active');
  });
});

describe('install.sh', () => {
  /** Pipes the served installer into sh, in a home that has Cursor. */
  async function setUp(faults?: Faults) {
    const HOME = join(scratchFolder(), "张三's home");
    const bin = join(HOME, '.local/bin');
    for (const folder of [bin, join(HOME, '.cursor')]) mkdirSync(folder, { recursive: true });
    const { url } = await fileServer(testOwner(), await release(), faults);
    const usual = { HOME, TXLENS_HOME: '', PATH: '/usr/bin:/bin', TXLENS_RELEASE_URL: `${url}/` };
    const install = (env = {}, from = url) =>
      run('/bin/sh', ['-c', `curl -fsSL ${from}/install.sh | sh`], { ...usual, ...env });
    return { HOME, bin, command: join(bin, 'txlens'), url, install };
  }

  test('installs, sets up a client, and upgrades while the server runs', async () => {
    const { HOME, bin, command, install } = await setUp();
    const first = await install();
    expect(first).toMatchObject({ code: 0, stderr: expect.stringContaining(`Installed TxLens ${version}`) });
    const hint = /export PATH.*/.exec(first.stderr)![0];
    expect((await run('/bin/sh', ['-c', `${hint}; command -v txlens`])).stdout).toBe(`${command}\n`);
    const entry = JSON.parse(readFileSync(join(HOME, '.cursor/mcp.json'), 'utf8')).mcpServers.txlens;
    expect(entry.command).toBe(command);

    const { client } = await launch(testOwner(), entry);
    const before = statSync(command).ino;
    const second = await install({ PATH: `${bin}:/usr/bin:/bin` });
    expect(second).toMatchObject({ code: 0, stderr: expect.not.stringContaining('PATH') });
    expect(statSync(command).ino).not.toBe(before);
    expect(readdirSync(bin)).toEqual(['txlens']);
    expect((await client.listTools()).tools.map(({ name }) => name)).toContain('dubbo_list_envs');
  });

  test.for<[string, Faults, string]>([
    ['a wrong checksum', { [archive]: 'changed' }, 'does not match its checksum'],
    ['a cut download', { [archive]: 'cut' }, 'Cannot download'],
    ['a missing archive', { [archive]: 'missing' }, 'Cannot download'],
    ['missing checksums', { SHA256SUMS: 'missing' }, 'Cannot download'],
    ['checksums without this system', { SHA256SUMS: 'changed' }, `does not list ${archive}`],
    ['a cut installer', { 'install.sh': 'cut' }, 'curl: (18)'],
  ])('%s leaves the present install whole', async ([, faults, message]) => {
    const { HOME, bin, command, install } = await setUp(faults);
    writeFileSync(command, 'older');
    const { code, stderr } = await install();
    expect(stderr).toContain(message);
    expect(code).not.toBe(0);
    expect([readdirSync(bin), readFileSync(command, 'utf8')]).toEqual([['txlens'], 'older']);
    expect(readdirSync(join(HOME, '.cursor'))).toEqual([]);
  });

  test('asks for an address, unless a release stamped its own', async () => {
    const { url, install } = await setUp({ [archive]: 'missing' });
    const env = { TXLENS_RELEASE_URL: undefined, LC_ALL: 'zh_CN.UTF-8' };
    expect(await install(env)).toMatchObject({ code: 1, stderr: expect.stringContaining('请将 TXLENS_RELEASE_URL') });

    const stamped = scratchFolder();
    await runTool(process.execPath, ['scripts/release.ts', stamped], { env: { TXLENS_RELEASE_URL: url } });
    expect((await install(env, `file://${stamped}`)).stderr).toContain(`正在下载 ${url}/${archive}`);
    expect(readFileSync(join(stamped, 'install.ps1'), 'utf8')).toContain(`$stamped = '${url}'`);
  });
});
