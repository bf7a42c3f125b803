// How each kind of MCP client is told to start a stdio server.
import { t } from '@vscode/l10n';
import { shellLine } from '../core/text/shell.ts';

export interface Launch {
  command: string;
  args: string[];
  env: Record<string, string>;
}

export const asJson = ({ env, ...start }: Launch) =>
  JSON.stringify({ mcpServers: { txlens: Object.keys(env).length > 0 ? { ...start, env } : start } }, undefined, 2);

export function asClaudeCommand({ command, args, env }: Launch, platform = process.platform): string {
  const variables = Object.entries(env).flatMap(([name, value]) => ['--env', `${name}=${value}`]);
  // --env takes every word up to the next option, so it must not stand right before the name.
  const words = ['claude', 'mcp', 'add', ...variables, '--scope', 'user', 'txlens', '--', command, ...args];
  return shellLine(words, platform);
}

/** In seconds. An approval page waits 180, and Codex by default only 60. */
export const CODEX_TOOL_TIMEOUT = 240;

/** A string in JSON is also one in TOML. */
export const asCodexToml = ({ command, args, env }: Launch) =>
  [
    '[mcp_servers.txlens]',
    `command = ${JSON.stringify(command)}`,
    `args = ${JSON.stringify(args)}`,
    ...Object.entries(env).map(([name, value]) => `env.${name} = ${JSON.stringify(value)}`),
    `tool_timeout_sec = ${CODEX_TOOL_TIMEOUT}`,
    '',
  ].join('\n');

/** A function, as translations load after modules do. */
export const clientForms = (): { client: string; where: string; write: (launch: Launch) => string }[] => [
  { client: 'Claude Code', write: asClaudeCommand, where: t`Run it in a terminal.` },
  {
    client: 'Claude Desktop',
    write: asJson,
    where: t`Merge it into ${'claude_desktop_config.json'} (Settings > Developer > Edit Config).`,
  },
  { client: 'Codex', write: asCodexToml, where: t`Merge it into ${'~/.codex/config.toml'}.` },
  { client: 'Windsurf', write: asJson, where: t`Merge it into ${'~/.codeium/windsurf/mcp_config.json'}.` },
  { client: 'Cherry Studio, DeepChat', write: asJson, where: t`In the MCP settings, add a server from JSON.` },
  { client: t`Another client`, write: asJson, where: t`Merge it into the client's mcpServers JSON.` },
];
