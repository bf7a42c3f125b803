import type { Metadata, Naming } from './stores.ts';

/** Which of these applications are Dubbo providers, and whether each is registered now. */
export async function findPresence(naming: Naming, metadata: Metadata, applications: string[]) {
  const instances = await Promise.all(applications.map((application) => naming.instances(application)));
  const registered = new Set(applications.filter((_, at) => instances[at]?.entries.length));
  const known = new Set(applications.filter((_, at) => instances[at]));
  const addFromEach = async (found: Set<string>, read: (service: string) => Promise<(string | undefined)[]>) => {
    if (applications.every((application) => registered.has(application) || found.has(application))) return;
    for (const name of (await Promise.all((await naming.interfaces()).map(read))).flat()) if (name) found.add(name);
  };
  await addFromEach(registered, async (service) =>
    (await naming.providers(service)).entries.map((one) => one.application),
  );
  await addFromEach(known, async (service) => (await metadata.publishers?.(service)) ?? []);
  return applications
    .filter((application) => registered.has(application) || known.has(application))
    .map((application) => ({ application, isRegistered: registered.has(application) }));
}
