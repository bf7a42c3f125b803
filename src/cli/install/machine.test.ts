import * as fs from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join, relative } from 'node:path';
import { expect, test } from 'vitest';
import { editFile } from './client-file.ts';
import { chooseClients } from './clients.ts';
import { entryFor } from './entry.ts';
import { lastingPath } from './launch.ts';

/** A name that ends in a slash is a folder. */
function folderWith(...paths) {
  const folder = fs.realpathSync(fs.mkdtempSync(join(homedir(), 'machine-')));
  for (const path of paths) {
    fs.mkdirSync(dirname(join(folder, `${path}_`)), { recursive: true });
    if (!path.endsWith('/')) fs.writeFileSync(join(folder, path), '{}');
  }
  return folder;
}

const desktop = 'Claude/claude_desktop_config.json';
const store = 'AppData/Local/Packages/Claude_pzs8sxrjxfjjc/LocalCache/Roaming';
const mac = 'Library/Application Support';

test.for([
  [
    'darwin',
    {},
    [`${mac}/Code/`, `${mac}/Claude/`, '.config/Code/'],
    [`${mac}/Code/User/mcp.json`, `${mac}/${desktop}`],
  ],
  ['win32', { APPDATA: 'r' }, ['r/Code - Insiders/', 'r/Claude/'], ['r/Code - Insiders/User/mcp.json', `r/${desktop}`]],
  ['win32', {}, [`${store}/Claude/`, 'AppData/Roaming/Claude/'], [`${store}/${desktop}`]],
  ['win32', {}, [`${store}/${desktop}`, `AppData/Roaming/${desktop}`], [`${store}/${desktop}`]],
  ['win32', {}, [`${store}/Claude/`, `AppData/Roaming/${desktop}`], [`AppData/Roaming/${desktop}`]],
  ['linux', { XDG_CONFIG_HOME: 'x' }, ['x/Code/', '.config/Code/'], ['x/Code/User/mcp.json']],
  ['linux', {}, ['.vscode-server/data/'], ['.vscode-server/data/User/mcp.json']],
  ['linux', { CODEX_HOME: 'a', CLAUDE_CONFIG_DIR: 'b' }, ['a/', 'b/', '.codex/'], ['b/.claude.json', 'a/config.toml']],
  ['linux', {}, ['.claude/.config.json', '.claude.json'], ['.claude/.config.json']],
])('on %s with %j, %j gives %j', ([platform, variables, paths, files]) => {
  const home = folderWith(...(paths as string[]));
  const env = Object.fromEntries(Object.entries(variables).map(([name, path]) => [name, join(home, path)]));
  expect(chooseClients([], { platform, home, env }).map(({ file }) => relative(home, file))).toEqual(files);
});

test("the path of Node outlives Homebrew's upgrade and fnm's shell", () => {
  const root = folderWith('Cellar/node@26/26.1.0/bin/node', 'Cellar/node/27.0.0/bin/node', 'opt/', 'v26/bin/node');
  fs.symlinkSync('../Cellar/node@26/26.1.0', join(root, 'opt/node@26'));
  fs.symlinkSync('v26', join(root, 'one-shell'));
  const lasting = (path) => relative(root, lastingPath(join(root, path, 'bin/node')));
  expect(lasting('Cellar/node@26/26.1.0')).toBe('opt/node@26/bin/node');
  expect(lasting('Cellar/node/27.0.0')).toBe('Cellar/node/27.0.0/bin/node');
  expect(lasting('one-shell')).toBe('v26/bin/node');
});

test.for([
  [
    ['/node', '--use-system-ca', '/old/cli.js', 'mcp'],
    ['/new/cli.js', 'mcp'],
    ['--use-system-ca', '/new/cli.js', 'mcp'],
  ],
  [['/node', '--use-system-ca', '/old/cli.js', 'mcp', '--editor'], ['mcp'], ['mcp', '--editor']],
  [
    ['txlens', '--config', '/a', 'mcp'],
    ['/new/cli.js', 'mcp'],
    ['/new/cli.js', 'mcp', '--config', '/a'],
  ],
  [
    [String.raw`C:\bin\txlens.exe`, 'mcp', '--config', '/a'],
    ['mcp', '--editor'],
    ['mcp', '--editor'],
  ],
])('%j, installed again as %j, becomes %j', ([[command, ...args], now, expected]) => {
  const { entry } = entryFor(
    chooseClients(['windsurf'])[0],
    { command: '/new', args: now, env: {} },
    { command, args },
  );
  expect(entry).toEqual({ command: '/new', args: expected });
});

test('what the client writes meanwhile is kept, and is what the backup holds', async () => {
  const file = join(folderWith('file'), 'file');
  const { backup } = await editFile({ name: 'cursor', file }, false, (text) => {
    if (text === '{}') fs.writeFileSync(file, 'theirs');
    return { text: `${text}, ours` };
  });
  expect(fs.readFileSync(file, 'utf8')).toBe('theirs, ours');
  expect(fs.readFileSync(backup, 'utf8')).toBe('theirs');
  expect(fs.readdirSync(dirname(file))).toEqual(['file']);
});

test('a file that never rests is given up', async () => {
  const file = join(folderWith('file'), 'file');
  const editing = editFile({ name: 'cursor', file }, false, () => (fs.appendFileSync(file, '.'), { text: 'ours' }));
  await expect(editing).rejects.toThrow('keeps changing');
  expect(fs.readFileSync(file, 'utf8')).toMatch(/^\{\}\.+$/);
});

test("Claude Code's lock is never broken, and ours is released", async () => {
  const file = join(folderWith('file', 'file.lock/'), 'file');
  const edit = () => editFile({ name: 'claude-code', file, takesLock: true }, false, () => ({ text: 'ours' }));
  await expect(edit()).rejects.toThrow('is locked by its client');
  expect(fs.readFileSync(file, 'utf8')).toBe('{}');
  const waiting = edit();
  fs.rmdirSync(`${file}.lock`);
  await waiting;
  expect(fs.readFileSync(file, 'utf8')).toBe('ours');
  expect(fs.readdirSync(dirname(file))).toEqual(['file']);
});
