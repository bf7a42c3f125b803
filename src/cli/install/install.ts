import { styleText } from 'node:util';
import { t } from '@vscode/l10n';
import { describeProblem } from '../../core/pipeline/execute.ts';
import { toProblem } from '../../core/problem.ts';
import type { Launch } from '../../mcp/client-configuration.ts';
import { editFile } from './client-file.ts';
import { chooseClients, type Client } from './clients.ts';
import type { ClientName } from './commands.ts';
import { entryFor, isSetUpAnotherWay } from './entry.ts';
import { entryIn, withEntry, type Table } from './format.ts';
import { needsOf } from './needs.ts';
import { configurationStep, servedNote, variablesNote } from './notes.ts';
import { shownChange } from './shown-change.ts';

/** What one client should have. */
interface Plan {
  entry: Table | undefined;
  /** Said when that is what it has already. */
  asItIs: string;
  notes: string[];
  steps?: string[];
}
type Planner = (client: Client, present: Table | undefined) => Plan;

const indented = (lines: string[]) => lines.map((line) => `  ${line}`).join('\n');

async function change(client: Client, planner: Planner, isDryRun: boolean) {
  const { format, file } = client;
  const { present, plan, isChanged, backup } = await editFile(client, isDryRun, (text) => {
    const found = entryIn(format.read(text, file), format);
    const planned = planner(client, found);
    return { present: found, plan: planned, text: withEntry(format, text, file, planned.entry) };
  });
  const outcome = isChanged ? shownChange(format, present, plan.entry) : [plan.asItIs];
  console.log(indented([...outcome, ...(backup ? [t`Backup: ${backup}`] : []), ...plan.notes]));
  return { isChanged, steps: plan.steps ?? [] };
}

/** One client's failure does not stop the others. Gives the exit code. */
async function changeAll(clients: Client[], planner: Planner, isDryRun: boolean): Promise<number> {
  const [changed, failed, steps] = [[] as string[], [] as string[], new Set<string>()];
  for (const client of clients) {
    console.log(`${styleText('bold', client.title)}  ${client.file}`);
    try {
      const outcome = await change(client, planner, isDryRun);
      if (outcome.isChanged) changed.push(client.title);
      for (const step of outcome.steps) steps.add(step);
    } catch (error) {
      failed.push(client.title);
      console.error(indented(describeProblem(toProblem(error).toJSON()).split('\n')));
    }
    console.log();
  }
  if (failed.length > 0) console.error(t`Failed, and left untouched: ${failed.join(', ')}.`);
  if (changed.length === 0) console.log(t`Nothing was changed.`);
  else if (isDryRun) console.log(t`Nothing was written. Leave out --dry-run to make this change.`);
  else console.log(t`Restart ${changed.join(', ')} to load the change.`);
  for (const step of steps) console.log(step);
  return failed.length > 0 ? 1 : 0;
}

function planToInstall(launch: Launch, client: Client, present: Table | undefined): Plan {
  const command = `txlens uninstall ${client.name}`;
  if (client.servedBy && !present) return { entry: undefined, asItIs: servedNote(client), notes: [] };
  const twice = client.servedBy ? [servedNote(client), t`This entry makes a second one. To remove it: ${command}`] : [];
  if (present && isSetUpAnotherWay(present)) {
    const asItIs = t`Its txlens entry was set up another way, and is kept. To replace it, first run: ${command}`;
    return { entry: present, asItIs, notes: twice };
  }
  const { entry, needs } = entryFor(client, launch, present);
  const notes = [...twice, ...variablesNote(client, needs)];
  return { entry, asItIs: t`TxLens is already set up.`, notes, steps: configurationStep(needs) };
}

export async function install(names: ClientName[], launch: Launch, isDryRun: boolean): Promise<number> {
  const clients = chooseClients(names);
  if (clients.length > 0) return changeAll(clients, (...found) => planToInstall(launch, ...found), isDryRun);
  const lines = [
    t`No client was found. TxLens looks for VS Code, Cursor, Claude Code, Claude Desktop, Codex and Windsurf.`,
    t`Name one that has not been run yet, as in txlens install codex. For any other, run txlens install --print.`,
    ...configurationStep(needsOf(launch)),
  ];
  console.log(lines.join('\n'));
  return 0;
}

export function uninstall(names: ClientName[], isDryRun: boolean): Promise<number> {
  const planner: Planner = (client) => ({
    entry: undefined,
    asItIs: t`It has no txlens entry.`,
    notes: client.servedBy ? [servedNote(client)] : [],
  });
  return changeAll(chooseClients(names), planner, isDryRun);
}
