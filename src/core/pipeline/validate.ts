import { t } from '@vscode/l10n';
import * as z from 'zod';
import { Problem } from '../problem.ts';
import { isRecord, looksRounded, numberText, parseExact, textOrDigits } from '../text/json.ts';
import { suggest } from '../text/suggest.ts';

const MAX_NESTING = 64;

export function roundedNumber(path: string): Problem {
  const cause = t`${path} is a number past 2^53 that the client may have rounded.`;
  return new Problem('usage', cause, t`Pass the original digits as a string, in quotes.`);
}

function checkNesting(value: unknown, depth = 0): void {
  if (typeof value !== 'object' || value === null) return;
  if (depth >= MAX_NESTING) {
    throw new Problem('limit', t`The arguments are nested over ${MAX_NESTING} levels deep.`, t`Send flatter data.`);
  }
  for (const inner of Object.values(value)) checkNesting(inner, depth + 1);
}

/** Some clients send a nested object or a list as its JSON text. */
export function fromJsonText(value: unknown, path: string): unknown {
  if (typeof value !== 'string' || !/^\s*[[{]/.test(value)) return value;
  let parsed: unknown;
  try {
    parsed = parseExact(value);
  } catch {
    throw new Problem('usage', t`${path} is text that is not valid JSON.`, t`Pass it as a JSON value.`);
  }
  checkNesting(parsed);
  return parsed;
}

function tidyObject(schema: z.ZodObject, value: Record<string, unknown>, path: string): Record<string, unknown> {
  const shape: Record<string, z.ZodType> = schema.shape;
  const result: Record<string, unknown> = {};
  for (const [key, inner] of Object.entries(value)) {
    const here = path ? `${path}.${key}` : key;
    const field = Object.hasOwn(shape, key) ? shape[key] : undefined;
    if (!field) throw new Problem('usage', t`Unknown argument ${here}.`, suggest(key, Object.keys(shape)));
    if (inner !== '' && inner !== null) result[key] = tidy(field, inner, here);
  }
  return result;
}

/** Accepts what models commonly send in place of the exact type, wherever that has one meaning. */
function tidy(schema: z.core.$ZodType, value: unknown, path: string): unknown {
  if (schema instanceof z.ZodOptional) return tidy(schema.unwrap(), value, path);
  if (schema instanceof z.ZodObject) {
    const object = fromJsonText(value, path);
    return isRecord(object) ? tidyObject(schema, object, path) : object;
  }
  if (schema instanceof z.ZodArray && schema.element instanceof z.ZodString) {
    const items = fromJsonText(value, path);
    return Array.isArray(items) ? items.map((item, at) => tidy(schema.element, item, `${path}.${at}`)) : items;
  }
  if (schema instanceof z.ZodString) {
    if (looksRounded(value)) throw roundedNumber(path);
    return typeof value === 'string' ? value.trim() || undefined : (numberText(value) ?? value);
  }
  if (schema instanceof z.ZodNumber) {
    const digits = textOrDigits(value);
    return digits && /^-?\d+(\.\d+)?$/.test(digits) ? Number(digits) : value;
  }
  if (schema instanceof z.ZodBoolean && (value === 'true' || value === 'false')) return value === 'true';
  return value;
}

export function validate<Schema extends z.ZodObject>(schema: Schema, raw: unknown): z.output<Schema> {
  checkNesting(raw);
  const result = schema.safeParse(tidy(schema, raw ?? {}, ''), {
    error: (issue) => (issue.input === undefined ? t`it is required` : undefined),
  });
  if (result.success) return result.data;
  const faults = result.error.issues.map((issue) => `${issue.path.join('.') || 'arguments'}: ${issue.message}`);
  throw new Problem('usage', t`Wrong argument. ${faults.join('; ')}.`, t`Correct it and call again.`);
}
