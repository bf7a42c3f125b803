// How Dubbo's registrations look in Nacos.
import * as z from 'zod';
import { plainHost } from '../../config/values.ts';
import { isRecord } from '../../text/json.ts';
import { toProvider, type Provider } from '../registry/provider.ts';
import type { Entries, Instance } from '../registry/stores.ts';
import type { Counts, Service } from './api.ts';

const PROVIDERS = 'providers:';

/** Nacos allows no $ in a name, so Dubbo writes a nested interface with ___. */
export const toName = (text: string) => text.replaceAll('$', '___');
export const fromName = (name: string) => name.replaceAll('___', '$');

/** An owner is an application's name, or what the names of one interface's services start with. */
export const ownerFor = (service: string) => PROVIDERS + toName(service);
export const interfaceOf = (owner: string) =>
  owner.startsWith(PROVIDERS) ? fromName(owner.slice(PROVIDERS.length)) : undefined;

/** `providers:INTERFACE:VERSION:GROUP`. Dubbo 2.6 and early 2.7 leave out the parts that are empty. */
const ownerOf = (name: string) => (name.startsWith(PROVIDERS) ? name.split(':', 2).join(':') : name);

export function byOwner<T extends { name: string }>(services: T[]): Map<string, T[]> {
  const wanted = services.filter(({ name }) => !/^(consumers|routers|configurators):/.test(name));
  return Map.groupBy(wanted, ({ name }) => ownerOf(name));
}

/** It changes when an instance comes, goes or changes health. */
export const stampOf = (services: Omit<Counts, 'groupName'>[]) =>
  services
    .map(({ name, ipCount, healthyInstanceCount }) => `${name} ${ipCount} ${healthyInstanceCount}`)
    .sort()
    .join();

const host = z.object({
  ip: z.string().min(1),
  port: z.int().min(1).max(65_535),
  enabled: z.boolean().default(true),
  metadata: z.record(z.string(), z.string()).nullish(),
});
/** The v1 catalog says `valid`. */
const isUnhealthy = (entry: unknown) => isRecord(entry) && (entry.healthy ?? entry.valid) === false;

function toInstance(entry: unknown): Instance | undefined {
  const { data } = host.safeParse(entry);
  if (!data) return undefined;
  const metadata = new Map(Object.entries(data.metadata ?? {}));
  return { host: plainHost(data.ip), port: data.port, metadata, disabled: !data.enabled };
}

export interface Registration {
  /** Empty if Nacos knows no such name. */
  stamp: string;
  instances: Entries<Instance>;
  providers: Entries<Provider>;
}

export function readRegistration(owner: string, services: Service[] = []): Registration {
  const healthy = services.map(({ hosts }) => hosts.filter((one) => !isUnhealthy(one)));
  const counts = services.map(({ name, hosts }, at) => ({
    name,
    ipCount: hosts.length,
    healthyInstanceCount: healthy[at]!.length,
  }));
  const all = healthy.flat();
  const instances = all.flatMap((one) => toInstance(one) ?? []);
  const service = interfaceOf(owner);
  const providers = instances.flatMap((one) => {
    const protocol = one.metadata.get('protocol');
    if (!service || !protocol) return [];
    const provider = toProvider(protocol, one, one.metadata.get('path') || service, one.metadata);
    return one.disabled ? { ...provider, disabled: true } : provider;
  });
  // A provider can register under the old name as well as the new one.
  const distinct = new Map(
    providers.map((one) => [[one.protocol, one.host, one.port, one.version, one.group].join(), one]),
  );
  return {
    stamp: stampOf(counts),
    instances: { entries: instances, unreadable: all.length - instances.length },
    providers: { entries: [...distinct.values()], unreadable: all.length - providers.length },
  };
}
