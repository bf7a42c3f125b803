import { t } from '@vscode/l10n';
import { Problem } from '../../problem.ts';
import { sentences } from '../../text/sentences.ts';
import { listed } from '../../text/suggest.ts';
import type { Hessian } from '../hessian/values.ts';
import type { Provider } from '../registry/provider.ts';
import { methodName } from '../service-key.ts';
import {
  noSuchMethod,
  showSignature,
  whyNotCallable,
  type Classes,
  type Definition,
  type Method,
} from './definition.ts';
import { ARGS, inside, type Inspector } from './inspection.ts';
import { keepsItsClass } from './scalars.ts';
import { toJava } from './to-java.ts';
import { ARRAY, bare, erased, isOpen, isVariable, OBJECT, simpleName, writtenTypes, type JavaType } from './types.ts';

export interface Bound {
  method: Method;
  values: Hessian[];
}

export interface Wanted {
  /** A name, or a signature such as find(long). */
  method: string;
  args: unknown[];
  zone: string | undefined;
  inspector?: Inspector | undefined;
}

/** One way to read the call. */
interface Candidate {
  method: Method;
  /** What the arguments are converted to. It can be narrower than what the method declares. */
  types: JavaType[];
  args: unknown[];
}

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

/** A method that is inherited from Crud<Order, Long> is reported as taking Object. The caller can say what it takes. */
function narrowed(written: JavaType, declared: JavaType, classes: Classes): JavaType | undefined {
  if (isSame(written, declared)) return declared;
  if (!isOpen(declared)) return undefined;
  if (keepsItsClass(written.name)) return written;
  const [name, other] = classes.keys().filter((known) => [known, simpleName(known)].includes(written.name));
  return name && !other ? { name, args: [] } : undefined;
}

/** Metadata shows String... as String[], so any last array may be written out. */
function gathered({ parameters }: Method, args: unknown[]): unknown[] | undefined {
  const last = parameters.at(-1);
  if (last?.name !== ARRAY || last.args[0]!.name === 'byte' || args.length < parameters.length) return undefined;
  const rest = args.slice(parameters.length - 1);
  if (rest.length === 1 && (rest[0] === null || Array.isArray(rest[0]))) return undefined;
  return [...args.slice(0, parameters.length - 1), rest];
}

/** In Java's order: a later group counts only if nothing in an earlier one fits. */
function candidatesFor(
  named: Method[],
  written: JavaType[] | undefined,
  given: unknown[],
  classes: Classes,
): Candidate[][] {
  const { exact, narrower } = Object.groupBy(
    named.flatMap((method) => {
      const types = method.parameters.map((type, at) =>
        written ? written[at] && narrowed(written[at], type, classes) : type,
      );
      const isAlike = types.every((type) => type !== undefined) && types.length === (written ?? types).length;
      return isAlike ? [{ method, types }] : [];
    }),
    ({ method, types }) => (types.every((type, at) => type === method.parameters[at]) ? 'exact' : 'narrower'),
  );
  const { fixed = [], variable = [] } = Object.groupBy(
    (exact ?? narrower ?? []).map((one) => ({ ...one, args: gathered(one.method, given) ?? given })),
    ({ args }) => (args === given ? 'fixed' : 'variable'),
  );
  return [fixed.filter(({ types }) => types.length === given.length), variable];
}

/** Finds the one method that the call means, and converts the arguments for it. */
export function bind(
  definition: Definition | undefined,
  { methods: names, release }: Pick<Provider, 'methods' | 'release'>,
  { method, args, zone, inspector }: Wanted,
): Bound {
  inspector?.onDefinition(definition);
  const name = methodName(method);
  const written = writtenTypes(method);
  const named = definition?.methods.filter((declared) => declared.name === name);
  if (named ? named.length === 0 : names.length > 0 && !names.includes(name)) {
    throw noSuchMethod(name, [...new Set(definition?.methods.map((declared) => declared.name) ?? names)]);
  }
  const classes: Classes = definition?.classes ?? new Map();
  const all = named ?? [undescribed(name, written, args)];
  const usable = all.filter((declared) => !whyNotCallable(declared, classes));
  if (usable.length === 0) {
    const cause = t`TxLens cannot call ${showSignature(all[0]!)}: ${whyNotCallable(all[0]!, classes)!}.`;
    throw new Problem('unsupported', cause, t`Use a method that takes Java values and gives one reply.`);
  }

  const groups = candidatesFor(usable, written, args, classes);
  const isSole = groups.flat().length === 1;
  const rules = { classes, zone, release, numberAsText: isSole };
  const faults: string[] = [];
  function convert(candidate: Candidate, watching?: Inspector): Bound {
    const { parameters } = candidate.method;
    const values = candidate.types.map((type, at) => {
      const place = { ...inside(ARGS, at), isGathered: candidate.args[at] !== args[at] };
      return toJava(candidate.args[at], type, place, {
        ...rules,
        inspector: watching,
        isOpen: type !== parameters[at],
      });
    });
    return { method: candidate.method, values };
  }
  function fits(candidate: Candidate): boolean {
    try {
      return Boolean(convert(candidate));
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      faults.push(error.message);
      return false;
    }
  }
  for (const group of groups) {
    const fitting = isSole ? group : group.filter(fits);
    if (fitting.length === 1) return convert(fitting[0]!, inspector);
    if (fitting.length === 0) continue;
    const next = t`Pass one of these as the method: ${listed(fitting.map((fit) => showSignature(fit.method)).sort())}.`;
    throw new Problem('usage', t`The arguments fit more than one ${name}.`, next);
  }
  const next = t`Pass args as a JSON array that fits: ${listed(usable.map(showSignature).sort())}.`;
  throw new Problem('usage', sentences(t`No ${method} takes these ${args.length} arguments.`, ...faults), next);
}
