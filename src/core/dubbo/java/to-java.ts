// Turns JSON arguments into what a generic call takes, checking each part against its Java type. A provider drops a
// misspelt field without a word, so nothing is left for it to judge.
import { t } from '@vscode/l10n';
import { roundedNumber } from '../../pipeline/validate.ts';
import { Problem } from '../../problem.ts';
import { isRecord, looksRounded, numberText } from '../../text/json.ts';
import { suggest } from '../../text/suggest.ts';
import { HessianMap, TypedList, type Hessian } from '../hessian/values.ts';
import type { Classes, JavaClass } from './definition.ts';
import { inside, inspected, type Inspector, type Place } from './inspection.ts';
import { keepsItsClass, scalarFor, untypedNumber, type Setting } from './scalars.ts';
import { canRead } from './times.ts';
import { binaryName, isMap, isOpen, isPrimitive, isSequence, isSet, isVariable, OBJECT, showType } from './types.ts';
import type { JavaType } from './types.ts';

export interface Rules extends Setting {
  classes: Classes;
  /** Lets 7 stand for "7". It is off while the arguments must choose between overloads. */
  numberAsText: boolean;
  inspector?: Inspector | undefined;
}

function misfit(path: string, type: JavaType, form: string): Problem {
  return new Problem('usage', t`${path} does not fit ${showType(type)}.`, t`Write it like ${form}.`);
}

const isEntry = (item: unknown): item is { key: unknown; value: unknown } =>
  isRecord(item) && Object.keys(item).sort().join() === 'key,value';

/** A map is an object or, for keys that JSON cannot hold, a list of {key, value}. */
function toMap(given: unknown, type: JavaType, place: Place, rules: Rules): HessianMap {
  const { path } = place;
  const [keyType = OBJECT, valueType = OBJECT] = type.args;
  const keyOf = (text: string) =>
    keyType.name === 'java.lang.Boolean' && /^(true|false)$/.test(text) ? text === 'true' : text;
  const pairs = isRecord(given)
    ? Object.entries(given).map(([key, value]) => {
        const at = inside(place, key);
        return { key: keyOf(key), value, at, keyAt: { ...at, isKey: true } };
      })
    : Array.isArray(given) &&
      given.every(isEntry) &&
      given.map((entry, index) => {
        const at = inside(place, index);
        const part = (name: string) => ({ ...inside(at, name), path: at.path });
        return { ...entry, at: part('value'), keyAt: part('key') };
      });
  if (!pairs) throw misfit(path, type, '{…} | [{"key": …, "value": …}]');

  const seen = new Set<Hessian>();
  return new HessianMap(
    pairs.flatMap(({ key, value, at, keyAt }) => {
      const keyPlace = { ...keyAt, path: `${at.path} (key)` };
      const entry = [toJava(key, keyType, keyPlace, rules), toJava(value, valueType, at, rules)] as const;
      // An inspector has been told of this key.
      if (entry[0] === null && key !== null) return [];
      if (entry[0] === 'class' && typeof entry[1] === 'string') {
        const cause = t`${path} has a key named "class", which Dubbo would load as a Java class.`;
        throw new Problem('usage', cause, t`Leave that key out.`);
      }
      if (seen.has(entry[0])) throw new Problem('usage', t`${at.path} repeats a key of its map.`, t`Keep one of them.`);
      seen.add(entry[0]);
      return entry;
    }),
  );
}

/** Data may name a class only if the service's own signatures use it, and only one that could stand in that place. */
function chosenClass(value: Record<string, unknown>, declared: JavaType, path: string, { classes }: Rules): string {
  if (value.class === undefined) return declared.name;
  const name = typeof value.class === 'string' ? binaryName(value.class) : '';
  const needed = [...(classes.get(declared.name)?.fields.keys() ?? [])];
  const allowed = [...classes]
    .filter(([, { fields, constants }]) => constants.length === 0 && needed.every((field) => fields.has(field)))
    .map(([known]) => known);
  if (name === declared.name || allowed.includes(name)) return name;
  throw new Problem('usage', t`${path}.class is not a class that this service declares there.`, suggest(name, allowed));
}

function toBean(value: Record<string, unknown>, declared: JavaType, place: Place, rules: Rules): HessianMap {
  const name = chosenClass(value, declared, place.path, rules);
  if (name !== declared.name) rules.inspector?.onValue(place, { name, args: [] });
  const fields = rules.classes.get(name)?.fields;
  const entries = Object.entries(value)
    .filter(([key]) => key !== 'class')
    .flatMap(([key, inner]) => {
      // A class that the metadata does not describe cannot be checked.
      const type = fields ? fields.get(key) : OBJECT;
      if (type) return [key, toJava(inner, type, inside(place, key), rules)];
      return inspected({ ...inside(place, key), isKey: true }, rules.inspector, () => {
        const cause = t`${place.path}.${key} is not a field of ${showType({ name, args: [] })}.`;
        throw new Problem('usage', cause, suggest(key, [...fields!.keys()]));
      });
    });
  // Without the class, an element of a nested list or of a type variable would stay a map. A class that only the caller
  // has named is left for the provider to find in its own signature.
  return new HessianMap(fields ? ['class', name, ...entries] : entries);
}

function toEnum(value: unknown, { constants }: JavaClass, type: JavaType, path: string): string {
  if (typeof value === 'string' && constants.includes(value)) return value;
  const cause = t`${path} is not a constant of ${showType(type)}.`;
  throw new Problem('usage', cause, suggest(typeof value === 'string' ? value : '', constants));
}

/** For Object, a type variable, and a class that the metadata does not describe. */
function toUntyped(value: unknown, type: JavaType, place: Place, rules: Rules): Hessian {
  const { path } = place;
  if (typeof value === 'string' || typeof value === 'boolean') return value;
  if (Array.isArray(value)) return value.map((item, index) => toJava(item, OBJECT, inside(place, index), rules));
  if (!isRecord(value)) {
    const number = untypedNumber(numberText(value) ?? '', rules);
    if (number === undefined) throw misfit(path, type, '1.5');
    return number;
  }
  // Such as {"class": "Long", "value": "7"}, where a bare 7 would arrive as an Integer.
  const boxed = typeof value.class === 'string' && Object.keys(value).length === 2 ? binaryName(value.class) : '';
  if (keepsItsClass(boxed) && 'value' in value)
    return toJava(value.value, { name: boxed, args: [] }, inside(place, 'value'), { ...rules, isOpen: true });
  if (type.name === OBJECT.name && typeof value.class !== 'string') return toMap(value, OBJECT, place, rules);
  if (isVariable(type) && value.class === undefined) {
    const cause = t`The metadata does not say which class ${path} has (${type.name}).`;
    throw new Problem('usage', cause, t`Add "class" with its full name to that object.`);
  }
  return toBean(value, type, place, rules);
}

export function toJava(value: unknown, type: JavaType, place: Place, rules: Rules): Hessian {
  rules.inspector?.onValue(place, type);
  return inspected(place, rules.inspector, () => convert(value, type, place, rules));
}

function convert(value: unknown, type: JavaType, place: Place, rules: Rules): Hessian {
  const { path } = place;
  if (value === null && !isPrimitive(type)) return null;
  if (looksRounded(value) && !/^(java\.lang\.)?(double|float)$/i.test(type.name)) throw roundedNumber(path);

  if (!canRead(rules.release, type.name)) {
    const cause = t`${path} is a ${type.name}, which this provider's Dubbo (${rules.release ?? '?'}) is not known to read.`;
    throw new Problem('unsupported', cause, t`Pass null, or leave it out.`);
  }
  const scalar = scalarFor(type);
  if (scalar) {
    const given = rules.numberAsText && type.name === 'java.lang.String' ? (numberText(value) ?? value) : value;
    const converted = scalar.convert(given, rules);
    if (converted === undefined) throw misfit(path, type, scalar.form ?? JSON.stringify(scalar.sample));
    return converted;
  }
  if (isSequence(type)) {
    if (!Array.isArray(value)) throw misfit(path, type, '[…]');
    const items = value.map((item, index) => toJava(item, type.args[0] ?? OBJECT, inside(place, index), rules));
    return isSet(type) ? new TypedList('java.util.HashSet', items) : items;
  }
  const known = rules.classes.get(type.name);
  if (known && known.constants.length > 0) return toEnum(value, known, type, path);
  if (isMap(type)) return toMap(value, type, place, rules);
  if (known) {
    if (!isRecord(value)) throw misfit(path, type, '{…}');
    return toBean(value, type, place, rules);
  }
  if (type.name.startsWith('java.') && !isOpen(type)) {
    throw new Problem(
      'unsupported',
      t`TxLens cannot send ${type.name}, which ${path} is.`,
      t`Pass null, or leave it out.`,
    );
  }
  return toUntyped(value, type.name.startsWith('java.') ? OBJECT : type, place, rules);
}
