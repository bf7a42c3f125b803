import type { Node, Parser } from '@vscode/tree-sitter-wasm';
import type { Annotation, Field, JavaClass, JavaFile, Method, Value } from './outline.ts';

type Maybe = Node | null | undefined;

const isComment = (node: Node) => node.type.endsWith('_comment');
const isAnnotation = (node: Node) => node.type === 'annotation' || node.type === 'marker_annotation';
const childrenOf = (node: Maybe) => (node?.children ?? []).filter((child): child is Node => !isComment(child!));
const partsOf = (node: Maybe) => childrenOf(node).filter((child) => child.isNamed);
const partOf = (node: Maybe, type: string) => partsOf(node).find((child) => child.type === type);

/** A name or a type, spelled the same however it was laid out. */
function spelling(node: Maybe): string {
  if (!node || isAnnotation(node)) return '';
  if (node.childCount > 0) return childrenOf(node).map(spelling).join('');
  return node.type === ',' ? ', ' : /^(extends|super)$/.test(node.type) ? ` ${node.type} ` : node.text;
}

const fieldOf = (node: Maybe, name: string) => spelling(node?.childForFieldName(name));

const escapes: Record<string, string> = { b: '\b', t: '\t', n: '\n', f: '\f', r: '\r', s: ' ', '\n': '' };

function stringOf(literal: string): string {
  let body = literal.slice(1, -1);
  if (literal.startsWith('"""')) {
    const lines = literal.slice(3, -3).split('\n').slice(1);
    const margins = lines.filter((line, at) => line.trim() || at === lines.length - 1);
    const margin = margins.reduce((least, line) => Math.min(least, line.search(/\S|$/)), Infinity);
    body = lines.map((line) => line.slice(margin).trimEnd()).join('\n');
  }
  return body.replace(/\\(?:u+([\da-fA-F]{4})|([0-3]?[0-7]{1,2})|(.))/gs, (_, hex, octal, sign: string) =>
    sign ? (escapes[sign] ?? sign) : String.fromCharCode(hex ? parseInt(hex, 16) : parseInt(octal, 8)),
  );
}

function valueOf(expression: Maybe): Value {
  const terms: Value = [];
  const pending = [expression];
  while (pending.length > 0) {
    const node = pending.pop();
    const isSum = node?.type === 'binary_expression' && fieldOf(node, 'operator') === '+';
    if (isSum || node?.type === 'parenthesized_expression') pending.push(...partsOf(node).reverse());
    else if (node?.type === 'string_literal') terms.push({ text: stringOf(node.text) });
    else if (node?.type === 'class_literal') terms.push({ type: spelling(partsOf(node)[0]) });
    else if (node?.type === 'identifier' || node?.type === 'field_access') terms.push({ constant: spelling(node) });
    else terms.push({});
  }
  return terms;
}

function annotationsOf(declaration: Node): Annotation[] {
  const written = partsOf(partOf(declaration, 'modifiers')).filter(isAnnotation);
  return written.map((node) => {
    const pairs = partsOf(node.childForFieldName('arguments')).filter(({ type }) => type === 'element_value_pair');
    const values = new Map(pairs.map((pair) => [fieldOf(pair, 'key'), valueOf(pair.childForFieldName('value'))]));
    return { name: fieldOf(node, 'name'), values };
  });
}

function variablesOf(declaration: Node): Map<string, string> {
  const declared = partsOf(declaration.childForFieldName('type_parameters')).map((variable) => {
    const bound = spelling(partsOf(partOf(variable, 'type_bound'))[0]);
    return [spelling(partOf(variable, 'type_identifier')), bound || 'Object'] as const;
  });
  return new Map(declared);
}

function parametersOf(method: Node): string[] {
  return partsOf(method.childForFieldName('parameters')).flatMap((node) => {
    if (node.type === 'formal_parameter') return fieldOf(node, 'type') + fieldOf(node, 'dimensions');
    if (node.type !== 'spread_parameter') return [];
    return `${spelling(partsOf(node).find(({ type }) => type !== 'modifiers'))}[]`;
  });
}

function methodOf(node: Node): Method {
  const name = node.childForFieldName('name')!;
  return {
    name: name.text,
    type: fieldOf(node, 'type'),
    annotations: annotationsOf(node),
    parameters: parametersOf(node),
    variables: variablesOf(node),
    isProxied: !childrenOf(partOf(node, 'modifiers')).some(({ type }) => type === 'static' || type === 'private'),
    at: { line: name.startPosition.row, character: name.startPosition.column },
    firstLine: node.startPosition.row,
    lastLine: node.endPosition.row,
  };
}

function fieldsOf(node: Node): Field[] {
  const shared = { type: fieldOf(node, 'type'), annotations: annotationsOf(node) };
  return node
    .childrenForFieldName('declarator')
    .map((one) => ({ ...shared, name: fieldOf(one, 'name'), value: valueOf(one?.childForFieldName('value')) }));
}

function addClass(node: Node, file: JavaFile, outer: JavaClass | undefined): void {
  const interfaces = partOf(node, 'super_interfaces') ?? partOf(node, 'extends_interfaces');
  const added: JavaClass = {
    name: (outer ? `${outer.name}$` : file.prefix) + fieldOf(node, 'name'),
    isInterface: node.type === 'interface_declaration',
    annotations: annotationsOf(node),
    variables: variablesOf(node),
    superclass: spelling(partsOf(partOf(node, 'superclass'))[0]) || undefined,
    interfaces: partsOf(partOf(interfaces, 'type_list')).map(spelling),
    fields: [],
    methods: [],
    outer,
    file,
  };
  file.classes.push(added);
  addDeclarations(node.childForFieldName('body'), file, added);
}

function addDeclarations(body: Maybe, file: JavaFile, owner?: JavaClass): void {
  for (const node of partsOf(body)) {
    const { type } = node;
    const path = () => partsOf(node).map(spelling).filter(Boolean).join('.');
    if (type === 'package_declaration') file.prefix = `${path()}.`;
    else if (type === 'import_declaration') file.imports.push(path());
    else if (/^(class|interface|enum|record|annotation_type)_declaration$/.test(type)) addClass(node, file, owner);
    else if (type === 'method_declaration') owner?.methods.push(methodOf(node));
    else if (type === 'field_declaration' || type === 'constant_declaration') owner?.fields.push(...fieldsOf(node));
    // Half-typed code leaves whole declarations inside an error.
    else if (type === 'enum_body_declarations' || type === 'ERROR') addDeclarations(node, file, owner);
  }
}

function read(parser: Parser, text: string): JavaFile {
  const tree = parser.parse(text.replace(/\r\n?/g, '\n'))!;
  try {
    const file: JavaFile = { prefix: '', imports: [], classes: [], hasSyntaxError: tree.rootNode.hasError };
    addDeclarations(tree.rootNode, file);
    return file;
  } finally {
    tree.delete();
  }
}

export type ReadJava = (text: string) => JavaFile;

async function load(): Promise<ReadJava> {
  const { default: treeSitter } = await import('@vscode/tree-sitter-wasm');
  // The grammar is beside the library, both in its package and in our build.
  let folder = '';
  await treeSitter.Parser.init({ locateFile: (name: string, own: string) => (folder = own) + name });
  const parser = new treeSitter.Parser().setLanguage(await treeSitter.Language.load(`${folder}tree-sitter-java.wasm`));
  return (text) => read(parser, text);
}

let loading: Promise<ReadJava> | undefined;

export const loadJavaReader = () => (loading ??= load());
