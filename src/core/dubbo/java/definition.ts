// A service's signatures and classes, from the metadata that its provider reports.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { Problem } from '../../problem.ts';
import { isRecord } from '../../text/json.ts';
import { suggest } from '../../text/suggest.ts';
import { binaryName, OBJECT, parseTypes, showType, type JavaType } from './types.ts';

export interface Method {
  name: string;
  parameters: JavaType[];
  returns: JavaType;
}

/** A class of the user's own: a DTO with fields, or an enum with constants. */
export interface JavaClass {
  fields: Map<string, JavaType>;
  constants: string[];
}

export type Classes = Map<string, JavaClass>;

export interface Definition {
  methods: Method[];
  classes: Classes;
}

export const showSignature = (method: Method) => `${method.name}(${method.parameters.map(showType).join(', ')})`;

/** Why a generic call cannot make this one, if it cannot. */
export function whyNotCallable({ parameters, returns }: Method, classes: Classes): string | undefined {
  const types = [...parameters, returns];
  if (types.some(({ name }) => /\.(StreamObserver|Flux|Publisher|Flowable)$/.test(name)))
    return t`it is a streaming method`;
  const isMessage = ({ name }: JavaType) => classes.get(name)?.fields.has('memoizedIsInitialized');
  return types.some(isMessage) ? t`it takes or gives protobuf messages` : undefined;
}

const report = z.looseObject({
  methods: z.array(z.object({ name: z.string(), parameterTypes: z.array(z.string()), returnType: z.string() })),
  types: z.array(z.unknown()).optional(),
});

function typeNamed(name: string): JavaType {
  try {
    return parseTypes(name)[0] ?? OBJECT;
  } catch {
    // Such as an inner class of a generic class. The class itself is enough to find the method.
    return { name: binaryName(name.replace(/<.*>/, '')), args: [] };
  }
}

/** Dubbo 3 names a field's type. 2.7 nests its definition, or points to an earlier one with a fastjson path. */
function nameOfField(field: unknown, owner: string, root: unknown): string | undefined {
  if (!isRecord(field)) return typeof field === 'string' ? field : undefined;
  if (typeof field.type === 'string') return field.type;
  if (field.$ref === '..') return owner;
  const steps = typeof field.$ref === 'string' ? (field.$ref.slice(1).match(/(?:\\.|[^.[\]\\])+/g) ?? []) : [];
  let target = root;
  for (const step of steps) target = (target as Record<string, unknown> | undefined)?.[step.replaceAll('\\', '')];
  return isRecord(target) && typeof target.type === 'string' ? target.type : undefined;
}

function collectClasses(types: unknown[], root: unknown): Classes {
  const classes: Classes = new Map();
  const waiting = [...types];
  for (const entry of waiting) {
    if (!isRecord(entry) || typeof entry.type !== 'string') continue;
    const owner = entry.type;
    const properties = Object.entries(isRecord(entry.properties) ? entry.properties : {});
    waiting.push(
      ...properties.map(([, field]) => field),
      ...(Array.isArray(entry.items) ? (entry.items as unknown[]) : []),
    );

    const { name } = typeNamed(owner);
    // Earlier releases of 2.7 write `enum`.
    const listed = entry.enums ?? entry.enum;
    const constants = Array.isArray(listed) ? listed.map(String) : [];
    // The JDK's classes are listed with their private fields, which are not how one writes a date.
    if (!name.includes('.') || (/^(java|org\.apache\.dubbo)\./.test(name) && constants.length === 0)) continue;
    // Inside itself, a class is listed again with no fields.
    if (classes.has(name) && properties.length + constants.length === 0) continue;
    const fields = properties.map(
      ([key, field]) => [key, typeNamed(nameOfField(field, owner, root) ?? OBJECT.name)] as const,
    );
    classes.set(name, { fields: new Map(fields), constants });
  }
  return classes;
}

export function parseDefinition(text: string, where: string): Definition {
  try {
    const root = report.parse(JSON.parse(text));
    const methods = root.methods.map(({ name, parameterTypes, returnType }) => ({
      name,
      parameters: parameterTypes.map(typeNamed),
      returns: typeNamed(returnType),
    }));
    return { methods, classes: collectClasses(root.types ?? [], root) };
  } catch {
    const next = t`Restart the provider, which writes it again.`;
    throw new Problem('bad-reply', t`The metadata at ${where} is not a service definition.`, next);
  }
}

export const noSuchMethod = (name: string, known: string[]) =>
  new Problem('not-found', t`The service has no method ${name}.`, suggest(name, known.toSorted()));

/** One method with its overloads, and the classes that they reach. */
export function onlyMethod({ methods: all, classes }: Definition, name: string): Definition {
  const methods = all.filter((method) => method.name === name);
  const reached: Classes = new Map();
  const waiting = methods.flatMap((method) => [...method.parameters, method.returns]);
  for (const type of waiting) {
    const found = reached.has(type.name) ? undefined : classes.get(type.name);
    if (found) reached.set(type.name, found);
    waiting.push(...type.args, ...(found?.fields.values() ?? []));
  }
  return { methods, classes: reached };
}
