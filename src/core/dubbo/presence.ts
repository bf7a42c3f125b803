import type { Registry } from './registry/registry.ts';

/** Which of these applications are Dubbo providers, and whether each is registered now. */
export async function findPresence(registry: Registry, applications: string[]) {
  const counts = await Promise.all(applications.map((application) => registry.instanceCount(application)));
  const registered = new Set(applications.filter((_, at) => counts[at]));
  const known = new Set(applications.filter((_, at) => counts[at] !== undefined));
  const addFromEach = async (found: Set<string>, read: (service: string) => Promise<(string | undefined)[]>) => {
    if (applications.every((application) => registered.has(application) || found.has(application))) return;
    for (const name of (await Promise.all((await registry.interfaces()).map(read))).flat()) if (name) found.add(name);
  };
  await addFromEach(registered, async (service) =>
    (await registry.providers(service)).providers.map((one) => one.application),
  );
  await addFromEach(known, (service) => registry.publishers(service));
  return applications
    .filter((application) => registered.has(application) || known.has(application))
    .map((application) => ({ application, isRegistered: registered.has(application) }));
}
