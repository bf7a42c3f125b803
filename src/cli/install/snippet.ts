// The snippet alone goes to stdout, so that it can be piped to the clipboard.
import { t } from '@vscode/l10n';
import { asJson, type Launch } from '../../mcp/client-configuration.ts';
import { chooseClients } from './clients.ts';
import type { ClientName } from './commands.ts';
import { entryFor } from './entry.ts';
import { needsOf } from './needs.ts';
import { configurationStep, variablesNote } from './notes.ts';

function snippetFor(name: ClientName | undefined, launch: Launch) {
  if (name === undefined) {
    const where = t`In Cherry Studio or DeepChat, open the MCP settings and add a server from JSON. Elsewhere, merge it into the client's mcpServers.`;
    const client = { title: t`The client`, variables: 'none' } as const;
    return { text: asJson(launch), where, client, needs: needsOf(launch) };
  }
  const client = chooseClients([name])[0]!;
  const { entry, needs } = entryFor(client, launch, undefined);
  return { text: client.format.add('', entry).trimEnd(), where: t`Merge it into ${client.file}.`, client, needs };
}

export function printSnippet(name: ClientName | undefined, launch: Launch): void {
  const { text, where, client, needs } = snippetFor(name, launch);
  console.log(text);
  console.error(['', where, ...variablesNote(client, needs), ...configurationStep(needs)].join('\n'));
}
