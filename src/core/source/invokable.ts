// The methods of a Java file that can be called through Dubbo.
import { simpleName } from '../dubbo/java/types.ts';
import { showKey, type ServiceKey } from '../dubbo/service-key.ts';
import { boundOf, erasedParameters } from './names.ts';
import type { JavaClass, JavaFile, Method, Position } from './outline.ts';
import type { Project } from './project.ts';
import { interfaceName, providedBy, usesOf } from './services.ts';

export interface Invokable {
  /** group/interface:version, or only the interface where the source does not settle the rest. */
  service: string;
  /** A signature. */
  method: string;
  at: Position;
}

/** A type has its package where the source tells it: a provider with no metadata needs that. */
function invokable(project: Project, owner: JavaClass, method: Method, key: ServiceKey): Invokable {
  const inFull = (written: string) => {
    const name = boundOf(owner, method, written);
    return /^(extends|super)$/.test(name) ? name : (project.fullName(owner, name) ?? simpleName(name));
  };
  const types = method.parameters.map((type) => type.replace(/[\p{L}\d_$.]+/gu, inFull));
  return { service: showKey(key), method: `${method.name}(${types.join(', ')})`, at: method.at };
}

/** Of an interface that only a library has, @Override is the one sign. */
function implementsIn(project: Project, service: string, owner: JavaClass, method: Method): boolean {
  const declared = project.classNamed(service) ?? owner.file.classes.find(({ name }) => name === service);
  const { members, isWhole } = declared ? project.family(declared) : { members: [], isWhole: false };
  const own = erasedParameters(owner, method);
  const isSame = (parent: JavaClass, other: Method) =>
    other.name === method.name &&
    other.parameters.length === own.length &&
    erasedParameters(parent, other).every(
      ({ type, dimensions, isVariable }, at) =>
        isVariable || (simpleName(type) === simpleName(own[at]!.type) && dimensions === own[at]!.dimensions),
    );
  if (members.some((parent) => parent.methods.some((other) => isSame(parent, other)))) return true;
  const isObjects = /^(toString|equals|hashCode)$/.test(method.name);
  return !isWhole && !isObjects && method.annotations.some(({ name }) => name === 'Override');
}

/** None if the workspace does not use the interface through Dubbo. */
async function usedKey(project: Project, service: string): Promise<ServiceKey | undefined> {
  const uses = await usesOf(project, service);
  return new Set(uses.map(showKey)).size > 1 ? { service } : uses[0];
}

/** Those of an interface that is known to be a Dubbo service, and of a class that is annotated as one. */
export async function serviceMethods(project: Project, file: JavaFile): Promise<Invokable[]> {
  const found: Invokable[] = [];
  for (const owner of file.classes) {
    const key = owner.isInterface ? await usedKey(project, owner.name) : providedBy(project, owner);
    for (const method of owner.methods) {
      if (!key || !method.isProxied) continue;
      if (owner.isInterface || implementsIn(project, key.service, owner, method)) {
        found.push(invokable(project, owner, method, key));
      }
    }
  }
  return found;
}

/** The user has asked for this one, so any interface will do. */
export async function methodAt(project: Project, file: JavaFile, line: number): Promise<Invokable | undefined> {
  const isThere = ({ firstLine, lastLine, isProxied }: Method) => isProxied && firstLine <= line && line <= lastLine;
  const owner = file.classes.findLast(({ methods }) => methods.some(isThere));
  if (!owner) return undefined;
  const method = owner.methods.find(isThere)!;
  const provided = providedBy(project, owner);
  if (provided && implementsIn(project, provided.service, owner, method)) {
    return invokable(project, owner, method, provided);
  }
  const service = owner.isInterface
    ? owner.name
    : owner.interfaces
        .map((written) => interfaceName(project, owner, written))
        // One that the workspace has is known to declare the method; a library's is only supposed to.
        .sort((a, b) => Number(!project.classNamed(a)) - Number(!project.classNamed(b)))
        .find((name) => implementsIn(project, name, owner, method));
  return service ? invokable(project, owner, method, (await usedKey(project, service)) ?? { service }) : undefined;
}
