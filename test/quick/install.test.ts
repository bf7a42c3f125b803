import { spawnSync } from 'node:child_process';
import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { parse as parseJsonc } from 'jsonc-parser';
import { parse as parseToml } from 'smol-toml';
import { expect, test } from 'vitest';
import { txlens } from '../support/cli.ts';
import { cli, launch } from '../support/mcp.ts';

const data = process.platform === 'darwin' ? 'Library/Application Support' : '.config';
const files = {
  vscode: `${data}/Code/User/mcp.json`,
  cursor: '.cursor/mcp.json',
  claudeCode: '.claude.json',
  claudeDesktop: `${data}/Claude/claude_desktop_config.json`,
  codex: '.codex/config.toml',
  windsurf: '.codeium/windsurf/mcp_config.json',
};
const other = '"other": {"command": "x", "env": {"KEY": "s3cret"}}';
const everyClient = {
  [files.vscode]: `{\r\n\t// 注释\r\n\t"servers": {\r\n\t\t${other}, // mine\r\n\t},\r\n}\r\n`,
  [files.cursor]: `\uFEFF{"mcpServers": {${other}}}`,
  [files.claudeCode]: `{\n  "id": 12345678901234567890,\n  "mcpServers": {\n    ${other}\n  }\n}`,
  [files.claudeDesktop]: '{\n  "mcpServers": {}\n}\n',
  [files.codex]: '\uFEFF# mine\r\n[mcp_servers.other]\r\ncommand = "x"\r\nenv.KEY = "s3cret"\r\n',
  [files.windsurf]: `{\n    "mcpServers": {\n        ${other}\n    }\n}\n`,
};
const configured = { '.txlens/config.properties': 'env.shop.seata.url=http://127.0.0.1:1\n' };

function homeWith(contents = {}) {
  const home = fs.mkdtempSync(join(homedir(), '张 三-'));
  const at = (path) => join(home, path);
  const read = (path) => fs.readFileSync(at(path), 'utf8');
  function write(path, content) {
    fs.mkdirSync(dirname(at(path)), { recursive: true });
    fs.writeFileSync(at(path), content);
  }
  for (const [path, content] of Object.entries(contents)) write(path, content);
  const cleared = Object.fromEntries(Object.keys(process.env).map((name) => [name, undefined]));
  const run = (args, env = {}) => txlens(args, { env: { ...cleared, HOME: home, ...env } });
  function entry(path) {
    const document = (path.endsWith('.toml') ? parseToml : parseJsonc)(read(path).replace(/^\uFEFF/, ''));
    return (document.servers ?? document.mcpServers ?? document.mcp_servers).txlens;
  }
  const all = () => Object.fromEntries(Object.keys(contents).map((path) => [path, read(path)]));
  const backups = () => fs.globSync('.txlens/backups/*', { cwd: home });
  return { home, at, read, write, run, entry, all, backups };
}

test('every client gets an entry that starts with no PATH, once, and uninstall gives back each byte', async () => {
  const { home, at, read, run, entry, all, backups } = homeWith({ ...everyClient, ...configured });
  const original = all();
  const tried = await run(['install', '--dry-run']);
  expect(tried.stdout).toContain('+ [mcp_servers.txlens]');
  expect([all(), backups()]).toEqual([original, []]);

  const first = await run(['install']);
  expect(first).toMatchObject({ code: 0, stderr: '' });
  expect(first.stdout).toMatch(/Restart VS Code, Cursor, Claude Code, Claude Desktop, Codex, Windsurf .*\n$/);
  expect(tried.stdout + first.stdout).not.toContain('s3cret');
  expect(backups().map(read).toSorted()).toEqual(Object.values(everyClient).toSorted());
  expect(backups().map((path) => fs.statSync(at(path)).mode & 0o777)).toEqual(Array(6).fill(0o600));
  expect(entry(files.vscode).type).toBe('stdio');
  expect(entry(files.codex).tool_timeout_sec).toBe(240);
  await using owner = new AsyncDisposableStack();
  for (const path of Object.values(files)) {
    const { call } = await launch(owner, { ...entry(path), env: { HOME: home, PATH: '' }, cwd: '/' });
    expect((await call('dubbo_list_envs')).text).toContain('shop');
  }

  const installed = all();
  expect((await run(['install'], { LANG: 'zh_CN.UTF-8' })).stdout).toContain('没有任何改动');
  expect([all(), backups().length]).toEqual([installed, 6]);
  await run(['uninstall', '--dry-run']);
  expect(all()).toEqual(installed);
  expect((await run(['uninstall'])).code).toBe(0);
  expect(all()).toEqual(original);
});

test('files that cannot be changed are named and left, and the others are done', async () => {
  const { at, run, entry, backups } = homeWith({
    [files.cursor]: '{\n  "mcpServers": {"key": "s3cret" "b": {}}\n}',
    [files.codex]: Buffer.from('a = 1\n# \xd6\xd0\n', 'latin1'),
    [files.claudeCode]: '{}',
    [files.vscode]: Buffer.from('\uFEFF{}', 'utf16le'),
    [files.windsurf]: '',
  });
  fs.chmodSync(at(files.claudeCode), 0o444);
  const bytes = () =>
    [files.cursor, files.codex, files.claudeCode, files.vscode].map((path) => fs.readFileSync(at(path)));
  const before = bytes();
  const { code, stderr } = await run(['install']);
  expect(code).toBe(1);
  expect(stderr).toContain('mcp.json:2:34 is not valid JSON');
  expect(stderr).toContain('config.toml:2:3 is not UTF-8');
  expect(stderr).toContain('.claude.json is read-only');
  expect(stderr).toContain('untouched: VS Code, Cursor, Claude Code, Codex.');
  expect(stderr).not.toContain('s3cret');
  expect([bytes(), backups()]).toEqual([before, []]);
  expect(entry(files.windsurf).args).toEqual([cli, 'mcp']);
});

test("a link stays a link, with its file's mode, and a dangling one is not replaced", async () => {
  const { at, run, entry } = homeWith({ 'dotfiles/claude.json': '{}' });
  fs.chmodSync(at('dotfiles/claude.json'), 0o664);
  fs.symlinkSync('dotfiles/claude.json', at(files.claudeCode));
  await run(['install']);
  expect(entry('dotfiles/claude.json').command).toBeDefined();
  expect(fs.statSync(at('dotfiles/claude.json')).mode & 0o777).toBe(0o664);
  fs.rmSync(at('dotfiles'), { recursive: true });
  expect((await run(['install', 'claude-code'])).code).toBe(1);
  expect(fs.readlinkSync(at(files.claudeCode))).toBe('dotfiles/claude.json');
});

test('after a move, only the way to start it changes', async () => {
  const added = { env: { PASSWORD: 's3cret' }, disabled: true, alwaysAllow: ['runSql'] };
  const old = { command: '/old/node', args: ['/old/cli.js', 'mcp', '--config', '/prod.properties'], ...added };
  const { run, entry } = homeWith({
    [files.windsurf]: JSON.stringify({ mcpServers: { txlens: old } }),
    [files.codex]: '[mcp_servers.txlens]\ncommand = "/old/txlens"\nargs = ["mcp"]\ntool_timeout_sec = 900\n',
  });
  const { stdout } = await run(['install']);
  const command = expect.stringMatching(/^\/(?!old).*node$/);
  expect(entry(files.windsurf)).toEqual({ command, args: [cli, 'mcp', '--config', '/prod.properties'], ...added });
  expect(entry(files.codex)).toEqual({ command, args: [cli, 'mcp'], tool_timeout_sec: 900 });
  expect(stdout).toContain('-   "command": "/old/node"');
  expect(stdout + (await run(['uninstall'])).stdout).not.toContain('s3cret');
});

test.for([{ url: 'http://127.0.0.1:7391/mcp' }, { command: 'ssh', args: ['jump', 'txlens', 'mcp'] }])(
  'an entry that was set up as %j is kept',
  async (own) => {
    const { run, entry } = homeWith({ [files.cursor]: JSON.stringify({ mcpServers: { txlens: own } }) });
    expect((await run(['install'])).stdout).toContain('first run: txlens uninstall cursor');
    expect(entry(files.cursor)).toEqual(own);
  },
);

test('--config, TXLENS_HOME, the language and --editor go into the entry', async () => {
  const { at, run, entry } = homeWith({ 'shop.properties': 'env.named.seata.url=http://127.0.0.1:1' });
  const near = (path) => relative('.', at(path));
  await run(['install', 'cursor', '--config', near('shop.properties')], { TXLENS_HOME: near('h'), LANG: 'zh_CN' });
  expect(entry(files.cursor)).toMatchObject({
    args: [cli, 'mcp', '--config', at('shop.properties')],
    env: { TXLENS_HOME: at('h'), LC_MESSAGES: 'zh_CN.UTF-8' },
  });
  expect((await run(['install', '--editor'])).stdout).not.toContain('txlens init');
  expect(entry(files.cursor).args).toEqual([cli, 'mcp', '--editor']);
});

test("the configuration's variables are passed by name, and never by value", async () => {
  const { run, entry, all } = homeWith({
    ...everyClient,
    '.txlens/config.properties':
      '# ${UNUSED}\nenv.a.seata.url=${URL:http://127.0.0.1:1}\nenv.a.seata.password=${PASS}\n',
  });
  const { stdout } = await run(['install'], { PASS: 'hunter2', DISPLAY: ':0' });
  expect(entry(files.codex).env_vars).toEqual(['URL', 'PASS', 'DISPLAY']);
  expect(entry(files.cursor).env).toEqual({ PASS: '${env:PASS}' });
  expect(entry(files.claudeDesktop).env).toBeUndefined();
  expect(stdout).toMatch(/Claude Desktop may not pass on .*: PASS\.\n.*optional.*: URL\./);
  expect(stdout + JSON.stringify(all())).not.toContain('hunter2');
  expect((await run(['install'])).stdout).toContain('Nothing was changed.');
});

test("only what the configuration needs must be set, and a password's text is no variable", async () => {
  const { run, entry } = homeWith({
    '.txlens/config.properties': 'env.a.seata.url=${URL}\nenv.a.seata.password=\\u0024{sesame}\n',
  });
  const { stdout } = await run(['install', 'cursor'], { SSL_CERT_FILE: '/dev/null' });
  expect(stdout).toMatch(/must be set .*: URL\.\n.*optional.*: SSL_CERT_FILE\./);
  expect(entry(files.cursor).env).toEqual({ URL: '${env:URL}' });
  expect(stdout).not.toContain('sesame');
});

test('the extension and the plugin get no second server', async () => {
  const extension = '[{"identifier": {"id": "txlens.txlens"}}]';
  const { run, all, write } = homeWith({
    [files.vscode]: '{}',
    [files.cursor]: '{}',
    [files.claudeCode]: '{}',
    '.vscode/extensions/extensions.json': extension,
    '.cursor/extensions/extensions.json': extension,
    '.claude/settings.json': '{"enabledPlugins": {"txlens@txlens": true}}',
  });
  const before = all();
  expect((await run(['install'])).stdout.match(/provides the server/g)).toHaveLength(3);
  expect(all()).toEqual(before);
  write(files.cursor, '{"mcpServers": {"txlens": {"command": "txlens", "args": ["mcp"]}}}');
  expect((await run(['install'])).stdout).toContain('To remove it: txlens uninstall cursor');
});

test('with no client it points to --print, whose snippets start the server', async () => {
  const { home, run } = homeWith();
  expect(await run(['install'])).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/--print\.\nRun txlens init/),
  });
  const forAny = JSON.parse((await run(['install', '--print', 'deepchat'])).stdout).mcpServers.txlens;
  expect(parseToml((await run(['install', '--print', 'codex'])).stdout).mcp_servers.txlens).toMatchObject(forAny);
  expect(fs.readdirSync(home)).toEqual(['.txlens']);
  await using owner = new AsyncDisposableStack();
  expect((await launch(owner, forAny)).client.getServerVersion().name).toMatch(/txlens/i);
});

test.for([
  [['install', 'curser'], 'Did you mean cursor?'],
  [['install', 'deepchat'], 'txlens install --print'],
  [['install', '--editor', '--config', 'x'], 'Leave out --config'],
])('%j is wrong usage', async ([args, message]) => {
  expect(await homeWith().run(args)).toMatchObject({ code: 2, stderr: expect.stringContaining(message) });
});

test("a copy in npx's cache is not installed", async () => {
  const { home, at } = homeWith({ [files.cursor]: '{}' });
  fs.cpSync(dirname(cli), at('_npx/1/dist'), { recursive: true });
  const { status, stderr } = spawnSync(process.execPath, [at('_npx/1/dist/cli.js'), 'install'], {
    env: { HOME: home },
  });
  expect([status, String(stderr)]).toEqual([1, expect.stringContaining('npm install --global')]);
});

test("Claude Code's plugin builds a copy of the repository, and serves", { timeout: 120_000 }, async () => {
  const { home, at } = homeWith(configured);
  const root = join(dirname(cli), '..');
  const plugin = (name) => JSON.parse(fs.readFileSync(join(root, '.claude-plugin', name), 'utf8'));
  const copy = join(at('copy'), plugin('marketplace.json').plugins[0].source);
  const isSource = (path) => !/^(\.git|dist|node_modules|test)$/.test(relative(root, path));
  fs.cpSync(root, at('copy'), { recursive: true, filter: isSource });
  // Claude Code installs the packages after it has copied the files.
  fs.symlinkSync(join(root, 'node_modules'), at('copy/node_modules'));
  fs.utimesSync(at('copy/package-lock.json'), 0, 0);
  const { command, args } = plugin('plugin.json').mcpServers.txlens;
  const server = {
    command,
    args: args.map((word) => word.replace('${CLAUDE_PLUGIN_ROOT}', copy)),
    env: { HOME: home },
  };
  await using owner = new AsyncDisposableStack();
  async function builtAt() {
    expect((await (await launch(owner, server)).call('dubbo_list_envs')).text).toContain('shop');
    return fs.statSync(at('copy/dist/main.js')).mtimeMs;
  }
  const first = await builtAt();
  expect(await builtAt()).toBe(first);
  fs.appendFileSync(at('copy/src/version.ts'), '\n');
  expect(await builtAt()).toBeGreaterThan(first);
});
