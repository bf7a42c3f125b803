import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { sentences } from '../../core/text/sentences.ts';
import { suggest } from '../../core/text/suggest.ts';
import { exitOnceWritten } from '../exit.ts';
import { configFileOf, withExamples } from '../program.ts';

const clientNames = ['vscode', 'cursor', 'claude-code', 'claude-desktop', 'codex', 'windsurf'] as const;
export type ClientName = (typeof clientNames)[number];
/** These keep their servers in a database of their own. */
const pastedInto = ['cherry-studio', 'deepchat'];

interface Options {
  dryRun?: boolean;
  editor?: boolean;
  print?: boolean;
}

function clientsNamed(words: string[], command: Command): ClientName[] {
  const named = words.flatMap((word) => {
    const known = clientNames.find((name) => name === word.toLowerCase());
    if (known) return [known];
    if (!pastedInto.includes(word.toLowerCase())) {
      return command.error(sentences(t`There is no client named ${word}.`, suggest(word, clientNames)));
    }
    if (command.opts<Options>().print) return [];
    return command.error(t`${word} has no file to edit. Use its MCP settings, with what txlens install --print gives.`);
  });
  return [...new Set(named)];
}

export function addInstallCommands(program: Command): void {
  const forClients = (name: string) =>
    program
      .command(name)
      .argument('[clients...]', t`${clientNames.join(', ')}; the default is all that are found`)
      .option('--dry-run', t`show the change and write nothing`);

  withExamples(
    forClients('install'),
    'txlens install',
    'txlens install codex cursor --dry-run',
    'txlens install --print',
  )
    .description(t`add TxLens to the MCP configuration of your agents`)
    .option('--editor', t`relay to the running editor, which has its own environments and shows the approvals`)
    .option('--print', t`print the snippet for Cherry Studio, DeepChat or another client`)
    .action(async (words: string[], { dryRun = false, editor = false, print }: Options, command: Command) => {
      const names = clientsNamed(words, command);
      const configFile = configFileOf(command);
      if (editor && configFile !== undefined) {
        command.error(t`--editor uses the editor's configuration. Leave out --config.`);
      }
      if (print && words.length > 1) command.error(t`--print takes one client at most.`);
      const launch = (await import('./launch.ts')).ownLaunch({ editor, configFile });
      if (print) (await import('./snippet.ts')).printSnippet(names[0], launch);
      else exitOnceWritten(await (await import('./install.ts')).install(names, launch, dryRun));
    });

  withExamples(forClients('uninstall'), 'txlens uninstall', 'txlens uninstall claude-desktop')
    .description(t`remove TxLens from the MCP configuration of your agents`)
    .action(async (words: string[], { dryRun = false }: Options, command: Command) => {
      const names = clientsNamed(words, command);
      exitOnceWritten(await (await import('./install.ts')).uninstall(names, dryRun));
    });
}
