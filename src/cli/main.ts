import { t } from '@vscode/l10n';
import { Command, InvalidArgumentError, Option } from 'commander';
import { operations } from '../core/operations/index.ts';
import { describeProblem } from '../core/pipeline/execute.ts';
import { toProblem } from '../core/problem.ts';
import { version } from '../version.ts';
import { exitOnceWritten, WRONG_USAGE } from './exit.ts';
import { addInstallCommands } from './install/commands.ts';
import { loadTranslations } from './locale.ts';
import type { LoginOptions } from './login.ts';
import { configFileOf, hostOf, withExamples } from './program.ts';
import { addSetupCommands } from './setup/commands.ts';

loadTranslations();

const program = new Command('txlens')
  .description(t`Find stuck Apache Seata transactions and call Apache Dubbo services.`)
  .version(version)
  .option('--config <file>', t`read this file in place of the usual configuration`)
  .configureHelp({ showGlobalOptions: true })
  .showHelpAfterError(t`Run txlens --help to see the usage.`)
  .exitOverride(({ exitCode }) => process.exit(exitCode === 0 ? 0 : WRONG_USAGE));

const host = () => hostOf(program);

function parsePort(text: string): number {
  if (/^\d+$/.test(text) && Number(text) <= 65_535) return Number(text);
  throw new InvalidArgumentError(t`Give a number from 0 to 65535.`);
}

program
  .command('mcp')
  .description(t`serve MCP over stdio`)
  .option('--editor', t`relay to the running editor, which has its own environments and shows the approvals`)
  .action(async ({ editor }: { editor?: boolean }) => {
    if (editor && configFileOf(program) !== undefined)
      program.error(t`--editor uses the editor's configuration. Leave out --config.`);
    if (editor) (await import('../mcp/relay/relay.ts')).relayStdio();
    else
      await (
        await import('../mcp/stdio.ts')
      ).serveLines(host(), process.stdin, process.stdout, () => exitOnceWritten(0));
  });

program
  .command('serve')
  .description(t`serve MCP at /mcp and /sse on loopback, behind the token in TXLENS_TOKEN or a new one`)
  .option('--port <number>', t`the port; 0 takes a free one`, parsePort, 7391)
  .action(async ({ port }: { port: number }) => (await import('./serve.ts')).serve(host(), port));

withExamples(program.command('call'), `txlens call queryGlobalLock '{"tableName": "stock", "pk": "42"}'`)
  .description(t`run one tool`)
  .argument('<tool>')
  .argument('[json]', t`its arguments, or - to read them from stdin`, '{}')
  .option('--json', t`print the whole result as exact JSON`)
  .addHelpText('after', () => `\n${operations.map(({ name, summary }) => `${name}\n  ${summary}`).join('\n')}`)
  .action(async (tool: string, json: string, options: { json?: boolean }) => {
    exitOnceWritten(await (await import('./call.ts')).call(host(), tool, json, options));
  });

program
  .command('login')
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

program
  .command('audit')
  .description(t`show the approvals, refusals and outcomes of writes and repairs`)
  .option('--limit <number>', t`how many of the newest calls to show; the default is 20`)
  .option('--json', t`print the whole result as exact JSON`)
  .action(async (options: { limit?: string; json?: boolean }) => {
    exitOnceWritten(await (await import('./call.ts')).audit(host(), options));
  });

addSetupCommands(program);
addInstallCommands(program);

program.parseAsync().catch((error: unknown) => {
  console.error(describeProblem(toProblem(error).toJSON()));
  process.exitCode = 1;
});
