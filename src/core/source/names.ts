// What a name in Java source stands for, as far as its own file can tell.
import { binaryName, isPrimitive } from '../dubbo/java/types.ts';
import type { JavaClass, Method } from './outline.ts';

export const withoutGenerics = (type: string) => type.replace(/<.*>/s, '');

/** The classes that a name may mean, in the order that Java tries them. One alone is certain. */
export function meanings(scope: JavaClass, written: string): string[] {
  const name = withoutGenerics(written);
  if (isPrimitive({ name, args: [] })) return [name];
  const [head = '', ...nested] = name.split('.');
  const { prefix, imports, classes } = scope.file;
  const whole = (outermost: string) => [outermost, ...nested].join('$');

  const near: string[] = [];
  for (let around: JavaClass | undefined = scope; around; around = around.outer) near.push(`${around.name}$${head}`);
  const declared = [...near, prefix + head].find((one) => classes.some((known) => known.name === one));
  if (declared) return [whole(declared)];
  const imported = imports.find((one) => one.endsWith(`.${head}`));
  if (imported) return [whole(binaryName(imported))];
  if (nested.length > 0 && /^\p{Ll}/u.test(head)) return [binaryName(name)];
  const onDemand = [...imports, 'java.lang.*'].filter((one) => one.endsWith('.*'));
  return [prefix + head, ...onDemand.map((one) => binaryName(one.slice(0, -1) + head))].map(whole);
}

/** What the compiler puts in a type variable's place. Any other name stays. */
export function boundOf(scope: JavaClass, method: Method, name: string): string {
  const variables = new Map(method.variables);
  for (let around: JavaClass | undefined = scope; around; around = around.outer) {
    for (const [variable, bound] of around.variables) if (!variables.has(variable)) variables.set(variable, bound);
  }
  let found = name;
  // Each is used once, as half-typed bounds can go round in a circle.
  for (let bound; (bound = variables.get(found)); found = withoutGenerics(bound)) variables.delete(found);
  return found;
}

/** Each parameter without its generics, and with its array brackets counted. */
export const erasedParameters = (scope: JavaClass, method: Method) =>
  method.parameters.map((written) => {
    const [element = '', ...brackets] = withoutGenerics(written).split('[]');
    const type = boundOf(scope, method, element);
    return { type, dimensions: brackets.length, isVariable: type !== element };
  });
