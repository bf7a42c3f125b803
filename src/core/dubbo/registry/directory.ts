// Services and their providers, from both kinds of registration.
import { showAddress } from '../../config/values.ts';
import { attempt, isProblem } from '../../problem.ts';
import type { Directory, Found, Summary } from '../backend.ts';
import { gapsIn, orGap } from '../gaps.ts';
import { parseDefinition } from '../java/definition.ts';
import { keyOf, serves, summarize } from '../selection.ts';
import type { ServiceKey } from '../service-key.ts';
import type { Wire } from '../transport/wire.ts';
import { Applications } from './applications.ts';
import { findPresence } from './presence.ts';
import type { Provider } from './provider.ts';
import { parsedOnce } from './remembered.ts';
import { applyRules } from './rules.ts';
import type { Metadata, Naming } from './stores.ts';

/** Most of Dubbo 3's providers register both ways. */
function merged(service: string, byInterface: Provider[], byApplication: Provider[] = []): Provider[] {
  if (byApplication.length === 0) return byInterface;
  const id = (one: Provider) => `${one.protocol} ${one.host} ${one.port} ${keyOf(service, one)}`;
  const known = new Set(byInterface.map(id));
  return [...byInterface, ...byApplication.filter((one) => !known.has(id(one)))];
}

export function openDirectory(naming: Naming, metadata: Metadata, wire: Wire): Directory {
  const applications = new Applications(naming, metadata, wire);
  const definitionOf = parsedOnce(parseDefinition);
  const summaries = new WeakMap<Provider[], Summary>();
  const gatheredFor = new WeakMap<Found<string[]>, Found<Map<string, Provider[]>>>();
  const summarized = new WeakMap<Found<string[]>, Found<Summary[]>>();
  let kept: { changes: number; names: Found<string[]> } | undefined;

  async function allByApplication(): Promise<Found<Map<string, Provider[]>>> {
    const incomplete: string[] = [];
    const instances = await applications.providers(await orGap(naming.applications(), incomplete));
    const found = new Map<string, Provider[]>();
    for (const [service, providers] of instances.found.flatMap((instance) => [...instance])) {
      if (!found.get(service)?.push(...providers)) found.set(service, [...providers]);
    }
    return { found, incomplete: [...incomplete, ...instances.incomplete] };
  }

  async function providersOf(service: string, wanted?: ServiceKey): Promise<Found<Provider[]>> {
    const incomplete: string[] = [];
    const [listed, mapped] = await Promise.all([
      naming.providers(service),
      orGap(metadata.mapping(service), incomplete),
    ]);
    incomplete.push(...gapsIn(service, listed));
    // An instance that has registered by interface too need not be asked.
    const known = new Set(listed.entries.map(showAddress));
    let all = listed.entries;
    async function add(names: string[]): Promise<string[]> {
      const instances = await applications.providers(names, (instance) => !known.has(showAddress(instance)));
      all = merged(
        service,
        all,
        instances.found.flatMap((instance) => instance.get(service) ?? []),
      );
      return instances.incomplete;
    }
    incomplete.push(...(await add(mapped)));
    const isFound = () => all.some((provider) => !wanted || serves(provider, wanted));
    if (!wanted || !isFound()) {
      // An application that reports to no metadata center, or to another, is in no mapping.
      const gaps: string[] = [];
      const names = await orGap(naming.applications(), gaps);
      gaps.push(...(await add(names.filter((name) => !mapped.includes(name)))));
      if (!isFound()) incomplete.push(...gaps);
    }
    const ruled = await applyRules(naming, metadata, service, all);
    return { found: ruled.found, incomplete: [...incomplete, ...ruled.incomplete] };
  }

  async function readInterfaces(): Promise<Found<string[]>> {
    const incomplete: string[] = [];
    const [registered, mapped, byApplication] = await Promise.all([
      naming.interfaces(),
      orGap(metadata.mapped?.(), incomplete),
      allByApplication(),
    ]);
    const found = [...new Set([...registered, ...mapped, ...byApplication.found.keys()])].sort();
    const names = { found, incomplete: [...incomplete, ...byApplication.incomplete] };
    gatheredFor.set(names, byApplication);
    return names;
  }

  async function readSummaries(services: string[], names?: Found<string[]>): Promise<Found<Summary[]>> {
    const { found: byApplication, incomplete: gaps } = (names && gatheredFor.get(names)) ?? (await allByApplication());
    const incomplete = [...gaps];
    const summaryOf = async (service: string): Promise<Summary> => {
      const listed = await attempt(naming.providers(service));
      if (isProblem(listed)) {
        incomplete.push(listed.message);
        return { ...summarize(service, []), providers: undefined };
      }
      incomplete.push(...gapsIn(service, listed));
      const providers = merged(service, listed.entries, byApplication.get(service));
      if (providers.length === 0) {
        return { ...summarize(service, []), applications: await orGap(metadata.mapping(service), incomplete) };
      }
      if (!summaries.has(providers)) summaries.set(providers, summarize(service, providers));
      return summaries.get(providers)!;
    };
    return { found: await Promise.all(services.map(summaryOf)), incomplete };
  }

  /** Going through thousands of answers takes long, even when each is cached. A partial result is never kept. */
  async function interfaces(): Promise<Found<string[]>> {
    const changes = naming.changes && metadata.changes && naming.changes() + metadata.changes();
    if (kept && kept.changes === changes) return kept.names;
    const names = await readInterfaces();
    kept = changes !== undefined && names.incomplete.length === 0 ? { changes, names } : undefined;
    return names;
  }

  async function summariesOfAll(names: Found<string[]>): Promise<Found<Summary[]>> {
    const all = summarized.get(names) ?? (await readSummaries(names.found, names));
    if (all.incomplete.length === 0) summarized.set(names, all);
    return all;
  }

  return {
    label: naming.label,
    providers: providersOf,
    presence: (names) => findPresence(naming, metadata, names),

    interfaces,
    summaries: (services, names) =>
      services === names?.found ? summariesOfAll(names) : readSummaries(services, names),

    async definition(service, provider) {
      const text = (await metadata.definition(service, provider)) ?? (await applications.definition(service, provider));
      return text ? definitionOf(`${keyOf(service, provider)} (${provider.application ?? ''})`, text) : undefined;
    },
  };
}
