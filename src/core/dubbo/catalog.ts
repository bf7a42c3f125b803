// What the registry holds, as every face shows it.
import { pageOf, type Paging } from '../paging.ts';
import { attempt, isProblem } from '../problem.ts';
import type { Backend, Found, Summary } from './backend.ts';
import { fewGaps } from './gaps.ts';
import { noSuchMethod, onlyMethod, showSignature, whyNotCallable, type Definition } from './java/definition.ts';
import { sampleArguments } from './java/samples.ts';
import { showType, simpleName } from './java/types.ts';
import type { Provider } from './registry/provider.ts';
import { keyOf, matching, summarize, unusable, urlOf } from './selection.ts';
import { methodName, type ServiceKey } from './service-key.ts';

/** A directory gives the same summary until the service changes. */
const searchTexts = new WeakMap<Summary, { name: string; all: string }>();

function textsOf(summary: Summary) {
  let texts = searchTexts.get(summary);
  if (!texts) {
    const { service, keys, applications, methods } = summary;
    texts = {
      name: service.toLowerCase(),
      all: [service, ...keys, ...applications, ...methods].join(' ').toLowerCase(),
    };
    searchTexts.set(summary, texts);
  }
  return texts;
}

/** Each word must be in the interface's, an application's or a method's name. Interfaces that have them all go first. */
function search(summaries: Summary[], words: string[]) {
  const hasAll = (text: string) => words.every((word) => text.includes(word));
  const found = summaries.filter((summary) => hasAll(textsOf(summary).all));
  const { named = [], others = [] } = Object.groupBy(found, (one) => (hasAll(textsOf(one).name) ? 'named' : 'others'));
  return [...named, ...others];
}

export async function listServices(backend: Backend, keyword: string | undefined, paging: Paging) {
  // A method is often copied as Interface#method or Interface.method.
  const spaced = keyword?.replace(/(?<=\p{Lu}[\w$]*)\.(?=\p{Ll})/gu, ' ') ?? '';
  const words = spaced
    .toLowerCase()
    .split(/[\s*#]+/)
    .filter(Boolean);
  const names = await backend.interfaces();
  const summaries = await backend.summaries(words.length > 0 ? names.found : pageOf(names.found, paging), names);
  const found = words.length > 0 ? search(summaries.found, words) : undefined;
  const services = (found ? pageOf(found, paging) : summaries.found).map(({ methods, ...summary }) => {
    const unexplained = words.filter((word) => !summary.service.toLowerCase().includes(word));
    const matchingMethods = methods.filter((name) => unexplained.some((word) => name.toLowerCase().includes(word)));
    return { ...summary, matchingMethods };
  });
  const incomplete = fewGaps([...names.incomplete, ...summaries.incomplete]);
  return { registry: backend.label, total: (found ?? names.found).length, ...paging, incomplete, services };
}

const order = (a: string, b: string) => (a < b ? -1 : Number(a > b));
const byName = (a: { name: string }, b: { name: string }) => order(a.name, b.name);

interface ShownMethod {
  name: string;
  signature: string;
  returns?: string;
  notCallable?: string | undefined;
  /** Arguments that are ready to edit. Only a method that was asked for by name has them. */
  args?: unknown[] | undefined;
}

function showDefinition(definition: Definition | undefined, names: string[], wanted: string | undefined) {
  if (!definition) {
    const methods = (wanted ? [wanted] : names).map((name): ShownMethod => ({ name, signature: name }));
    return { typed: false, methods, classes: [] };
  }
  const shown = wanted ? onlyMethod(definition, wanted) : definition;
  const methods = shown.methods.map((method): ShownMethod => ({
    name: method.name,
    signature: showSignature(method),
    returns: showType(method.returns),
    notCallable: whyNotCallable(method, definition.classes),
    args: wanted ? sampleArguments(method, definition.classes) : undefined,
  }));
  const classes = [...shown.classes].map(([name, { fields, constants }]) => ({
    name,
    simpleName: simpleName(name),
    fields: [...fields].map(([field, type]) => ({ name: field, type: showType(type) })).sort(byName),
    constants,
  }));
  return {
    typed: true,
    methods: methods.sort((a, b) => order(a.signature, b.signature)),
    classes: classes.sort(byName),
  };
}

export async function describeService(
  backend: Backend,
  key: ServiceKey,
  all: Found<Provider[]>,
  method: string | undefined,
) {
  const { service } = key;
  const incomplete = [...all.incomplete];
  const wanted = method && methodName(method);

  async function describe([variant, providers]: [string, Provider[]]) {
    // The same provider that a call would be checked against.
    const described = providers.find((one) => !unusable(backend, one) && one.tags.length === 0) ?? providers[0]!;
    const definition = await attempt(backend.definition(service, described));
    if (isProblem(definition)) incomplete.push(definition.message);
    return {
      key: variant,
      version: described.version,
      group: described.group,
      providers: providers.map((provider) => ({
        url: urlOf(provider),
        application: provider.application,
        release: provider.release,
        tags: provider.tags,
        notCallable: unusable(backend, provider),
      })),
      ...showDefinition(isProblem(definition) ? undefined : definition, summarize(service, providers).methods, wanted),
    };
  }
  const groups = Map.groupBy(matching(key, all), (provider) => keyOf(service, provider));
  const { methods: names } = summarize(service, all.found);
  if (wanted && names.length > 0 && !names.includes(wanted)) throw noSuchMethod(wanted, names);
  const variants = await Promise.all([...groups].sort(([a], [b]) => order(a, b)).map(describe));
  return { service, incomplete: fewGaps(incomplete), variants };
}
