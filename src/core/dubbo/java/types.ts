import { t } from '@vscode/l10n';
import { orUndefined, Problem } from '../../problem.ts';

export interface JavaType {
  /** The name that Class.forName takes, or ARRAY with the element as the one argument. */
  name: string;
  args: JavaType[];
}

export const ARRAY = '[]';
export const OBJECT: JavaType = { name: 'java.lang.Object', args: [] };

const primitives = new Set(['boolean', 'byte', 'short', 'int', 'long', 'float', 'double', 'char', 'void']);
export const isPrimitive = ({ name }: JavaType) => primitives.has(name);
/** Such as the T of List<T>. Metadata does not say what a class's own variable stands for. */
export const isVariable = (type: JavaType) => type.name !== ARRAY && !type.name.includes('.') && !isPrimitive(type);

/** A place that takes values of many classes, so that the value must say which it is. */
export const isOpen = (type: JavaType) =>
  isVariable(type) || /^java\.\w+\.(Object|Serializable|Number|Comparable|CharSequence)$/.test(type.name);

/** So that a person can write String for java.lang.String. */
const packages = {
  'java.lang': 'Object String Boolean Byte Short Integer Long Float Double Character',
  'java.util': 'List Set Map Collection Date UUID',
  'java.math': 'BigDecimal BigInteger',
  'java.time': 'LocalDate LocalTime LocalDateTime Instant Duration OffsetDateTime ZonedDateTime YearMonth',
};
const wellKnown = new Map(
  Object.entries(packages).flatMap(([prefix, names]) => names.split(' ').map((name) => [name, `${prefix}.${name}`])),
);

/** Metadata spells a nested class lab.Model.Order, but the provider loads only lab.Model$Order. */
export function binaryName(name: string): string {
  const outer = name.search(/\.\p{Lu}/u);
  if (outer < 0) return wellKnown.get(name) ?? name;
  // A lower-case part after it shows that the capital was a package's.
  const rest = name.slice(outer + 1);
  return /\.\p{Ll}/u.test(rest) ? name : name.slice(0, outer + 1) + rest.replaceAll('.', '$');
}

const MAX_TOKENS = 500;

/** Reads types with commas between them, as in a parameter list. */
export function parseTypes(text: string): JavaType[] {
  const tokens = text.match(/\.\.\.|\[\s*\]|[\p{L}\d_$]+(?:\.[\p{L}\d_$]+)*|\S/gu) ?? [];
  let at = 0;
  const take = (token: string) => tokens[at] === token && Boolean(++at);
  const wrong = () =>
    new Problem('usage', t`Cannot read the Java type ${text}.`, t`Write it as in Java, such as java.util.List<Long>.`);

  function one(): JavaType {
    if (take('?')) return take('extends') || take('super') ? one() : OBJECT;
    const name = tokens[at++];
    if (!name || !/^[\p{L}_$]/u.test(name)) throw wrong();
    let type: JavaType = { name: binaryName(name), args: [] };
    if (take('<')) {
      type.args = several();
      if (!take('>')) throw wrong();
    }
    for (; /^(\[\s*\]|\.\.\.)$/.test(tokens[at] ?? ''); at++) type = { name: ARRAY, args: [type] };
    return type;
  }
  function several(): JavaType[] {
    const types = [one()];
    while (take(',')) types.push(one());
    return types;
  }

  if (tokens.length > MAX_TOKENS) throw wrong();
  const types = tokens.length > 0 ? several() : [];
  if (at < tokens.length) throw wrong();
  return types;
}

/** The name by which the provider finds the method: no generics. */
export function erased(type: JavaType): string {
  if (type.name === ARRAY) return erased(type.args[0]!) + ARRAY;
  return isVariable(type) ? OBJECT.name : type.name;
}

export const simpleName = (name: string) => name.replace(/^.*[.$](?=.)/, '');

/** As in Java source, without packages. */
export function showType({ name, args }: JavaType): string {
  if (name === ARRAY) return showType(args[0]!) + ARRAY;
  return simpleName(name) + (args.length > 0 ? `<${args.map(showType).join(', ')}>` : '');
}

export const bare = (type: JavaType) => showType(type).replace(/<.*>/, '');

/** The parameters of a method that is written like find(long). A name alone does not tell them. */
export function writtenTypes(method: string): JavaType[] | undefined {
  if (!method.includes('(')) return undefined;
  return parseTypes(method.slice(method.indexOf('(') + 1).replace(/\)$/, ''));
}

/** The overloads that a signature from Java source can mean. Where it fits none, as one with a type variable, all. */
export function overloadsLike<Method extends { signature: string }>(written: string, overloads: Method[]): Method[] {
  const parameters = (signature: string) => writtenTypes(signature)?.map(bare).join();
  const wanted = orUndefined(() => parameters(written));
  const alike = overloads.filter(({ signature }) => parameters(signature) === wanted);
  return alike.length > 0 ? alike : overloads;
}

export const isSet = ({ name }: JavaType) => /^java\.util\.\w*Set$/.test(name);
export const isMap = ({ name }: JavaType) => /^java\.util\.[\w.]*Map$|^java\.util\.(Hashtable|Properties)$/.test(name);
export const isSequence = (type: JavaType) =>
  type.name === ARRAY || isSet(type) || /^java\.util\.(\w*List|Collection|\w*Queue|\w*Deque|Vector)$/.test(type.name);
