// The command line. Its texts are translated as this module loads.
import { parseArgs } from 'node:util';
import { t } from '@vscode/l10n';
import { Command, Option } from 'commander';
import { operations } from '../core/operations/index.ts';
import { version } from '../version.ts';
import { exitOnceWritten, healthCodes, WRONG_USAGE } from './exit.ts';
import { addInstallCommands } from './install/commands.ts';
import type { LoginOptions } from './login.ts';
import { addDubboCommands, addEnvsCommand, addSeataCommands } from './people/commands.ts';
import { localize } from './people/help.ts';
import { numberFrom, withJson } from './people/options.ts';
import { configFileOf, hostOf, withExamples } from './program.ts';
import { addSetupCommands } from './setup/commands.ts';

/** To monitoring, the usual code would mean critical. */
function usageCode(): number {
  const options = { config: { type: 'string' }, env: { type: 'string', short: 'e' } } as const;
  return parseArgs({ options, strict: false }).positionals[0] === 'health' ? healthCodes.unknown : WRONG_USAGE;
}

export const program = localize(new Command('txlens'))
  .description(t`Find stuck Apache Seata transactions and call Apache Dubbo services.`)
  .option('--config <file>', t`read this file in place of the usual configuration`)
  .showHelpAfterError(t`Add --help to see the usage.`)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : usageCode()));

// After these two, --version is the service's.
if (!process.argv.some((word) => word === 'describe' || word === 'invoke'))
  program.version(version, '-V, --version', t`show the version`);

withExamples(
  program,
  'txlens health',
  'txlens diagnose --table stock --pk 42',
  'txlens invoke OrderService getOrder 1694000000000087810',
  'txlens repair --help',
);

const host = () => hostOf(program);

addSeataCommands(program.commandsGroup(t`Seata transactions:`));
addDubboCommands(program.commandsGroup(t`Dubbo services:`));

program.commandsGroup(t`Agents and scripts:`);

withExamples(program.command('mcp'), 'txlens mcp', 'txlens mcp --editor')
  .description(t`serve MCP over stdio`)
  .option('--editor', t`relay to the running editor, which has its own environments and shows the approvals`)
  .action(async ({ editor }: { editor?: boolean }) => {
    if (editor && configFileOf(program) !== undefined)
      program.error(t`--editor uses the editor's configuration. Leave out --config.`);
    if (editor) return (await import('../mcp/relay/relay.ts')).relayStdio();
    await (await import('./mcp.ts')).serveStdio(configFileOf(program));
  });

withExamples(program.command('serve'), 'txlens serve --port 7391')
  .summary(t`serve MCP over HTTP`)
  .description(t`serve MCP at /mcp and /sse on loopback, behind the token in TXLENS_TOKEN or a new one`)
  .option('--port <number>', t`the port; 0 takes a free one`, numberFrom(0, 65_535), 7391)
  .action(async ({ port }: { port: number }) => (await import('./serve.ts')).serve(host(), port));

withExamples(withJson(program.command('call')), `txlens call queryGlobalLock '{"tableName": "stock", "pk": "42"}'`)
  .description(t`run one tool`)
  .argument('<tool>')
  .argument('[json]', t`its arguments, or - to read them from stdin`, '{}')
  .addHelpText('after', () => `\n${operations.map(({ name, summary }) => `${name}\n  ${summary}`).join('\n')}`)
  .action(async (tool: string, json: string, options: { json?: boolean }) => {
    exitOnceWritten(await (await import('./call.ts')).call(host(), tool, json, options));
  });

withExamples(withJson(program.command('audit')), 'txlens audit --limit 50')
  .description(t`show the approvals, refusals and outcomes of writes and repairs`)
  .option('--limit <number>', t`how many of the newest calls to show; the default is 20`, numberFrom(1, 100_000))
  .action(async (options: { limit?: number; json?: boolean }) => {
    exitOnceWritten(await (await import('./call.ts')).audit(host(), options));
  });

program.commandsGroup(t`Setting up:`);
addSetupCommands(program);
addInstallCommands(program);
addEnvsCommand(program);

withExamples(program.command('login'), 'txlens login prod', 'txlens login prod --username reader')
  .summary(t`log in to an environment's dubbo-admin`)
  .description(t`log in to an environment's dubbo-admin; without options, paste a login or pipe it in`)
  .argument('[env]')
  .option('--clipboard', t`take the login from the clipboard`)
  .addOption(
    new Option('--username <name>', t`log in with a password, which is asked for or piped in`).conflicts('clipboard'),
  )
  // Dubbo-MCP's spellings.
  .addOption(new Option('--env <name>').hideHelp())
  .addOption(new Option('--stdin').hideHelp().conflicts('clipboard'))
  .action(async (env: string | undefined, options: LoginOptions) => {
    exitOnceWritten(await (await import('./login.ts')).login(host(), env ?? options.env, options));
  });

program.helpCommand('help [command]', t`show a command's help`);
