import { t } from '@vscode/l10n';
import { isSecretKey } from '../../core/config/lines.ts';
import type { Host } from '../../core/pipeline/execute.ts';
import { Problem, toProblem } from '../../core/problem.ts';
import { commandLine } from '../../core/setup/command-line.ts';
import { addressesOf } from '../../core/setup/draft.ts';
import { planEdit, saveEdit, soundConfiguration, type Edit } from '../../core/setup/file-edit.ts';
import { HIDDEN } from '../../core/text/redact.ts';
import { FAILED } from '../exit.ts';
import { exitCodeOf, printProblem } from '../failure.ts';
import { Collector } from './collector.ts';
import { readArguments, refuseRivals, wouldReplace } from './given.ts';
import { testerOn } from './guides.ts';
import { askAddresses, askName, askReadonly, readName } from './interview.ts';
import { say, Terminal } from './terminal.ts';

export interface InitOptions {
  readonly?: boolean;
  replace?: boolean;
}

interface Request extends InitOptions {
  env: string | undefined;
  addresses: string[];
  configFile: string | undefined;
}

function showEdit({ file, changes, replaced }: Edit): void {
  const lines = [...changes].map(([key, value]) =>
    value === undefined ? `  - ${key}` : `  + ${key}=${isSecretKey(key) ? HIDDEN : value}`,
  );
  say('', t`Changes to ${file}:`, ...lines);
  if (replaced.length > 0) say(t`This replaces ${replaced.join(', ')}.`);
}

function showNextSteps(name: string, usesSignOn: boolean, configFile: string | undefined): void {
  const step = (why: string, ...words: string[]) => `  ${commandLine(configFile, ...words)}  # ${why}`;
  say(
    '',
    t`Next steps:`,
    ...(usesSignOn ? [step(t`log in to dubbo-admin`, 'login', name)] : []),
    step(t`see what works there`, 'doctor'),
    step(t`add TxLens to your AI clients`, 'install'),
  );
}

/** Gives false if the user chose to write nothing. */
async function run(host: Host, request: Request, terminal: Terminal | undefined): Promise<boolean> {
  const { env, addresses, configFile } = request;
  const asker = addresses.length === 0 ? terminal : undefined;
  if (addresses.length === 0 && !terminal) {
    const next = t`Give them as arguments: ${commandLine(configFile, 'init', 'test', '127.0.0.1:7091', 'zookeeper://127.0.0.1:2181')}`;
    throw new Problem('usage', t`There is no terminal to ask for addresses on.`, next);
  }
  const configuration = soundConfiguration(configFile);
  const name = env === undefined ? await askName(asker!, configuration) : readName(env);
  const collector = new Collector(name, testerOn(host, configuration.layersOf(name), terminal?.signal), terminal);
  const staying = request.replace ? {} : addressesOf(configuration, name);
  for (const given of readArguments(name, addresses, staying)) await collector.add(given);
  if (asker) await askAddresses(asker, collector);
  const { drafts, logs } = collector;
  if (drafts.length + logs.length === 0) return false;
  if (!asker) refuseRivals(drafts.map((draft) => [draft]));
  const readonly = request.readonly ?? (asker ? await askReadonly(asker, configuration, name) : false);

  // The file may be edited while a question waits.
  const plan = () => planEdit(soundConfiguration(configFile), { name, drafts, logs, readonly });
  const planned = plan();
  const { replaced } = planned;
  const isRisky = replaced.length > 0 && !request.replace;
  if (isRisky && !terminal) throw wouldReplace(name, replaced);
  if (planned.changes.size > 0) {
    showEdit(planned);
    // Enter alone never replaces anything.
    if ((asker || isRisky) && !(await terminal!.confirm(t`Write them?`, !isRisky))) return false;
    terminal?.signal.throwIfAborted();
    await saveEdit(plan());
    say(t`Saved in ${planned.file}, which only you can read.`);
  } else {
    say(t`${planned.file} has all this already.`);
  }
  showNextSteps(name, collector.usesSignOn, configFile);
  return true;
}

/** Gives the exit code. */
export async function init(host: Host, request: Request): Promise<number> {
  using terminal = process.stdin.isTTY && process.stderr.isTTY ? new Terminal() : undefined;
  let code = FAILED;
  try {
    if (await run(host, request, terminal)) return 0;
  } catch (error) {
    const problem = toProblem(error);
    if (problem.kind !== 'cancelled') printProblem(problem.toJSON());
    code = exitCodeOf(problem);
  }
  console.error(t`Nothing was written.`);
  return code;
}
