import { t } from '@vscode/l10n';
import type { Command } from 'commander';
import { exitOnceWritten } from '../exit.ts';
import { withJson } from '../people/options.ts';
import { configFileOf, hostOf, withExamples } from '../program.ts';
import type { InitOptions } from './init.ts';

export function addSetupCommands(program: Command): void {
  const init = program
    .command('init')
    .description(t`ask for addresses, test them and write the configuration`)
    .argument('[env]', t`the environment to make or to add to`)
    .argument('[address...]', t`of Seata, a registry, dubbo-admin, a database or a log; KEY=ADDRESS says which`)
    .option('--readonly', t`refuse repairs and Dubbo writes in this environment`)
    .option('--replace', t`let these addresses replace those that the environment has`)
    .action(async (env: string | undefined, addresses: string[], options: InitOptions) => {
      const given = { ...options, env, addresses, configFile: configFileOf(program) };
      exitOnceWritten(await (await import('./init.ts')).init(hostOf(program), given));
    });
  withExamples(
    init,
    'txlens init',
    'txlens init prod --readonly nacos://10.0.0.5:8848 application.order-service.logs=/var/log/order',
    'TXLENS_TEST_SEATA_USERNAME=seata TXLENS_TEST_SEATA_PASSWORD="$PASSWORD" txlens init test 127.0.0.1:7091',
  );

  withExamples(withJson(program.command('doctor')), 'txlens doctor', 'txlens doctor prod --json')
    .description(t`check each part, and say what works there and how to mend the rest`)
    .argument('[env]', t`one environment; the default is all of them`)
    .action(async (env: string | undefined, { json }: { json?: boolean }) => {
      const given = { env, json, configFile: configFileOf(program) };
      exitOnceWritten(await (await import('./doctor.ts')).doctor(hostOf(program), given));
    });
}
