// A call reads just the services that it needs. A search follows the list of instance counts, which is small, and
// reads again only where a count has changed.
import { t } from '@vscode/l10n';
import { attempt, isProblem } from '../../problem.ts';
import { sentences } from '../../text/sentences.ts';
import type { Naming } from '../registry/stores.ts';
import type { Api } from './api.ts';
import { crowd, followed, LASTING_MS, Recent } from './freshness.ts';
import { byOwner, fromName, interfaceOf, ownerFor, readRegistration, stampOf, toName } from './registration.ts';
import type { Registration } from './registration.ts';
import { Denied } from './server.ts';

export function openNaming(api: Api, group: string, checkNamespace: () => Promise<void>): Omit<Naming, 'label'> {
  const registrations = new Recent<Registration & { denied?: Denied }>();
  const walks = new Recent<Map<string, Registration>>();
  const isSearch = crowd(8);
  const isWorthAWalk = crowd(50);

  const index = followed(async () => {
    const owners = [...byOwner(await api.counts(group))];
    if (owners.length === 0) await checkNamespace();
    return {
      stamps: new Map(owners.map(([owner, services]) => [owner, stampOf(services)])),
      interfaces: owners.flatMap(([owner]) => interfaceOf(owner) || []),
      applications: owners.flatMap(([owner]) => (interfaceOf(owner) === undefined ? fromName(owner) : [])),
    };
  });

  async function walk(): Promise<Map<string, Registration>> {
    const owners = byOwner(await api.services(group));
    return new Map(owners.entries().map(([owner, services]) => [owner, readRegistration(owner, services)]));
  }

  async function readOne(owner: string) {
    const listed = await attempt(api.services(group, owner));
    if (listed instanceof Denied) return { ...(await guess(owner)), denied: listed };
    if (isProblem(listed)) throw listed;
    if (listed.length === 0) await checkNamespace();
    return readRegistration(owner, byOwner(listed).get(owner));
  }

  /** With no right to list, only a name that has no version or group in it can be known. */
  async function guess(owner: string): Promise<Registration> {
    const names = interfaceOf(owner) ? [`${owner}::`, owner] : [owner];
    const services = await Promise.all(names.map(async (name) => ({ name, hosts: await api.hosts(group, name) })));
    return readRegistration(
      owner,
      services.filter(({ hosts }) => hosts.length > 0),
    );
  }

  async function read(owner: string): Promise<Registration & { denied?: Denied }> {
    const listed = (await isSearch()) ? await attempt(index()) : undefined;
    if (!listed || listed instanceof Denied) return registrations.get(owner, () => readOne(owner));
    if (isProblem(listed)) throw listed;
    const stamp = listed.stamps.get(owner);
    if (!stamp) return readRegistration(owner);
    const known = await registrations.peek(owner, LASTING_MS);
    if (known?.stamp === stamp) return known;
    // What a walk misses may have slipped between two of its pages.
    const reread = async () => ((await isWorthAWalk()) && (await walks.get('', walk, 0)).get(owner)) || readOne(owner);
    return registrations.get(owner, reread, 0);
  }

  return {
    interfaces: async () => (await index()).interfaces,
    applications: async () => (await index()).applications,

    async providers(service) {
      const { providers, denied } = await read(ownerFor(service));
      if (!denied) return providers;
      const missing = t`Providers of ${service} that register by interface with a version or group are missing.`;
      return { ...providers, incomplete: [sentences(denied.message, missing)] };
    },

    async instances(application) {
      const { stamp, instances } = await read(toName(application));
      return stamp ? instances : undefined;
    },
  };
}
