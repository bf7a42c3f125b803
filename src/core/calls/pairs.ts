import { mask, type Masking } from '../pipeline/mask.ts';
import { isRecord } from '../text/json.ts';

type Choose = (real: unknown, masked: unknown) => unknown;

function zip(real: unknown, masked: unknown, choose: Choose): unknown {
  if (Array.isArray(real)) return real.map((item, at) => zip(item, (masked as unknown[])[at], choose));
  if (!isRecord(real)) return choose(real, masked);
  // Masking keeps the order of keys, though it may change them.
  const entries = Object.entries(masked as object);
  return Object.fromEntries(
    Object.entries(real).map(([key, inner], at) => [choose(key, entries[at]![0]), zip(inner, entries[at]![1], choose)]),
  );
}

/** Masks a user's data, and lets `choose` give each key and value from its real and its masked form. */
export const maskedBy = (value: unknown, masking: Masking, choose: Choose) =>
  zip(value, mask({ value }, masking).value, choose);
