// A disk that fills and a home folder that cannot be written. A limit on the size of files stands in for the disk,
// as it needs no mount and can be moved while the command runs.
import { execFileSync } from 'node:child_process';
import { chmodSync, globSync, mkdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { describe, expect, onTestFinished, test } from 'vitest';
import { toProperties } from '../lab/lab.ts';
import { standInAdmin } from '../stand-ins/admin.ts';
import { generatedStore, seataAt, standInCoordinator } from '../stand-ins/seata.ts';
import { willingPerson } from '../support/approval-links.ts';
import { run, txlens } from '../support/cli.ts';
import { configFile, scratchFolder, testOwner } from '../support/core.ts';
import { cli, launch } from '../support/mcp.ts';

const FULL = String.raw`\(EFBIG\)[^]*The disk is full`;
const filesIn = (folder: string) =>
  Object.fromEntries(
    globSync(['**', '.*', '.*/**'], { cwd: folder })
      .filter((name) => statSync(join(folder, name)).isFile())
      .map((name) => [name, readFileSync(join(folder, name), 'utf8')]),
  );

/** Runs Node with so many bytes for each file. */
const withRoom = (bytes: number, args: string[], options: Parameters<typeof run>[2]) =>
  run('prlimit', [`--fsize=${bytes}`, process.execPath, ...args], options);

/** Root writes anywhere, unless it gives that right up. */
const obeyingModes = process.getuid!() === 0 ? ['setpriv', '--bounding-set', '-dac_override'] : [];

async function setUp() {
  const owner = testOwner();
  const store = { ...generatedStore('db', 1), repairs: [] as string[] };
  const hooks = { onSent() {} };
  store.onRepair = () => (
    hooks.onSent(),
    Object.assign(store, { transactions: [], locks: [] }),
    [200, { code: '200' }]
  );
  const node = await standInCoordinator(owner, store);
  const [home, config] = [scratchFolder(), configFile({ lab: seataAt(node) })];
  const env = { ...process.env, TXLENS_HOME: home, BROWSER: willingPerson(owner).BROWSER };
  const xid: string = store.transactions[0].xid;

  async function serve() {
    const [command, ...args] = [...obeyingModes, process.execPath, cli, 'mcp', '--config', config];
    const { client, call } = await launch(owner, { command, args, env });
    const { pid } = client.transport as StdioClientTransport;
    // The soft limit alone, which anyone may raise again.
    const setRoom = (bytes: number | 'unlimited') =>
      void execFileSync('prlimit', [`--pid=${pid}`, `--fsize=${bytes}:`]);
    return { call, setRoom, repair: () => call('deleteGlobalSession', { xid }) };
  }
  const audit = async () => (await txlens(['audit'], { env })).stdout;
  return { store, hooks, node, home, config, env, xid, serve, audit };
}

describe('a running server', () => {
  test('sends nothing while the disk is full at any step before sending, and repairs once there is room', async () => {
    const { store, home, xid, serve, audit } = await setUp();
    const { call, setRoom, repair } = await serve();
    const auditLog = join(home, 'audit.jsonl');
    const refusal = (what: string) => ({
      isError: true,
      text: expect.stringMatching(`^Cannot write ${what}.* Nothing was sent\\.\nNext: The disk is full`),
    });

    setRoom(150);
    expect(await repair()).toEqual(refusal('the audit log'));
    const unsaved = await call('diagnoseTransaction', { xid, save: 'masked' });
    expect(unsaved).toEqual({ isError: true, text: expect.stringMatching(`not saved.*${FULL}[^]*Cause `) });
    expect((await call('getAbnormalSessions')).text).toContain(xid.split(':').at(-1));

    setRoom(1000);
    expect(await repair()).toEqual(refusal('\\S+backups'));
    expect(Object.keys(filesIn(home)).filter((name) => /^(backups|evidence)/.test(name))).toEqual([]);

    // Room for the backup and the click, and for a part of the intent.
    writeFileSync(auditLog, '\n'.repeat(50_000), { flag: 'a' });
    const clickLength = /.*"approval".*/.exec(readFileSync(auditLog, 'utf8'))![0].length;
    setRoom(statSync(auditLog).size + clickLength + 50);
    expect(await repair()).toEqual(refusal('the audit log'));
    expect(store.repairs).toEqual([]);

    setRoom('unlimited');
    expect((await repair()).text).toMatch(/^done/);
    expect(await audit()).toMatch(/could not be read: 2\.[^]*  approved  [^]*  done  /);
  });

  test('reports a disk that fills after sending beside the outcome', async () => {
    const { hooks, serve, audit } = await setUp();
    const { setRoom, repair } = await serve();
    hooks.onSent = () => setRoom(0);
    expect(await repair()).toEqual({
      isError: false,
      text: expect.stringMatching(`^done[^]*This outcome is not in the audit log.*${FULL}`),
    });
    expect(await audit()).toMatch(/  unknown  [^]*could not log the outcome/);
  });

  test('reads with a read-only home, and repairs once it is writable', async () => {
    const { store, home, xid, serve } = await setUp();
    chmodSync(home, 0o500);
    onTestFinished(() => chmodSync(home, 0o700));
    const { call, repair } = await serve();
    expect(await call('diagnoseTransaction', { xid })).toMatchObject({ isError: false });
    expect((await repair()).text).toMatch(
      /^Cannot write the audit log.*EACCES.*Nothing was sent\.\nNext: .*writable.*$/,
    );
    expect(store.repairs).toEqual([]);
    chmodSync(home, 0o700);
    expect((await repair()).text).toMatch(/^done/);
  });
});

describe('a full disk leaves every file as it was, and says what to do', () => {
  const padding = `# ${'kept '.repeat(40)}\n`;
  const source = (path: string) => JSON.stringify(join(import.meta.dirname, '../../src/core', path));
  const script = (code: string) => [
    '-e',
    `try { ${code} } catch (error) { console.error(error.message, error.next); process.exit(1) }`,
  ];

  const commands: Record<string, (scene: { url: string; xid: string; config: string }) => string[]> = {
    init: ({ url }) => [cli, 'init', 'second', `seata.url=${url}`],
    login: () => [cli, 'login', 'lab'],
    install: () => [cli, 'install', 'cursor'],
    'diagnose --save': ({ xid }) => [cli, 'diagnose', xid, '--save'],
    'the SQL of a repair by hand': () =>
      script(`await (await import(${source('private-file.ts')})).savePrivately('sql', '1', '.sql', ';'.repeat(9999))`),
    "the editor's export": ({ config }) =>
      script(`const settings = new Map([['env.prod.registry', { value: 'zk'.repeat(99) }], ['env.prod.readonly', { value: 'true' }]]);
        await (await import(${source('config/export.ts')})).exportSettings({ settings }, ${JSON.stringify(config)}, true)`),
    'the call history': () =>
      script(`const sent = { time: 1, env: 'lab', call: { service: 'A', method: 'b', args: ['x'.repeat(9999)] }, masking: { maskedFields: [] }, ending: { result: {} } };
        await (await import(${source('calls/history.ts')})).remember(sent)`),
  };

  test.for(Object.keys(commands))('%s', async (name) => {
    const { node, xid } = await setUp();
    const admin = await standInAdmin(testOwner(), 'java');
    const HOME = scratchFolder();
    const env = { HOME, TXLENS_HOME: join(HOME, '.txlens') };
    const config = join(env.TXLENS_HOME, 'config.properties');
    for (const folder of ['.txlens', '.cursor']) mkdirSync(join(HOME, folder));
    writeFileSync(config, padding + toProperties({ lab: { ...seataAt(node), admin_url: admin.url } }));
    writeFileSync(join(HOME, '.cursor/mcp.json'), '{ "mcpServers": {} }');
    const before = filesIn(HOME);
    const args = commands[name]({ url: node.url, xid, config });
    const options = { env, input: admin.pasted() };

    const room = name.endsWith('export') ? statSync(config).size + 30 : 30;
    const { code, stdout, stderr } = await withRoom(room, args, options);
    expect([code, stdout + stderr]).toEqual([1, expect.stringMatching(FULL)]);
    expect(filesIn(HOME)).toEqual(before);
    expect(await run(process.execPath, args, options)).toMatchObject({ code: 0 });
  });
});

describe('with no home folder', () => {
  test('the error names TXLENS_HOME, and setting it or --config is enough to read', async () => {
    const { home, config, xid } = await setUp();
    writeFileSync(join(home, 'config.properties'), readFileSync(config));
    const env = { HOME: '', TXLENS_HOME: '' };
    for (const args of [['transactions'], ['mcp'], ['audit'], ['--config', config, 'repair', 'delete', xid]]) {
      const { BROWSER } = willingPerson(testOwner());
      expect(await txlens(args, { env: { ...env, BROWSER } })).toMatchObject({
        code: 1,
        stderr: expect.stringMatching(/no home folder.*\nNext: Set TXLENS_HOME/),
      });
    }
    expect(await txlens(['--config', config, 'transactions'], { env })).toMatchObject({ code: 0 });
    for (const HOME of ['', '/dev/null'])
      expect(await txlens(['transactions'], { env: { HOME, TXLENS_HOME: home } })).toMatchObject({ code: 0 });
  });

  test('a login in the configuration still works where the home folder is under a file', async () => {
    const admin = await standInAdmin(testOwner(), 'go');
    const config = configFile({ lab: { admin_url: admin.url, admin_cookie: `session=${admin.token}` } });
    const env = { TXLENS_HOME: join(config, 'home') };
    expect((await txlens(['--config', config, 'services'], { env })).stdout).toContain('OrderService');
  });
});
