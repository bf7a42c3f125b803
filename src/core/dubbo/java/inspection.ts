// How the editor follows the checks of a call: it learns the type of each value, and every fault instead of the first.
import { Problem } from '../../problem.ts';
import type { Definition } from './definition.ts';
import type { JavaType } from './types.ts';

/** Where a value stands in a call. */
export interface Place {
  /** For a message, such as args[0].items[1].sku. */
  path: string;
  /** The keys and indexes that lead to it in the JSON. */
  steps: (string | number)[];
  /** It is the key at these steps, and not its value. */
  isKey?: boolean;
  /** It is a last array whose items were written out, as arguments of their own. */
  isGathered?: boolean;
}

export interface Inspector {
  /** A provider has been chosen. The definition is undefined where it publishes none. */
  onDefinition(definition: Definition | undefined): void;
  onValue(place: Place, type: JavaType): void;
  /** The checks go on without the value, so a call that was inspected must never be sent. */
  onFault(place: Place, problem: Problem): void;
}

export const ARGS: Place = { path: 'args', steps: ['args'] };

export function inside({ path, steps, isGathered }: Place, step: string | number): Place {
  if (typeof step === 'string') return { path: `${path}.${step}`, steps: [...steps, step] };
  return { path: `${path}[${step}]`, steps: isGathered ? ['args', Number(steps[1]) + step] : [...steps, step] };
}

export function inspected<T>(place: Place, inspector: Inspector | undefined, check: () => T): T | null {
  try {
    return check();
  } catch (error) {
    if (!inspector || !(error instanceof Problem)) throw error;
    inspector.onFault(place, error);
    return null;
  }
}
