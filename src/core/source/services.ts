// Which interfaces a workspace provides or consumes through Dubbo.
import { binaryName, simpleName } from '../dubbo/java/types.ts';
import type { ServiceKey } from '../dubbo/service-key.ts';
import { meanings, withoutGenerics } from './names.ts';
import type { Annotation, JavaClass } from './outline.ts';
import type { Project } from './project.ts';

/** Spring has a Service too, so it is the import that tells. */
function dubboMark(owner: JavaClass, annotations: Annotation[], role: 'Service' | 'Reference') {
  const names = ['org.apache', 'com.alibaba'].map((maker) => `${maker}.dubbo.config.annotation.${role}`);
  return annotations.find(
    ({ name }) => simpleName(name) === `Dubbo${role}` || meanings(owner, name).some((one) => names.includes(one)),
  );
}

/** A placeholder is filled in at run time, and a consumer may accept several. */
const fixed = (written: string | undefined) => (written && !/[$#]\{|[*,]/.test(written) ? written : undefined);

/** The short name is all there is where the interface comes from a library through one of several `*` imports. */
export function interfaceName(project: Project, owner: JavaClass, written: string): string {
  const [samePackage, ...others] = meanings(owner, written);
  return project.fullName(owner, written) ?? (others.length === 1 ? samePackage! : withoutGenerics(written));
}

function keyOf(project: Project, owner: JavaClass, { values }: Annotation, implied: () => string | undefined) {
  const text = (key: string) => fixed(project.evaluate(owner, values.get(key)));
  const stated = values.get('interfaceClass')?.[0]?.type;
  const service = text('interfaceName') ?? (stated ? interfaceName(project, owner, stated) : implied());
  return service ? { service, version: text('version'), group: text('group') } : undefined;
}

/** Dubbo takes the class's first interface, and with none, that of a superclass. */
function firstInterface(project: Project, start: JavaClass): string | undefined {
  const owner = project.family(start).members.find(({ interfaces }) => interfaces.length > 0);
  return owner && interfaceName(project, owner, owner.interfaces[0]!);
}

export function providedBy(project: Project, owner: JavaClass): ServiceKey | undefined {
  const mark = dubboMark(owner, owner.annotations, 'Service');
  return mark && keyOf(project, owner, mark, () => firstInterface(project, owner));
}

/** On a @Bean method, a field or a setter. */
function keysOfMembers(project: Project, owner: JavaClass): ServiceKey[] {
  const setters = owner.methods.map((method) => ({ ...method, type: method.parameters[0] ?? method.type }));
  const uses = [
    ...owner.methods.map(({ type, annotations }) => ({ type, mark: dubboMark(owner, annotations, 'Service') })),
    ...[...owner.fields, ...setters].map(({ type, annotations }) => ({
      type: type.replace(/^ReferenceBean<(.*)>$/, '$1'),
      mark: dubboMark(owner, annotations, 'Reference'),
    })),
  ];
  return uses.flatMap(
    ({ type, mark }) => (mark && keyOf(project, owner, mark, () => interfaceName(project, owner, type))) ?? [],
  );
}

function keysInXml(xml: string): ServiceKey[] {
  // A comment is matched as well, so that nothing inside it is.
  const tags = xml.match(/<!--.*?(?:-->|$)|<dubbo:(?:service|reference)\s[^<>]*/gs) ?? [];
  return tags.flatMap((tag) => {
    const attribute = (name: string) => fixed(new RegExp(`\\s${name}\\s*=\\s*(["'])(.*?)\\1`).exec(tag)?.[2]);
    const service = tag.startsWith('<!--') ? undefined : attribute('interface');
    return service ? [{ service: binaryName(service), version: attribute('version'), group: attribute('group') }] : [];
  });
}

/** Every way in which the workspace provides or consumes an interface. */
export async function usesOf(project: Project, service: string): Promise<ServiceKey[]> {
  const word = simpleName(service);
  const inJava = (await project.classesWith(word)).flatMap(({ found }) => [
    providedBy(project, found) ?? [],
    keysOfMembers(project, found),
  ]);
  return [...inJava, ...project.xmlWith(word).map(keysInXml)].flat().filter((key) => key.service === service);
}
