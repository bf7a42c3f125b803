// What a person must know or do once the entries are written.
import { t } from '@vscode/l10n';
import type { Client } from './clients.ts';
import type { Needs } from './needs.ts';

export function variablesNote({ title, variables }: Pick<Client, 'title' | 'variables'>, needs: Needs): string[] {
  const { needed, optional } = Object.groupBy(needs.variables, (name) =>
    needs.needed.includes(name) ? 'needed' : 'optional',
  );
  const must = (names: string) =>
    variables === 'none'
      ? t`${title} may not pass on your shell's variables. Add these to the entry's env yourself: ${names}.`
      : t`These variables must be set where ${title} starts, and a desktop app may not see your shell's: ${names}.`;
  return [
    ...(needed ? [must(needed.join(', '))] : []),
    ...(optional
      ? [t`These variables are optional, and apply only if they reach the server: ${optional.join(', ')}.`]
      : []),
  ];
}

export const configurationStep = ({ emptyConfiguration }: Needs) =>
  emptyConfiguration === undefined
    ? []
    : [t`Run txlens init to add your addresses: ${emptyConfiguration} has none yet.`];

export const servedNote = ({ servedBy }: Client) =>
  servedBy === 'plugin'
    ? t`The TxLens plugin is enabled, and provides the server.`
    : t`The TxLens extension is installed, and provides the server.`;
