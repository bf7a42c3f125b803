// Where each client keeps the servers of its user, and how it wants them written.
import { existsSync, globSync, readFileSync, statSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { fromHome } from '../../core/config/home.ts';
import { orUndefined } from '../../core/problem.ts';
import { CODEX_TOOL_TIMEOUT } from '../../mcp/client-configuration.ts';
import type { ClientName } from './commands.ts';
import type { Format, Table } from './format.ts';
import { jsonFormat } from './json-format.ts';
import { tomlFormat } from './toml-format.ts';

export interface Client {
  name: ClientName;
  title: string;
  file: string;
  /** Whether the client has been run by this user. */
  isFound: boolean;
  format: Format;
  /** Written in a new entry, and then the user's to change. */
  defaults?: Table;
  /** How variables reach the server: all the client's own, those listed by name, those referred to, or none. */
  variables: 'inherited' | 'listed' | 'referred' | 'none';
  /** What gives the client a TxLens server without this file. */
  servedBy?: 'extension' | 'plugin' | undefined;
  /** The client makes the folder FILE.lock while it rewrites the file. */
  takesLock?: boolean;
}

export interface Machine {
  platform: NodeJS.Platform;
  home: string;
  env: NodeJS.ProcessEnv;
}

const stdio = { type: 'stdio' };
const plainJson = jsonFormat('mcpServers', { takesComments: false });
const commentedJson = jsonFormat('mcpServers', { takesComments: true });

const at = (file: string) => ({ file, isFound: existsSync(dirname(file)) });

/** Only a hint is read from these files, so one that is missing or broken says no. */
const holds = <T>(file: string, test: (content: T) => boolean) =>
  orUndefined(() => test(JSON.parse(new TextDecoder().decode(readFileSync(file))) as T));

/** The editor's list, as the folder of a removed extension stays for a while. */
const extensionIn = (folder: string) =>
  holds<{ identifier: { id: string } }[]>(join(folder, 'extensions', 'extensions.json'), (extensions) =>
    extensions.some(({ identifier }) => identifier.id.toLowerCase() === 'txlens.txlens'),
  )
    ? ('extension' as const)
    : undefined;

function applicationData({ platform, home, env }: Machine): string {
  if (platform === 'darwin') return join(home, 'Library', 'Application Support');
  if (platform === 'win32') return env.APPDATA || join(home, 'AppData', 'Roaming');
  return env.XDG_CONFIG_HOME || join(home, '.config');
}

function vscode(machine: Machine): Client[] {
  const inHome = (...path: string[]) => join(machine.home, ...path);
  const editions = [
    ['VS Code', join(applicationData(machine), 'Code'), '.vscode'],
    ['VS Code Insiders', join(applicationData(machine), 'Code - Insiders'), '.vscode-insiders'],
    ['VS Code Server', inHome('.vscode-server', 'data'), '.vscode-server'],
    ['VS Code Server Insiders', inHome('.vscode-server-insiders', 'data'), '.vscode-server-insiders'],
  ] as const;
  return editions.map(([title, data, extensions]) => ({
    name: 'vscode',
    title,
    file: join(data, 'User', 'mcp.json'),
    isFound: existsSync(data),
    format: jsonFormat('servers', { takesComments: true }),
    defaults: stdio,
    variables: 'inherited',
    servedBy: extensionIn(inHome(extensions)),
  }));
}

function claudeCode({ home, env }: Machine): Client {
  const folder = resolve(env.CLAUDE_CONFIG_DIR || join(home, '.claude'));
  const older = join(folder, '.config.json');
  const usual = join(env.CLAUDE_CONFIG_DIR ? folder : home, '.claude.json');
  const hasPlugin = holds<{ enabledPlugins: Table }>(
    join(folder, 'settings.json'),
    ({ enabledPlugins }) => enabledPlugins['txlens@txlens'] === true,
  );
  return {
    name: 'claude-code',
    title: 'Claude Code',
    file: orUndefined(() => statSync(older).size) ? older : usual,
    isFound: existsSync(usual) || existsSync(folder),
    format: plainJson,
    defaults: stdio,
    variables: 'inherited',
    servedBy: hasPlugin ? 'plugin' : undefined,
    takesLock: true,
  };
}

/** A packaged Windows app sees its private copy of a file, and failing that the usual one, which a new copy would hide. */
function claudeDesktopFile(machine: Machine): string {
  const packages = join(machine.env.LOCALAPPDATA || join(machine.home, 'AppData', 'Local'), 'Packages');
  const packaged =
    machine.platform === 'win32' ? globSync('Claude_*/LocalCache/Roaming/Claude', { cwd: packages }) : [];
  const folders = [...packaged.map((folder) => join(packages, folder)), join(applicationData(machine), 'Claude')];
  const files = folders.map((folder) => join(folder, 'claude_desktop_config.json'));
  return files.find(existsSync) ?? files[0]!;
}

function knownClients(machine: Machine): Client[] {
  const { home, env } = machine;
  return [
    ...vscode(machine),
    {
      name: 'cursor',
      title: 'Cursor',
      ...at(join(home, '.cursor', 'mcp.json')),
      format: commentedJson,
      defaults: stdio,
      variables: 'referred',
      servedBy: extensionIn(join(home, '.cursor')) ?? extensionIn(join(home, '.cursor-server')),
    },
    claudeCode(machine),
    {
      name: 'claude-desktop',
      title: 'Claude Desktop',
      ...at(claudeDesktopFile(machine)),
      format: plainJson,
      variables: 'none',
    },
    {
      name: 'codex',
      title: 'Codex',
      ...at(resolve(env.CODEX_HOME || join(home, '.codex'), 'config.toml')),
      format: tomlFormat,
      defaults: { tool_timeout_sec: CODEX_TOOL_TIMEOUT },
      variables: 'listed',
    },
    {
      name: 'windsurf',
      title: 'Windsurf',
      ...at(join(home, '.codeium', 'windsurf', 'mcp_config.json')),
      format: commentedJson,
      variables: 'referred',
    },
  ];
}

/** With no names, all that are found. A client that is named counts even if it has never been run. */
export function chooseClients(
  names: ClientName[],
  machine: Machine = { platform: process.platform, home: fromHome('~'), env: process.env },
): Client[] {
  const known = knownClients(machine);
  if (names.length === 0) return known.filter(({ isFound }) => isFound);
  return names.flatMap((name) => {
    const editions = known.filter((client) => client.name === name);
    const found = editions.filter(({ isFound }) => isFound);
    return found.length > 0 ? found : editions.slice(0, 1);
  });
}
