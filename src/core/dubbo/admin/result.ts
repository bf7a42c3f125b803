// An admin's JSON as the values that a provider sent, so that a reply reads the same by either way.
import { isRecord, numberText, type Json } from '../../text/json.ts';
import type { Call } from '../backend.ts';
import { MAX_DEPTH, tooDeep } from '../hessian/reader.ts';
import { HessianMap, JavaObject, type Hessian } from '../hessian/values.ts';
import type { Classes } from '../java/definition.ts';
import { toJson } from '../java/to-json.ts';
import { erased, isMap, OBJECT, type JavaType } from '../java/types.ts';

const decimal = (text: string) => new JavaObject('java.math.BigDecimal', ['value', text]);

function fromNumber(text: string, { name }: JavaType): Hessian {
  if (/^-?\d+$/.test(text) && !/^(java\.lang\.)?(double|float)$/i.test(name)) return BigInt(text);
  const isFloating = /^(java\.lang\.)?(double|float)$/i.test(name) || text.includes('e');
  return isFloating ? Number(text) : decimal(text);
}

/** Each admin has its own way to write these classes. Undefined leaves the value as it came. */
function declared(json: unknown, type: JavaType): Hessian | undefined {
  const parts = isRecord(json) ? json : {};
  if (/^java\.(util\.Date|sql\.(Date|Timestamp|Time))$/.test(type.name)) {
    const time = parts.value ?? json;
    const isTime = typeof time === 'number' || (typeof time === 'string' && /T.*(Z|[+-]\d\d:?\d\d)$/.test(time));
    return isTime && !Number.isNaN(new Date(time).getTime()) ? new Date(time) : undefined;
  }
  if (type.name === 'java.math.BigDecimal' && typeof parts.Value === 'string') return decimal(parts.Value);
  if (type.name === 'java.math.BigInteger' && Array.isArray(parts.Mag)) {
    return new JavaObject(type.name, ['signum', Number(parts.Signum), 'mag', parts.Mag.map(Number)]);
  }
  return erased(type) === 'byte[]' && Array.isArray(json) ? Buffer.from(json as number[]) : undefined;
}

function revive(json: unknown, type: JavaType, classes: Classes, depth: number): Hessian {
  if (depth > MAX_DEPTH) throw tooDeep();
  const known = declared(json, type);
  if (known !== undefined) return known;
  const number = numberText(json);
  if (number !== undefined) return fromNumber(number, type);
  if (Array.isArray(json)) return json.map((item) => revive(item, type.args[0] ?? OBJECT, classes, depth + 1));
  if (!isRecord(json)) return json as Hessian;
  const fields = classes.get(typeof json.class === 'string' ? json.class : type.name)?.fields;
  const others = (isMap(type) && type.args[1]) || OBJECT;
  return new HessianMap(
    Object.entries(json).flatMap(([key, inner]) => [
      key,
      revive(inner, fields?.get(key) ?? others, classes, depth + 1),
    ]),
  );
}

export function toResult(json: unknown, { method, definition }: Call, zone: string): Json {
  const classes = definition?.classes ?? new Map();
  return toJson(revive(json, method.returns, classes, 0), method.returns, classes, zone);
}
