// What the registry holds, as every face shows it.
import { t } from '@vscode/l10n';
import { showAddress } from '../config/values.ts';
import { pageOf, type Paging } from '../paging.ts';
import { attempt, isProblem } from '../problem.ts';
import { noSuchMethod, onlyMethod, showSignature, type Definition } from './java/definition.ts';
import { showType, simpleName } from './java/types.ts';
import type { Provider } from './registry/provider.ts';
import type { Registration, Registry } from './registry/registry.ts';
import { distinctKeys, keyOf, matching, obstacle } from './selection.ts';
import { methodName, type ServiceKey } from './service-key.ts';

const unreadableEntries = (service: string, count: number) =>
  count > 0 ? [t`${count} registry entries of ${service} are not provider URLs.`] : [];

export async function listServices(registry: Registry, keyword: string | undefined, paging: Paging) {
  const words = keyword?.toLowerCase().split(/[\s*]+/) ?? [];
  const found = (await registry.interfaces()).filter((name) =>
    words.every((word) => name.toLowerCase().includes(word)),
  );
  const incomplete: string[] = [];

  async function summarize(service: string) {
    const { providers, unreadable } = await registry.providers(service);
    incomplete.push(...unreadableEntries(service, unreadable));
    const applications =
      providers.length > 0 ? providers.flatMap((one) => one.application ?? []) : await registry.applications(service);
    return {
      service,
      keys: distinctKeys(service, providers),
      applications: [...new Set(applications)].sort(),
      providers: providers.length,
    };
  }
  const services = await Promise.all(pageOf(found, paging).map(summarize));
  return { registry: registry.label, total: found.length, ...paging, incomplete, services };
}

const order = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const byName = (a: { name: string }, b: { name: string }) => order(a.name, b.name);

const methodNames = (providers: Provider[]) => [...new Set(providers.flatMap(({ methods }) => methods))].sort();

function showDefinition(definition: Definition | undefined, providers: Provider[]) {
  if (!definition) {
    const names = methodNames(providers);
    return { typed: false, methods: names.map((name) => ({ name, signature: name, returns: undefined })), classes: [] };
  }
  const methods = definition.methods
    .map((method) => ({ name: method.name, signature: showSignature(method), returns: showType(method.returns) }))
    .sort((a, b) => order(a.signature, b.signature));
  const classes = [...definition.classes].map(([name, { fields, constants }]) => ({
    name,
    simpleName: simpleName(name),
    fields: [...fields].map(([field, type]) => ({ name: field, type: showType(type) })).sort(byName),
    constants,
  }));
  return { typed: true, methods, classes: classes.sort(byName) };
}

export async function describeService(
  registry: Registry,
  key: ServiceKey,
  { providers: all, unreadable }: Registration,
  method: string | undefined,
) {
  const { service } = key;
  const incomplete = unreadableEntries(service, unreadable);

  const narrow = (definition: Definition) => (method ? onlyMethod(definition, methodName(method)) : definition);

  async function describe([variant, providers]: [string, Provider[]]) {
    // The same provider that a call would be checked against.
    const described = providers.find((provider) => !obstacle(provider)) ?? providers[0]!;
    const definition = await attempt(registry.definition(service, described));
    if (isProblem(definition)) incomplete.push(definition.message);
    return {
      key: variant,
      version: described.version,
      group: described.group,
      providers: providers.map((provider) => ({
        url: `${provider.protocol}://${showAddress(provider)}`,
        application: provider.application,
        release: provider.release,
        notCallable: obstacle(provider),
      })),
      ...showDefinition(isProblem(definition) ? undefined : definition && narrow(definition), providers),
    };
  }
  const groups = Map.groupBy(matching(key, all), (provider) => keyOf(service, provider));
  const names = methodNames(all);
  if (method && names.length > 0 && !names.includes(methodName(method))) throw noSuchMethod(methodName(method), names);
  const variants = await Promise.all([...groups].sort(([a], [b]) => order(a, b)).map(describe));
  return { service, incomplete, variants };
}
