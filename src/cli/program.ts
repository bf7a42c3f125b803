import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { createHost } from '../core/host.ts';
import type { Approver } from '../core/pipeline/approval.ts';
import type { Host } from '../core/pipeline/execute.ts';

const askInBrowser: Approver = async (...asking) => (await import('./browser-approval.ts')).askInBrowser(...asking);

export const configFileOf = (command: Command) => command.optsWithGlobals<{ config?: string }>().config;

export const hostWith = (configFile: string | undefined): Host => createHost(askInBrowser, configFile);

export const hostOf = (command: Command) => hostWith(configFileOf(command));

/** Ends the command's help with these command lines. */
export function withExamples(command: Command, ...examples: string[]): Command {
  return command.addHelpText('after', () => `\n${t`Examples:`}\n${examples.map((line) => `  ${line}`).join('\n')}`);
}
