import { t } from '@vscode/l10n';
import { Problem } from '../../problem.ts';
import { listed } from '../../text/suggest.ts';
import { methodName } from '../service-key.ts';
import type { Hessian } from '../hessian/values.ts';
import { noSuchMethod, showSignature, type Definition, type Method } from './definition.ts';
import { toJava } from './to-java.ts';
import { erased, isVariable, OBJECT, parseTypes, showType, type JavaType } from './types.ts';

export interface Bound {
  method: Method;
  values: Hessian[];
}

export interface Wanted {
  /** A name, or a signature such as find(long). */
  method: string;
  args: unknown[];
  zone: string | undefined;
}

function writtenTypes(written: string): JavaType[] | undefined {
  if (!written.includes('(')) return undefined;
  return parseTypes(written.slice(written.indexOf('(') + 1).replace(/\)$/, ''));
}

const bare = (type: JavaType) => showType(type).replace(/<.*>/, '');
const isSame = (written: JavaType, declared: JavaType) =>
  written.name.includes('.') ? erased(written) === erased(declared) : bare(written) === bare(declared);

/** With no metadata, the registry still has the methods' names, and the caller gives the types. */
function undescribed(name: string, types: JavaType[] | undefined, args: unknown[]): Method {
  if ((!types && args.length > 0) || types?.some(isVariable)) {
    const next = t`Give the types in full with the method, such as ${`${name}(long, com.example.Query)`}.`;
    throw new Problem('usage', t`The provider publishes no metadata, so the types of ${name} are unknown.`, next);
  }
  return { name, parameters: types ?? [], returns: OBJECT };
}

/** Finds the one method that the call means, and converts the arguments for it. */
export function bind(definition: Definition | undefined, names: string[], { method, args, zone }: Wanted): Bound {
  const name = methodName(method);
  const known = definition ? [...new Set(definition.methods.map((declared) => declared.name))] : names;
  if (known.length > 0 && !known.includes(name)) throw noSuchMethod(name, known);
  const types = writtenTypes(method);
  const named = definition?.methods.filter((declared) => declared.name === name) ?? [undescribed(name, types, args)];
  const candidates = named.filter(
    ({ parameters }) =>
      parameters.length === args.length &&
      (!types || (types.length === args.length && types.every((type, index) => isSame(type, parameters[index]!)))),
  );

  const rules = { classes: definition?.classes ?? new Map(), zone, numberAsText: candidates.length === 1 };
  const convert = (candidate: Method): Bound => ({
    method: candidate,
    values: candidate.parameters.map((type, index) => toJava(args[index], type, `args[${index}]`, rules)),
  });
  if (candidates.length === 1) return convert(candidates[0]!);

  const faults: string[] = [];
  const fitting = candidates.flatMap((candidate) => {
    try {
      return convert(candidate);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      faults.push(` ${error.message}`);
      return [];
    }
  });
  if (fitting.length === 1) return fitting[0]!;
  if (fitting.length > 1) {
    const next = t`Pass one of these as the method: ${listed(fitting.map((fit) => showSignature(fit.method)).sort())}.`;
    throw new Problem('usage', t`The arguments fit more than one ${name}.`, next);
  }
  const next = t`Pass args as a JSON array that fits: ${listed(named.map(showSignature).sort())}.`;
  throw new Problem('usage', t`No ${method} takes these ${args.length} arguments.` + faults.join(''), next);
}
