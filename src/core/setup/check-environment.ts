// Tests every part of an environment at once, with reads alone.
import { t } from '@vscode/l10n';
import { showDubbo, type DubboSettings } from '../config/dubbo-settings.ts';
import type { Environment } from '../config/environment.ts';
import { fewGaps } from '../dubbo/gaps.ts';
import { openBackend } from '../dubbo/open-backend.ts';
import type { Context } from '../pipeline/context.ts';
import { Problem } from '../problem.ts';
import { sentences } from '../text/sentences.ts';
import { checkDatabase, checkStore } from './check-databases.ts';
import { checkLogs } from './check-logs.ts';
import { checkSeata } from './check-seata.ts';
import { check, type Check, type CheckedPart, type Tested } from './check.ts';

function checkDubbo(env: Environment, settings: DubboSettings): Promise<Check> {
  const tested: Tested =
    settings.kind === 'admin'
      ? { part: 'admin', setting: 'admin_url', target: settings.url }
      : { part: 'registry', setting: 'registry', target: showDubbo(settings) };
  const providers =
    settings.kind === 'registry' && settings.registry.kind === 'direct' ? settings.registry.providers : [];
  return check(tested, async () => {
    // A backend of its own has no cached answers.
    const { found, incomplete } = await (await openBackend(env, settings)).interfaces();
    const [services, gaps] = [t`Services: ${found.length}.`, sentences(...fewGaps(incomplete))];
    if (gaps && found.length === 0 && providers.length > 0) {
      const next = t`Check that it is running, that the address and port are right, and that this machine can reach it.`;
      throw new Problem('unreachable', gaps, next);
    }
    if (gaps) {
      const next = t`See to what could not be read. A provider whose registered address is out of reach needs address_map.`;
      return { status: 'partly', found: sentences(services, gaps), next };
    }
    if (providers.some(({ service }) => service)) {
      const untested = t`A provider whose address names its service is not contacted before a call.`;
      return { status: 'partly', found: untested, next: t`Call one of its methods to test it.` };
    }
    if (found.length > 0) return { status: 'works', found: services };
    const next = t`Start a provider, or give the group or namespace that the applications use.`;
    return { status: 'partly', found: t`It answers, and lists no service.`, next };
  });
}

export async function checkEnvironment(context: Context): Promise<Check[]> {
  const configuration = await check({ part: 'configuration' }, async () => ({
    status: 'works',
    found: t`The settings of ${context.env.name} are valid.`,
  }));
  if (configuration.status === 'fails') return [configuration];

  const { env, signal } = context;
  const { seata, dubbo } = env;
  const orUnset = (part: CheckedPart, keys: string, tests: Promise<Check | Check[]>[] = []) =>
    tests.length > 0 ? tests : [Promise.resolve<Check>({ part, status: 'unset', next: t`Set ${keys}.` })];
  const checks = await Promise.all([
    ...orUnset(
      'seata',
      'seata.url',
      seata?.urls.map((url) => checkSeata(url, seata, context)),
    ),
    ...orUnset(
      'store',
      'seata.store.url',
      seata?.stores.map((store) => checkStore(store, context)),
    ),
    ...orUnset(
      'database',
      'database.NAME.url',
      env.databases.map((database) => checkDatabase(database, context)),
    ),
    ...orUnset(
      'logs',
      'seata.logs / application.NAME.logs',
      env.logs.map((source) => checkLogs(source, signal)),
    ),
    ...orUnset('registry', 'registry / admin_url', dubbo && [checkDubbo(env, dubbo)]),
  ]);
  return [configuration, ...checks.flat()];
}
