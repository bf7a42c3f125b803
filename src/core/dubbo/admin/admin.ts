// Dubbo services through dubbo-admin, whichever of the two it turns out to be.
import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import type { AdminSettings } from '../../config/dubbo-settings.ts';
import type { Environment } from '../../config/environment.ts';
import { attempt, isProblem } from '../../problem.ts';
import { SharedReads } from '../../shared-reads.ts';
import type { Backend, Found, Summary } from '../backend.ts';
import { summarize } from '../selection.ts';
import { showKey, type ServiceKey } from '../service-key.ts';
import { AdminClient } from './client.ts';
import type { Credentials } from './credentials.ts';
import { AT_ONCE, type Flavor } from './flavor.ts';
import { goAdmin } from './go-admin.ts';
import { javaAdmin } from './java-admin.ts';
import { withPassword } from './log-in.ts';
import { savedLogin } from './saved-login.ts';
import { siteOf } from './site.ts';

/** Method names take a request for each version and group, which a production admin should not get by the thousand. */
const MAX_DETAILS = 200;

export function openAdmin(env: Environment, settings: AdminSettings): Backend {
  const site = siteOf(env, settings);
  /** From the configuration's own user name and password. It is never saved. */
  let renewed: Credentials | undefined;
  const client = new AdminClient(site, async () => renewed ?? savedLogin(site));
  const { label } = client;
  const flavors = { java: javaAdmin(client), go: goAdmin(client) };
  const logins = new SharedReads<Credentials>();
  const limit = pLimit(AT_ONCE);

  /** `work` sends no call, so it may be done again after a new login. */
  async function using<T>(work: (flavor: Flavor) => T | Promise<T>): Promise<T> {
    const run = async () => work(flavors[(await client.api()).flavor]);
    const [used, { account }] = [renewed, site];
    try {
      return await run();
    } catch (error) {
      if (!isProblem(error) || error.kind !== 'login' || !account) throw error;
      // Another call may have logged in since this one began.
      if (!renewed || renewed === used) {
        renewed = undefined;
        renewed = await logins.join('', () => withPassword(site, account));
      }
      return run();
    }
  }

  const providersOf = async (flavor: Flavor, keys: ServiceKey[]) =>
    (await limit.map(keys, (key) => flavor.providers(key))).flat();

  async function summaries(flavor: Flavor, services: string[]): Promise<Found<Summary[]>> {
    const all = Map.groupBy(await flavor.keys(), ({ service }) => service);
    const keysOf = (service: string) => all.get(service) ?? [];
    const sketch = (service: string) => ({
      ...summarize(service, []),
      keys: keysOf(service).map(showKey).sort(),
      providers: undefined,
    });
    if (services.flatMap(keysOf).length > MAX_DETAILS) {
      const owners = Map.groupBy(await flavor.owners(), ({ service }) => service);
      const found = services.map((service) => ({
        ...sketch(service),
        applications: [...new Set(owners.get(service)?.map(({ application }) => application))].sort(),
      }));
      const gap = t`Method names were not searched: dubbo-admin gives them one service at a time, and there are over ${MAX_DETAILS}.`;
      return { found, incomplete: [gap] };
    }
    const incomplete: string[] = [];
    const found = services.map(async (service) => {
      const providers = await attempt(providersOf(flavor, keysOf(service)));
      if (!isProblem(providers)) return { ...summarize(service, providers), keys: sketch(service).keys };
      if (providers.kind === 'login') throw providers;
      incomplete.push(`${service}: ${providers.message}`);
      return sketch(service);
    });
    return { found: await Promise.all(found), incomplete };
  }

  return {
    label,
    interfaces: () =>
      using(async (flavor) => ({
        found: [...new Set((await flavor.keys()).map(({ service }) => service))].sort(),
        incomplete: [],
      })),
    summaries: (services) => using((flavor) => summaries(flavor, services)),
    providers: (service) =>
      using(async (flavor) => {
        const keys = (await flavor.keys()).filter((key) => key.service === service);
        return { found: await providersOf(flavor, keys), incomplete: [] };
      }),
    definition: (service, provider) => using((flavor) => flavor.definition(service, provider)),
    // The admin speaks to the provider, and may know protocols that we do not.
    obstacle: () => undefined,
    prepare: (call) => using((flavor) => flavor.prepare(call)),
  };
}
