// Arguments that are ready to edit: every one passes the checks of to-java.ts.
import type { Classes, Method } from './definition.ts';
import { scalarFor } from './scalars.ts';
import { isMap, isSequence, OBJECT, type JavaType } from './types.ts';

/** Classes that refer to one another can unfold without end. */
const MOST_VALUES = 300;

export function sampleArguments({ parameters }: Pick<Method, 'parameters'>, classes: Classes): unknown[] {
  let left = MOST_VALUES;

  /** Null stands for what has no sample: a class inside itself, a type variable, Object. */
  function sample(type: JavaType, inside: string[]): unknown {
    left--;
    const scalar = scalarFor(type);
    if (scalar) return scalar.sample;
    const [first = OBJECT, second = OBJECT] = type.args;
    if (isSequence(type)) return [sample(first, inside)].filter((item) => item !== null);
    if (isMap(type)) {
      const [key, value] = [sample(first, inside) ?? '', sample(second, inside)];
      if (value === null) return {};
      return typeof key === 'object' ? [{ key, value }] : { [`${key as string}` || 'key']: value };
    }
    const { fields, constants = [] } = classes.get(type.name) ?? {};
    if (constants.length > 0) return constants[0];
    if (!fields || inside.includes(type.name) || left < 0) return null;
    const names = [...fields.keys()].sort();
    return Object.fromEntries(names.map((name) => [name, sample(fields.get(name)!, [...inside, type.name])]));
  }
  return parameters.map((type) => sample(type, []));
}
