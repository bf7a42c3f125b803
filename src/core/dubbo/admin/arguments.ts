// Checked arguments as the JSON that an admin takes. The admin turns it into plain numbers, text, lists and maps. The
// provider converts those only where its signature names a class, so what is exact depends on the place.
import type { Problem } from '../../problem.ts';
import { numberText, type Json } from '../../text/json.ts';
import type { Call } from '../backend.ts';
import { Double, HessianMap, JavaObject, TypedList, type Hessian } from '../hessian/values.ts';
import { scalarFor } from '../java/scalars.ts';
import { ARRAY, erased, isMap, isSequence, OBJECT, showType, type JavaType } from '../java/types.ts';
import { cannotCarry } from './flavor.ts';
import type { Api } from './site.ts';

const isInt = (value: bigint) => BigInt.asIntN(32, value) === value;
const dateClasses = ['java.sql.Timestamp', 'java.sql.Date', 'java.sql.Time'];

/** The Go admin sends these parameters as arrays of another class, which the provider cannot cast. */
const miscastByGo = /^(byte|java\.lang\.(Byte|Short|Integer|Long|Float|Double))\[\]/;

/** Inside another collection, a list stays an ArrayList and a map a HashMap, whatever is declared. */
const staysWrong = (type: JavaType) =>
  (isMap(type) || isSequence(type)) && !/^\[\]$|\.(Collection|(Array)?List|(Hash)?Map)$/.test(type.name);

/** The provider does not look at the generics of an array's elements. */
const hasGenerics = ({ name, args }: JavaType): boolean => (name === ARRAY ? hasGenerics(args[0]!) : args.length > 0);

export function toArguments({ method, values, definition }: Call, flavor: Api['flavor'], label: string): Json[] {
  const isGo = flavor === 'go';

  function refusal(path: string, type: JavaType): Problem {
    return cannotCarry(label, `${path} (${showType(type)})`);
  }

  function fromNumber(value: number | bigint | Double, isConverted: boolean): Json | undefined {
    if (value instanceof Double) {
      const text = Object.is(value.value, -0) ? '-0.0' : String(value.value);
      if (text === '-0.0' || !Number.isFinite(value.value)) return isConverted && !isGo ? text : undefined;
      return JSON.rawJSON(/[.e]/.test(text) ? text : `${text}.0`);
    }
    // Go reads a number as a double. Java reads it as the narrowest of int and long.
    const keepsClass = !isGo && (typeof value === 'number' || !isInt(value));
    if (!isConverted && !keepsClass) return undefined;
    return isGo && !Number.isSafeInteger(Number(value)) ? String(value) : JSON.rawJSON(String(value));
  }

  function fromObject(value: JavaObject | Date, type: JavaType): Json | undefined {
    // Dubbo builds the class that a map names, and calls setTime.
    if (value instanceof Date) return { class: 'java.util.Date', time: value.getTime() };
    const inner = value.get('value');
    if (dateClasses.includes(value.type) && inner instanceof Date) return { class: value.type, time: inner.getTime() };
    // As a JSON number it would become a double.
    const isDecimal = value.type === 'java.math.BigDecimal' && type.name === value.type;
    return isDecimal && typeof inner === 'string' ? inner : undefined;
  }

  function element(value: Hessian, type: JavaType | undefined, path: string): Json {
    if (type && value !== null && staysWrong(type)) throw refusal(path, type);
    return convert(value, type ?? OBJECT, path);
  }

  function fromMap(map: HessianMap, type: JavaType, path: string): Json {
    const name = map.get('class');
    const fields = typeof name === 'string' ? definition?.classes.get(name)?.fields : undefined;
    const [keyType = OBJECT, valueType] = isMap(type) ? type.args : [];
    const pairs: [string, Json][] = [];
    for (let at = 0; at < map.entries.length; at += 2) {
      const [key, value] = [map.entries[at]!, map.entries[at + 1]!];
      // Every JSON key is text, and Go's Hessian takes _class for a class's name.
      const json = typeof key === 'string' || scalarFor(keyType) ? convert(key, keyType, `${path} (key)`) : null;
      const text = typeof json === 'string' || typeof json === 'boolean' ? String(json) : numberText(json);
      if (text === undefined || (isGo && text === '_class')) throw refusal(`${path} (key)`, keyType);
      const field = fields?.get(text);
      pairs.push([
        text,
        field ? convert(value, field, `${path}.${text}`) : element(value, valueType, `${path}.${text}`),
      ]);
    }
    if (new Map(pairs).size < pairs.length) throw refusal(`${path} (key)`, keyType);
    return Object.fromEntries(pairs);
  }

  function attempt(value: Exclude<Hessian, null>, type: JavaType, path: string): Json | undefined {
    if (typeof value === 'boolean') return value;
    if (typeof value === 'string') return value.isWellFormed() ? value : undefined;
    if (typeof value !== 'object' || value instanceof Double) return fromNumber(value, Boolean(scalarFor(type)));
    if (value instanceof Date || value instanceof JavaObject) return fromObject(value, type);
    if (value instanceof HessianMap) return fromMap(value, type, path);
    if (value instanceof Uint8Array) return type.name === ARRAY ? [...Int8Array.from(value)] : undefined;
    const isList = Array.isArray(value);
    if ((!isList && !isSequence(type)) || (type.name === ARRAY && hasGenerics(type))) return undefined;
    const items = value instanceof TypedList ? value.items : value;
    return items.map((item, index) => element(item, isSequence(type) ? type.args[0] : OBJECT, `${path}[${index}]`));
  }

  function convert(value: Hessian, type: JavaType, path: string): Json {
    const json = value === null ? null : attempt(value, type, path);
    if (json === undefined) throw refusal(path, type);
    return json;
  }

  return method.parameters.map((type, index) => {
    if (isGo && values[index] !== null && miscastByGo.test(erased(type))) throw refusal(`args[${index}]`, type);
    return convert(values[index]!, type, `args[${index}]`);
  });
}
