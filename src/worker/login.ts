import type { Login } from '../core/config/registry-address.ts';
import type { Host } from '../core/pipeline/execute.ts';

// It brings the HTTP driver, which most windows never need.
const load = () => import('../core/dubbo/admin/log-in.ts');

export const loginCalls = ({ configuration }: Host) => ({
  /** The named environment's dubbo-admin, else all that there are. */
  async adminSites(name: string | undefined) {
    const [{ sitesFor, signOnSteps }, { SNIPPET }] = await Promise.all([
      load(),
      import('../core/dubbo/admin/credentials.ts'),
    ]);
    return sitesFor(configuration.current(), name).map((site) => ({
      env: site.env,
      address: site.address,
      signOn: { ...signOnSteps(site), code: SNIPPET },
    }));
  },
  async logIn({ env, given }: { env: string; given: string | Login }) {
    const { logIn, soleSite } = await load();
    return logIn(soleSite(configuration.current(), env), given);
  },
});
