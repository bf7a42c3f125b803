// From a transaction's name to the method that began it. Seata takes the annotation's name, and else the method's
// name with Class.getName() of each parameter.
import { simpleName } from '../dubbo/java/types.ts';
import { methodName } from '../dubbo/service-key.ts';
import { erasedParameters, meanings } from './names.ts';
import type { Annotation, JavaClass, Method, Position } from './outline.ts';
import type { Project } from './project.ts';

const ANNOTATION = 'GlobalTransactional';
/** The db store cuts a name to the size of its column, which is this unless it was widened. */
const COLUMN_SIZE = 128;

export interface Origin {
  path: string;
  at: Position;
  className: string;
  method: string;
  parameters: string[];
  /** Any but `exact` is a guess: only the method's name is the same, or the annotation's name could not be read. */
  fit: 'exact' | 'method' | 'unknown';
}

const letters: Record<string, string> = {
  boolean: 'Z',
  byte: 'B',
  char: 'C',
  short: 'S',
  int: 'I',
  long: 'J',
  float: 'F',
  double: 'D',
};

const runtimeName = (name: string, dimensions: number) =>
  dimensions === 0 ? name : '['.repeat(dimensions) + (letters[name] ?? `L${name};`);

function hasSignature(project: Project, owner: JavaClass, method: Method, name: string): boolean {
  const [, list, end] = /^[^(]*\(([^)]*)(\)?)$/.exec(name) ?? [];
  if (list === undefined) return false;
  const given = list === '' && end ? [] : list.split(',').map((type) => type.trim());
  const declared = erasedParameters(owner, method);
  if (end && given.length !== declared.length) return false;
  return given.every((type, at) => {
    const parameter = declared[at];
    if (!parameter) return list === '';
    const certain = project.fullName(owner, parameter.type);
    const isCut = !end && at === given.length - 1;
    return (certain ? [certain] : meanings(owner, parameter.type))
      .map((meant) => runtimeName(meant, parameter.dimensions))
      .some((meant) => (isCut ? meant.startsWith(type) : meant === type));
  });
}

const markOf = (annotations: Annotation[]) => annotations.find(({ name }) => simpleName(name) === ANNOTATION);

function fitOf(project: Project, owner: JavaClass, method: Method, name: string): Origin['fit'] | undefined {
  const mark = markOf(method.annotations) ?? (method.isProxied ? markOf(owner.annotations) : undefined);
  if (!mark) return undefined;
  const given = project.evaluate(owner, mark.values.get('name'));
  const isNamesake = methodName(name) === method.name;
  const isExact = given
    ? given === name || (name.length >= COLUMN_SIZE && given.startsWith(name))
    : given === '' && isNamesake && hasSignature(project, owner, method, name);
  return isExact ? 'exact' : isNamesake ? 'method' : given === undefined ? 'unknown' : undefined;
}

/** The exact matches, or where there are none, the guesses. */
export async function findOrigins(project: Project, name: string) {
  const fitting = (await project.classesWith(ANNOTATION)).flatMap(({ path, found: owner }) =>
    owner.methods.flatMap((method) => {
      const fit = fitOf(project, owner, method, name);
      const { at, parameters } = method;
      return fit ? [{ path, at, className: owner.name, method: method.name, parameters, fit }] : [];
    }),
  );
  const { exact, method = [], unknown = [] } = Object.groupBy(fitting, ({ fit }) => fit);
  const origins: Origin[] = exact ?? [...method, ...unknown];
  return { origins, searched: project.javaFileCount, unread: project.gapsFor(ANNOTATION) };
}
