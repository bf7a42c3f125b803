// What can be written at the cursor.
import { t } from '@vscode/l10n';
import { findNodeAtLocation, getLocation, type JSONPath } from 'jsonc-parser';
import { showSignature, type Classes } from '../dubbo/java/definition.ts';
import { sampleArguments } from '../dubbo/java/samples.ts';
import { isMap, isPrimitive, isSequence, showType, type JavaType } from '../dubbo/java/types.ts';
import { methodName } from '../dubbo/service-key.ts';
import type { CallInput } from '../operations/dubbo-invoke.ts';
import { attempt, isProblem } from '../problem.ts';
import { isRecord } from '../text/json.ts';
import { inspect, type ReadTypes } from './check.ts';
import { documentKeys, readCall } from './document.ts';
import { sampleCall } from './draft.ts';
import { PLACEHOLDER } from './secrets.ts';
import { propertiesOf, sourceOf, valueOf, type Span } from './syntax.ts';

interface Offer {
  label: string;
  kind: 'Field' | 'EnumMember' | 'Method' | 'Interface' | 'Value';
  /** A Java type, or what a key is for. */
  about?: string | undefined;
  /** For a key, what it starts with. */
  value: unknown;
}

const MOST_SERVICES = 200;

const sampleOf = (type: JavaType, classes: Classes) => sampleArguments({ parameters: [type] }, classes)[0];
const asValue = (value: unknown, about?: string): Offer => ({
  label: JSON.stringify(value),
  kind: 'Value',
  about,
  value,
});
const secret = () => asValue(PLACEHOLDER, t`Asked for when the call runs`);

/** Asks the checks which type they expect there. An item that is not written yet is given to them as null. */
async function expectedAt(call: CallInput, path: JSONPath, readTypes: ReadTypes) {
  let list: unknown = call;
  for (const step of path.slice(0, -1)) list = (list as Record<string, unknown> | undefined)?.[step];
  if (Array.isArray(list) && list.length === path.at(-1)) list.push(null);
  const { values, definition } = await inspect(call, readTypes);
  const wanted = JSON.stringify(path);
  const found = values.findLast(({ place }) => !place.isKey && JSON.stringify(place.steps) === wanted);
  return { type: found?.type, classes: definition?.classes ?? (new Map() as Classes) };
}

async function keyOffers(call: CallInput | undefined, path: JSONPath, readTypes: ReadTypes): Promise<Offer[]> {
  if (path.length === 0) {
    return Object.entries(documentKeys()).map(([label, key]) => ({ ...key, label, kind: 'Field', value: key.sample }));
  }
  const { type, classes } = (call && path[0] === 'args' && (await expectedAt(call, path, readTypes))) || {};
  if (!type || !classes) return [];
  const constants = (isMap(type) && type.args[0] && classes.get(type.args[0].name)?.constants) || [];
  const keys = classes.get(type.name)?.fields ?? constants.map((name) => [name, type.args[1]!] as const);
  return [...keys].map(([label, inner]) => ({
    label,
    kind: 'Field',
    about: showType(inner),
    value: isSequence(inner) && typeof sampleOf(inner, classes) === 'object' ? [] : sampleOf(inner, classes),
  }));
}

async function argumentOffers(call: CallInput, path: JSONPath, readTypes: ReadTypes): Promise<Offer[]> {
  const { type, classes } = await expectedAt(call, path, readTypes);
  if (!type) return [];
  const about = showType(type);
  const sample = sampleOf(type, classes);
  const constants = classes.get(type.name)?.constants ?? [];
  const offers = constants.map((label): Offer => ({ label, kind: 'EnumMember', about, value: label }));
  if (typeof sample === 'boolean') offers.push(asValue(true, about), asValue(false, about));
  else if (isRecord(sample)) offers.push({ ...asValue(sample, about), label: '{…}' });
  else if (Array.isArray(sample)) offers.push({ ...asValue(sample, about), label: '[…]' });
  else if (sample !== null && offers.length === 0) offers.push(asValue(sample, about));
  if (type.name === 'java.lang.String') offers.push(secret());
  return isPrimitive(type) ? offers : [...offers, asValue(null, about)];
}

async function serviceOffers(typed: string, readTypes: ReadTypes): Promise<Offer[]> {
  const paging = { pageNum: 1, pageSize: MOST_SERVICES };
  const { services } = await readTypes(async (context) => (await context.dubbo()).list(typed, paging));
  return services.flatMap(({ service, keys, applications }) =>
    (keys.length > 0 ? keys : [service]).map((label): Offer => ({
      label,
      kind: 'Interface',
      about: applications.join(', '),
      value: label,
    })),
  );
}

async function valueOffers(given: Partial<CallInput>, path: JSONPath, typed: string, readTypes: ReadTypes) {
  const call = { ...given, service: String(given.service), method: given.method ?? '' };
  if (path[0] === 'service') return serviceOffers(typed, readTypes);
  if (path[0] === 'attachments') return [secret()];
  if (path[0] === 'method') {
    const { definition } = await inspect({ ...call, args: [] }, readTypes);
    return (definition?.methods ?? []).map((method): Offer => {
      const label = showSignature(method);
      return { label, kind: 'Method', about: showType(method.returns), value: label };
    });
  }
  if (path[0] !== 'args') return [];
  if (path.length > 1) return argumentOffers(call, path, readTypes);
  const { args } = (await sampleCall(call, readTypes)).call;
  return [{ ...asValue(args, t`Sample arguments of ${methodName(call.method)}`), label: '[…]' }];
}

/** Each suggestion replaces `span`. A failure gives none, as the checks already mark its cause. */
export async function complete(text: string, offset: number, readTypes: ReadTypes) {
  const { root, call, comments } = readCall(text);
  const covers = (span: Span) => span.offset < offset && offset <= span.offset + span.length;
  if (!root || comments.some(covers)) return undefined;

  const { path, isAtPropertyKey, previousNode } = getLocation(text, offset);
  const word = /[\p{L}\d_$]*$/u.exec(text.slice(Math.max(0, offset - 200), offset))![0];
  const token = previousNode && covers(previousNode) ? previousNode : undefined;
  const span = { offset: token?.offset ?? offset - word.length, length: token?.length ?? word.length };
  const typed = text.slice(span.offset, offset).replaceAll('"', '');
  const parent = path.slice(0, -1);

  const properties = propertiesOf(findNodeAtLocation(root, parent));
  const { service } = { ...(valueOf(text, root) as object) } as Partial<CallInput>;
  const offers = await attempt(
    isAtPropertyKey ? keyOffers(call, parent, readTypes) : valueOffers(call ?? { service }, path, typed, readTypes),
  );
  if (isProblem(offers)) return undefined;

  const taken = new Set(properties.filter(({ key }) => key.offset !== span.offset).map(({ name }) => name));
  const rest = text.slice(span.offset + span.length);
  const comma = /^\s*"/.test(rest) ? ',' : '';
  const suggestions = offers
    .filter(({ label }) => !isAtPropertyKey || !taken.has(label))
    .map(({ value, ...offer }) => {
      const [key, json] = [JSON.stringify(offer.label), JSON.stringify(value, undefined, 2)];
      const insert = !isAtPropertyKey ? json + comma : /^\s*:/.test(rest) ? key : `${key}: ${json}${comma}`;
      // The editor matches what is typed, its quote included, against this.
      const filter = sourceOf(text, span).startsWith('"') ? JSON.stringify(offer.label) : offer.label;
      return { ...offer, insert, filter };
    });
  return { span, suggestions, isIncomplete: path[0] === 'service' };
}
