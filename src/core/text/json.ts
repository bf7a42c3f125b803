// JSON whose numbers keep their digits. A number that a double would write differently, such as 1694000000000087810
// or 199.90, is held as JSON.rawJSON, which JSON.stringify writes back as it came.
import { orUndefined } from '../problem.ts';

export type Json = null | boolean | number | string | RawJSON | Json[] | { [key: string]: Json };

export function parseExact(text: string): unknown {
  return JSON.parse(text, (_key, value: unknown, { source }) =>
    typeof value === 'number' && source !== undefined && source !== String(value) ? JSON.rawJSON(source) : value,
  );
}

/** For text that a schema then checks, which refuses undefined. */
export const parseOrNothing = (text: string, parse: (text: string) => unknown = JSON.parse) =>
  orUndefined(() => parse(text));

/** The digits of a JSON number, or undefined for any other value. */
export function numberText(value: unknown): string | undefined {
  if (typeof value === 'number') return String(value);
  return JSON.isRawJSON(value) ? value.rawJSON : undefined;
}

/** For places that take a number bare or in quotes. */
export const textOrDigits = (value: unknown) => (typeof value === 'string' ? value : numberText(value));

/**
 * Whether a client has probably passed this number through a double already. Such a client writes 1694000000000087810
 * as 1694000000000087800, which is exactly how a double prints, so parseExact left it a plain number.
 */
export const looksRounded = (value: unknown) => typeof value === 'number' && Math.abs(value) > Number.MAX_SAFE_INTEGER;

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value) && !JSON.isRawJSON(value);
}

/** Plain assignment would take the key `__proto__` for the object's prototype. */
export function setOwn<T>(target: Record<string, T>, key: string, value: T): void {
  if (key !== '__proto__') target[key] = value;
  else Object.defineProperty(target, key, { value, enumerable: true, writable: true, configurable: true });
}
