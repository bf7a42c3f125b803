import { existsSync } from 'node:fs';
import { t } from '@vscode/l10n';
import type { Configuration } from '../../core/config/configuration.ts';
import { accountAt, isAddressKey } from '../../core/config/connections.ts';
import { checkConnections } from '../../core/operations/check-connections.ts';
import { Client } from '../../core/pipeline/client.ts';
import { execute, type Host } from '../../core/pipeline/execute.ts';
import { Problem } from '../../core/problem.ts';
import { abilitiesOf, abilityName, type Ability } from '../../core/setup/abilities.ts';
import { checkFile, checkHome } from '../../core/setup/check-machine.ts';
import { check, purposeOf, tally, type Check } from '../../core/setup/check.ts';
import { commandLine } from '../../core/setup/command-line.ts';
import { failureIn, wantsLogin } from '../../core/setup/trial.ts';
import { visible } from '../../core/text/data.ts';
import { sentences } from '../../core/text/sentences.ts';
import { version } from '../../version.ts';
import { paint } from '../people/layout.ts';
import { checkRow, row } from './rows.ts';

interface Request {
  env: string | undefined;
  json: boolean | undefined;
  configFile: string | undefined;
}

interface Examined {
  name: string;
  checks: (Check & { settings: { key: string; where: string }[] })[];
  abilities: Ability[];
}

async function checkShared({ configuration: live }: Host, { configFile }: Request): Promise<Check[]> {
  const files = await Promise.all(live.files.filter((file) => existsSync(file)).map(checkFile));
  const whole = await check({ part: 'configuration' }, async () => {
    const configuration = live.current();
    if (files.length > 0 || configFile === undefined) configuration.check();
    if (configuration.names.length > 0) return { status: 'works', found: '' };
    const cause = t`No environment is configured in ${live.files.join(', ')}.`;
    throw new Problem('config', cause, t`Run ${commandLine(configFile, 'init')}`);
  });
  return [...files, ...(whole.status === 'fails' && !failureIn(files) ? [whole] : []), await checkHome()];
}

/** The lines to look at: the address, and for a refused login its account too. */
function settingsBehind(one: Check, configuration: Configuration, name: string) {
  const { setting } = one;
  if (!setting) return [];
  const keys = wantsLogin(one) && isAddressKey(setting) ? Object.values(accountAt(setting)) : [setting];
  const layer = configuration.layersOf(name).find((candidate) => candidate.get(setting)?.value);
  return keys.flatMap((key: string) =>
    layer?.has(key) ? { key: `env.${name}.${key}`, where: layer.get(key)!.where } : [],
  );
}

function withCommands(one: Check, name: string, configFile: string | undefined): Check {
  if (one.status === 'unset')
    return {
      ...one,
      next: sentences(purposeOf(one.part), one.next, t`Or run ${commandLine(configFile, 'init', name)}`),
    };
  if (one.status !== 'fails' || one.part !== 'admin' || !wantsLogin(one)) return one;
  const next = t`Set admin_username and admin_password, or run ${commandLine(configFile, 'login', name)}`;
  return { ...one, problem: { ...one.problem, next } };
}

async function examine(host: Host, name: string, configFile: string | undefined, canAudit: boolean): Promise<Examined> {
  const configuration = host.configuration.current();
  const outcome = await execute(host, checkConnections, { env: name }, { client: new Client('txlens doctor') });
  if (!outcome.ok) throw Problem.from(outcome.problem);
  const { checks } = outcome.value;
  return {
    name,
    checks: checks.map((one) => ({
      ...withCommands(one, name, configFile),
      settings: settingsBehind(one, configuration, name),
    })),
    abilities: checks[0]!.status === 'fails' ? [] : abilitiesOf(configuration.environment(name), checks, canAudit),
  };
}

function abilityRow(one: Ability): string {
  const [status, words] = (
    { yes: ['works', t`available`], partly: ['partly', t`available in part`], no: ['unset', t`not available`] } as const
  )[one.available];
  return row(status, `${abilityName(one)}: ${words}`, one.notes);
}

const heading = (text: string) => `\n${paint('heading', text)}`;

const section = ({ name, checks, abilities }: Examined) => [
  heading(t`Environment ${name}`),
  ...checks.map((one) =>
    checkRow(one, one.status === 'works' ? [] : one.settings.map(({ key, where }) => `${where}  ${key}`)),
  ),
  ...(abilities.length > 0 ? [heading(t`What ${name} allows`), ...abilities.map(abilityRow)] : []),
];

/** Gives the exit code. */
export async function doctor(host: Host, request: Request): Promise<number> {
  const { env, json, configFile } = request;
  const shared = await checkShared(host, request);
  const failing = shared.filter(({ status }) => status === 'fails').map(({ part }) => part);
  const wanted = env === undefined ? host.configuration.current().names : [env];
  const names = failing.includes('configuration') ? [] : wanted;
  if (process.stderr.isTTY && names.length > 0) console.error(t`Checking…`);
  const environments = await Promise.all(
    names.map((name) => examine(host, name, configFile, !failing.includes('home'))),
  );

  const all = [...shared, ...environments.flatMap(({ checks }) => checks)];
  const ok = !failureIn(all);
  if (json) {
    console.log(visible(JSON.stringify({ ok, version, checks: shared, environments }, undefined, 2)));
  } else {
    const head = `TxLens ${version}, Node.js ${process.versions.node}, ${process.platform} ${process.arch}`;
    const rows = [head, ...shared.map((one) => checkRow(one)), ...environments.flatMap(section)];
    console.log([...rows, heading(tally(all))].join('\n'));
  }
  return Number(!ok);
}
