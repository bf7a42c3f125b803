import { execFileSync } from 'node:child_process';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { asClaudeCommand, asCodexToml, asJson } from './client-configuration.ts';

const onWindows = {
  command: String.raw`C:\Program Files\Microsoft VS Code\Code.exe`,
  args: [String.raw`C:\Users\张 三\.txlens\relay\relay.cjs`],
  env: { ELECTRON_RUN_AS_NODE: '1' },
};

test('Windows paths with spaces survive each form', () => {
  expect(JSON.parse(asJson(onWindows))).toEqual({ mcpServers: { txlens: onWindows } });
  expect(asClaudeCommand(onWindows, 'win32')).toBe(
    `claude mcp add --env ELECTRON_RUN_AS_NODE=1 --scope user txlens -- "${onWindows.command}" "${onWindows.args[0]}"`,
  );
  expect(asClaudeCommand({ ...onWindows, args: ["C:\\o'$x"] }, 'win32')).toMatch(/ 'C:\\o''\$x'$/);
  expect(asCodexToml(onWindows)).toBe(String.raw`[mcp_servers.txlens]
command = "C:\\Program Files\\Microsoft VS Code\\Code.exe"
args = ["C:\\Users\\张 三\\.txlens\\relay\\relay.cjs"]
env.ELECTRON_RUN_AS_NODE = "1"
tool_timeout_sec = 240
`);
});

test('a real shell reads back any path from the command for Claude Code', async () => {
  const path = fc.string({ unit: fc.constantFrom(...Array.from(' \t\n\'"\\$~*?!#=/a张')) });
  const readsBack = fc.property(fc.array(path, { minLength: 1 }), ([command = '', ...args]) => {
    const script = `claude() { shift 6; printf '%s\\0' "$@"; }; ${asClaudeCommand({ command, args, env: {} }, 'linux')}`;
    expect(execFileSync('sh', ['-c', script], { encoding: 'utf8' }).split('\0')).toEqual([command, ...args, '']);
  });
  await fc.assert(readsBack);
});
