// The commands for people. Each loads its work only when it runs.
import { t } from '@vscode/l10n';
import { InvalidArgumentError, Option, type Command } from 'commander';
import { repairs } from '../../core/operations/repairs.ts';
import { actionNames, actions } from '../../core/repair/actions.ts';
import { titleOf } from '../../core/repair/titles.ts';
import { globalStatusCode, globalStatuses, globalStatusName } from '../../core/seata/statuses.ts';
import { suggest } from '../../core/text/suggest.ts';
import { exitOnceWritten } from '../exit.ts';
import { withExamples } from '../program.ts';
import { digits, filled, inEnvironment, numberFrom } from './options.ts';
import { withCluster, withJson, withListing, withPage, withRow } from './options.ts';
import { repairNames } from './repair-names.ts';
import type { Work } from './run.ts';

const XID = '10.0.0.1:8091:5576000000000000712';

const doing = <Options>(load: () => Promise<Work<Options>>) =>
  async function (this: Command) {
    exitOnceWritten(await (await import('./run.ts')).run(this, await load()));
  };

function statusCode(text: string): number {
  const [, number] = /^(?:\w+\()?(\d{1,2})\)?$/.exec(text) ?? [];
  const code = number ? Number(number) : globalStatusCode(text);
  if (code !== undefined) return code;
  throw new InvalidArgumentError(suggest(text, globalStatuses.map(globalStatusName)));
}

function attachment(text: string, earlier: [string, string][] = []): [string, string][] {
  const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
  if (name) return [...earlier, [name, value!]];
  throw new InvalidArgumentError(t`Write it like ${'tenantId=7'}.`);
}

function addRepairs(program: Command): void {
  const repair = withExamples(
    program.command('repair').description(t`repair transactions, after your click on the approval page`),
    `txlens repair retry ${XID}`,
    'txlens repair retry $(txlens transactions --status RollbackFailed --xids)',
    `txlens repair free-locks ${XID} --table stock --pk 42`,
  ).helpCommand(false);

  for (const name of actionNames) {
    const { target } = actions[name];
    const command = repair.command(repairNames[name]).description(titleOf(name, false));
    if (target === 'branch') {
      command.argument('<xid>').requiredOption('--branch <id>', t`the branch`, digits);
    } else {
      command.argument('<xid...>', t`one transaction, or a set for one approval`);
    }
    if (target === 'lock') {
      withRow(command)
        .option('--branch <id>', t`only this branch`, digits)
        .option('--resource <url>', t`only this database, by its JDBC address`, filled);
    }
    if ('force' in repairs[name].input.shape) {
      const isRetry = actions[name].kind === 'retry';
      command.option('--force', isRetry ? t`retry even though a row is dirty` : t`delete, and tell no application`);
    }
    const branch = target === 'branch' ? ' \\\n    --branch 5576000000000000713' : '';
    inEnvironment(withCluster(command), `txlens repair ${repairNames[name]} ${XID}${branch}`).action(
      doing(async () => (await import('./repair.ts')).repair(name)),
    );
  }
}

export function addSeataCommands(program: Command): void {
  const health = program
    .command('health')
    .summary(t`check every cluster; the exit code suits monitoring`)
    .description(t`Check every cluster. Exit code: 0 fine, 1 warning, 2 critical, 3 could not check.`)
    .option('-q, --quiet', t`print nothing when all is fine`);
  inEnvironment(health, 'txlens health', 'txlens health --env prod --quiet').action(
    doing(async () => (await import('./health.ts')).health),
  );

  const transactions = program
    .command('transactions')
    .description(t`list global transactions`)
    .argument('[xid]', t`only this transaction`, filled)
    .addOption(new Option('--abnormal', t`only those that need attention`).conflicts(['status', 'app', 'name']))
    .option('--status <status>', t`by name or number: RollbackFailed or 12`, statusCode)
    .option('--app <name>', t`the application's whole name`, filled)
    .option('--name <name>', t`the transaction's whole name`, filled)
    .option('--branches', t`show the branches too`)
    .addOption(new Option('--xids', t`print only the xids, one a line`).conflicts(['json', 'branches']));
  inEnvironment(
    withCluster(withListing(transactions)),
    'txlens transactions --abnormal',
    'txlens transactions --status RollbackFailed --since 2h --branches',
    'txlens transactions --since "2026-01-02 11:00" --until "2026-01-02 11:30"',
  ).action(doing(async () => (await import('./transactions.ts')).transactions));

  const locks = withRow(program.command('locks'))
    .description(t`list locked rows and who holds them`)
    .argument('[xid]', t`only this transaction`, filled)
    .option('--branch <id>', t`only this branch`, digits)
    .option('--resource <url>', t`only this database, by its JDBC address`, filled);
  inEnvironment(withCluster(withListing(locks)), 'txlens locks --table stock --pk 42', `txlens locks ${XID}`).action(
    doing(async () => (await import('./locks.ts')).locks),
  );

  const notForUndo = ['table', 'pk', 'file', 'save', 'saveUnmasked'];
  const diagnose = withRow(program.command('diagnose'))
    .description(t`find why a transaction is stuck or a row is locked`)
    .argument('[clue...]', t`an xid, table:key, a log line, or - for stdin`)
    .option('--file <path>', t`read saved evidence, with no server`, filled)
    .option('--save', t`save the evidence, masked`)
    .addOption(new Option('--save-unmasked', t`save the evidence with its real values`).conflicts('save'))
    .addOption(new Option('--undo', t`show the undo records, and SQL that mends dirty rows`).conflicts(notForUndo))
    .addOption(new Option('--branch <id>', t`as --undo, for one branch`).argParser(digits).conflicts(notForUndo));
  inEnvironment(
    withCluster(diagnose),
    `txlens diagnose ${XID}`,
    `txlens diagnose ${XID} --undo`,
    'txlens diagnose --table stock --pk 42 --save',
    'grep -A 20 LockWaitTimeout order.log | txlens diagnose -',
  ).action(doing(async () => (await import('./diagnose.ts')).diagnose));

  addRepairs(program);
}

const withVariant = (command: Command) =>
  command
    .option('--version <version>', t`the service's version`, filled)
    .option('--group <group>', t`the service's group`, filled);

export function addDubboCommands(program: Command): void {
  const services = withPage(program.command('services'))
    .description(t`search services by interface, application or method`)
    .argument('[words...]');
  inEnvironment(services, 'txlens services', 'txlens services order').action(
    doing(async () => (await import('./services.ts')).services),
  );

  const describe = withVariant(program.command('describe'))
    .description(t`show a service's providers, methods and classes`)
    .argument('<service>', t`a short or full name, or group/name:version`)
    .argument('[method]', t`only this method, with a call to start from`);
  inEnvironment(describe, 'txlens describe OrderService', 'txlens describe OrderService queryOrders').action(
    doing(async () => (await import('./describe.ts')).describe),
  );

  const invoke = withVariant(program.command('invoke'))
    .description(t`call a method; a write waits for your click`)
    .argument('<service>', t`the service, or a saved .dubbo.json call`)
    .argument('[method]', t`its name, or find(long) for an overload`)
    .argument('[args...]', t`each is JSON, plain text, @file, or - for stdin`)
    .option('--tag <tag>', t`only a provider with this tag`, filled)
    .option('--provider <address>', t`only this provider`, filled)
    .option('--attach <name=value>', t`an attachment; repeat it for more`, attachment)
    .option('--timeout <ms>', t`how long to wait for the reply`, numberFrom(1, 600_000))
    .option('--fields <paths>', t`keep only these: total,records.id`, filled);
  inEnvironment(
    invoke,
    'txlens invoke OrderService getOrder 1694000000000087810',
    `txlens invoke OrderService:2.0.0 queryOrders '{"status": "PAID"}'`,
    'txlens invoke OrderService queryOrders @query.json --fields records.id',
    'txlens invoke paid-orders.dubbo.json --env test',
  ).action(doing(async () => (await import('./invoke.ts')).invoke));
}

export function addEnvsCommand(program: Command): void {
  withExamples(withJson(program.command('envs')), 'txlens envs')
    .description(t`list the environments`)
    .action(doing(async () => (await import('./envs.ts')).envs));
}
