// Getting a login, checking it and saving it, for the command line and the editor alike.
import { t } from '@vscode/l10n';
import type { Configuration } from '../../config/configuration.ts';
import type { Login } from '../../config/registry-address.ts';
import { Problem } from '../../problem.ts';
import { noteSecret } from '../../text/known-secrets.ts';
import { listed } from '../../text/suggest.ts';
import { AdminClient } from './client.ts';
import { parseLogin, type Credentials } from './credentials.ts';
import { saveLogin } from './saved-login.ts';
import { siteOf, type Site } from './site.ts';

/** The named environment's admin, else all that there are. Never none. */
export function sitesFor(configuration: Configuration, name: string | undefined): Site[] {
  const siteAt = (one: string) => {
    const env = configuration.environment(one);
    return env.dubbo?.kind === 'admin' ? [siteOf(env, env.dubbo)] : [];
  };
  configuration.check();
  const names = name === undefined ? configuration.names.filter((one) => configuration.has(one, 'admin_url')) : [name];
  const sites = names.flatMap(siteAt);
  if (sites.length > 0) return sites;
  const cause = name === undefined ? t`No environment uses dubbo-admin.` : t`${name} does not use dubbo-admin.`;
  throw new Problem('config', cause, t`Set type=dubbo-admin and admin_url for an environment that needs a login.`);
}

/** Among several, the active one. */
export function soleSite(configuration: Configuration, name: string | undefined): Site {
  const sites = sitesFor(configuration, name);
  const site = sites.length === 1 ? sites[0] : sites.find(({ env }) => env === configuration.active);
  if (site) return site;
  throw new Problem(
    'usage',
    t`Several environments use dubbo-admin.`,
    t`Choose from: ${listed(sites.map(({ env }) => env))}.`,
  );
}

export async function withPassword(site: Site, { username, password }: Login): Promise<Credentials> {
  noteSecret(password, username);
  const client = new AdminClient(site, () => Promise.resolve(undefined));
  const { flavor, base } = (await client.locate()).api;
  const reply = await client.request(
    flavor === 'java'
      ? { base, path: `/user/login?${new URLSearchParams({ userName: username, password }).toString()}` }
      : {
          base,
          path: '/auth/login',
          method: 'POST',
          headers: { 'content-type': 'application/x-www-form-urlencoded' },
          body: new URLSearchParams({ user: username, password }).toString(),
        },
  );
  const refusal = client.refusal(reply);
  if (refusal?.kind === 'config') throw refusal;
  const cookie =
    reply.headers['set-cookie'] &&
    [reply.headers['set-cookie']]
      .flat()
      .map((line) => line.split(';')[0])
      .join('; ');
  const authorization = flavor === 'java' ? /^"?([\w .~+/=-]+)"?$/.exec(reply.text.trim())?.[1] : undefined;
  if (reply.status === 200 && !refusal && (flavor === 'java' ? authorization : cookie))
    return { cookie, authorization };
  // Its words are left out: they could repeat the request, and so the password.
  const cause = t`${client.label} did not accept the user name and password of ${username} (HTTP ${reply.status}).`;
  throw new Problem('login', cause, t`Check them. Behind single sign-on, copy the login from the browser instead.`);
}

/** Takes pasted text or an account. Nothing is saved unless the admin accepts it. Gives what to tell the person. */
export async function logIn(site: Site, given: string | Login): Promise<string> {
  const credentials = typeof given === 'string' ? parseLogin(given, site.address) : await withPassword(site, given);
  const { refusal } = await new AdminClient(site, () => Promise.resolve(credentials)).locate();
  if (refusal?.kind === 'login') {
    const next = t`Nothing was saved. Reload dubbo-admin in the browser and use Copy as cURL, which also has the cookies that the snippet cannot read.`;
    throw new Problem('login', refusal.message, next);
  }
  if (refusal) throw refusal;
  const path = await saveLogin(site, credentials);
  return t`Logged in to ${site.env} at ${site.address}. The login is saved in ${path}.`;
}

/** The steps for single sign-on, which go before and after the snippet. */
export const signOnSteps = ({ address }: Site) => ({
  snippet: t`Sign in at ${address} in your browser, press F12, and run this in the console. It copies the login:`,
  curl: t`Or, in the Network tab, right-click a request to /api/ and choose Copy as cURL. The Go admin and HttpOnly cookies need this way.`,
});
