// Turns a generic call's reply into exact JSON.
import { setOwn, type Json } from '../../text/json.ts';
import { isoTime } from '../../text/time.ts';
import { malformed, MAX_DEPTH, MAX_VALUES, tooDeep, tooMany } from '../hessian/reader.ts';
import { HessianMap, JavaObject, type Hessian } from '../hessian/values.ts';
import { MOST_FIELDS } from '../reply.ts';
import type { Classes } from './definition.ts';
import { shortestFloat } from './scalars.ts';
import { textOfGetters } from './times.ts';
import { isMap, OBJECT, type JavaType } from './types.ts';

const exactNumber = (text: string): Json => (String(Number(text)) === text ? Number(text) : JSON.rawJSON(text));

function fromLong(value: bigint): Json {
  const number = Number(value);
  return Number.isSafeInteger(number) ? number : JSON.rawJSON(String(value));
}

function fromBigInteger(object: JavaObject): Json {
  const words = object.get('mag');
  if (!Array.isArray(words)) throw malformed('BigInteger');
  const magnitude = BigInt(`0x0${words.map((word) => (Number(word) >>> 0).toString(16).padStart(8, '0')).join('')}`);
  return fromLong(object.get('signum') === -1 ? -magnitude : magnitude);
}

const isDecimal = /^-?(0|[1-9]\d*)(\.\d+)?(E[+-]?\d+)?$/;
const isFloat = ({ name }: JavaType) => name === 'float' || name === 'java.lang.Float';
const isPlainKey = (key: Hessian) => typeof key !== 'object' || key === null;

/** Fields by name, and the items of lists by number. */
export type Path = (string | number)[];

/**
 * Converts no more than its reader will use. Past `mostItems`, a list keeps its length and has holes, and a large map
 * keeps its keys with no values. What is not wanted may be null.
 */
export type Read = (mostItems?: number, isWanted?: (path: Path) => boolean) => Json;

export function toJson(
  reply: Hessian,
  returns: JavaType,
  classes: Classes,
  zone: string,
  ...[mostItems = Infinity, isWanted]: Parameters<Read>
): Json {
  const ancestors: Hessian[] = [];
  /** For each ancestor, how much of the path leads to it. */
  const depths: number[] = [];
  const path: Path = [];
  let count = 0;

  function child(step: string | number, value: Hessian, type: JavaType): Json {
    path.push(step);
    const json = isWanted?.(path) === false ? null : convert(value, type);
    path.pop();
    return json;
  }

  function fromMap(map: HessianMap, type: JavaType): Json {
    const { entries } = map;
    const fields = classes.get(type.name)?.fields;
    const valueType = (!fields && isMap(type) && type.args[1]) || OBJECT;
    const field = (name: string, value: Hessian) => child(name, value, fields?.get(name) ?? valueType);
    const most = Math.max(mostItems, MOST_FIELDS);
    const isCut = entries.length > 2 * most;
    const object: Record<string, Json> = {};
    for (let at = 0; at < entries.length; at += 2) {
      const key = entries[at]!;
      const value = entries[at + 1]!;
      const name = isPlainKey(key) ? String(key) : undefined;
      if (name === undefined || Object.hasOwn(object, name)) return fromEntries(entries, type, valueType);
      if (name === 'class') {
        const text = textOfGetters(map, value);
        if (text) return text;
        // Dubbo names every bean's class. It is news only where it is not the declared one.
        if (value === type.name) continue;
      }
      setOwn(object, name, isCut ? at + 1 : field(name, value));
    }
    // An object puts keys that are numbers in an order of its own, so which come first is known only now.
    for (const [place, name] of isCut ? Object.keys(object).entries() : [])
      setOwn<Json | undefined>(object, name, place < most ? field(name, entries[object[name] as number]!) : undefined);
    return object;
  }

  /** For keys that JSON cannot hold or cannot tell apart. */
  function fromEntries(entries: Hessian[], type: JavaType, valueType: JavaType): Json {
    return Array.from({ length: entries.length / 2 }, (_, index) => {
      path.push(index);
      const key = child('key', entries[2 * index]!, type.args[0] ?? OBJECT);
      const value = child('value', entries[2 * index + 1]!, valueType);
      path.pop();
      return { key, value };
    });
  }

  function fromList(items: Hessian[], type: JavaType): Json {
    const isCut = items.length > mostItems;
    const list = (isCut ? items.slice(0, mostItems) : items).map((item, index) => child(index, item, type));
    if (isCut) list.length = items.length;
    return list;
  }

  function fromContainer(value: Hessian[] | HessianMap, type: JavaType): Json {
    const cycle = ancestors.indexOf(value);
    if (cycle >= 0) {
      const steps = path.slice(0, depths[cycle]).map((step) => (typeof step === 'number' ? `[${step}]` : `.${step}`));
      return { $ref: `$${steps.join('')}` };
    }
    if (ancestors.push(value) > MAX_DEPTH) throw tooDeep();
    depths.push(path.length);
    const json = Array.isArray(value) ? fromList(value, type.args[0] ?? OBJECT) : fromMap(value, type);
    ancestors.pop();
    depths.pop();
    return json;
  }

  function convert(value: Hessian, type: JavaType): Json {
    // JSON repeats an object that Java shares, so a small reply can unfold without end.
    if (++count > MAX_VALUES) throw tooMany();
    if (typeof value === 'string' || typeof value === 'boolean' || value === null) return value;
    if (typeof value === 'bigint') return fromLong(value);
    if (typeof value === 'number') {
      if (!Number.isFinite(value)) return String(value);
      return isFloat(type) ? shortestFloat(value) : value;
    }
    if (value instanceof JavaObject) {
      const inner = value.get('value');
      if (value.type === 'java.math.BigInteger') return fromBigInteger(value);
      if (value.type === 'java.math.BigDecimal' && typeof inner === 'string' && isDecimal.test(inner)) {
        return exactNumber(inner);
      }
      // The wrappers of java.sql dates and of Hessian's own Float, Short and Byte hold one plain value.
      const [, sole] = value.entries.length === 2 ? value.entries : [];
      const isWrapper = value.type.startsWith('java.') || value.type.endsWith('Handle');
      if (isWrapper && (sole instanceof Date || typeof sole === 'number')) return convert(sole, type);
    }
    if (Array.isArray(value) || value instanceof HessianMap) return fromContainer(value, type);
    if (value instanceof Date) {
      if (!Number.isNaN(value.getTime())) return isoTime(value.getTime(), zone);
      return 'a date beyond the year 275760';
    }
    return (value as Buffer).toString('base64');
  }

  return convert(reply, returns);
}
