// jsonc-parser's own modify() drops the comments beside a property that it removes, and reformats its neighbours.
import { applyEdits, createScanner, findNodeAtLocation, type Edit, type Node } from 'jsonc-parser';
import { lineEndOf } from './format.ts';
import { outline } from './json-outline.ts';

const endOf = ({ offset, length }: Node) => offset + length;
const rootFor = (text: string, path: string[]) => outline(text, path[0]!).root!;
const spaceBefore = (text: string, offset: number) => text.slice(text.slice(0, offset).trimEnd().length, offset);
const breaksLine = (text: string) => /[\r\n]/.test(text);
const indentStep = (text: string) => /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';

function indentAt(text: string, offset: number): string {
  const lineStart = Math.max(text.lastIndexOf('\n', offset), text.lastIndexOf('\r', offset)) + 1;
  return /^[ \t]*/.exec(text.slice(lineStart, offset))![0];
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(endOf(node));
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

/** A value as it is written in this file, on a line with this indentation. */
const written = (value: unknown, text: string, indent: string) =>
  JSON.stringify(value, undefined, indentStep(text)).replaceAll('\n', lineEndOf(text) + indent);

function append(text: string, object: Node, name: string, value: unknown): Edit[] {
  const last = object.children!.at(-1);
  const close = endOf(object) - 1;
  const gap = spaceBefore(text, close);
  const outer = indentAt(text, object.offset);
  const startsLine = last && breaksLine(spaceBefore(text, last.offset));
  const indent = startsLine ? indentAt(text, last.offset) : outer + indentStep(text);
  const isOneLine = last && !breaksLine(text.slice(object.offset, close));
  const key = JSON.stringify(name);
  const property = isOneLine
    ? ` ${key}: ${JSON.stringify(value)}`
    : `${lineEndOf(text)}${indent}${key}: ${written(value, text, indent)}`;
  const hasTrailingComma = last && commaAfter(text, last) !== undefined;
  const closing = isOneLine || breaksLine(gap) ? '' : lineEndOf(text) + outer;
  // After any comment that follows the last property, which stays with it.
  const offset = close - gap.length;
  const content = property + (hasTrailingComma ? ',' : '') + closing;
  const comma = last && !hasTrailingComma ? [{ offset: endOf(last), length: 0, content: ',' }] : [];
  return [...comma, { offset, length: 0, content }];
}

/** Makes the object that holds it, if that alone is missing. */
export function setProperty(text: string, path: string[], value: unknown): string {
  const root = rootFor(text, path);
  const present = findNodeAtLocation(root, path);
  if (present) {
    const { offset, length } = present;
    const isOneLine = !breaksLine(text.slice(offset, offset + length));
    const content = isOneLine ? JSON.stringify(value) : written(value, text, indentAt(text, offset));
    return applyEdits(text, [{ offset, length, content }]);
  }
  const [outer, name] = [path.slice(0, -1), path.at(-1)!];
  const object = findNodeAtLocation(root, outer);
  if (object) return applyEdits(text, append(text, object, name, value));
  const grandparent = findNodeAtLocation(root, outer.slice(0, -1))!;
  return applyEdits(text, append(text, grandparent, outer.at(-1)!, { [name]: value }));
}

export function removeProperty(text: string, path: string[]): string {
  const property = findNodeAtLocation(rootFor(text, path), path)!.parent!;
  const object = property.parent!;
  const previous = object.children![object.children!.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  const comma = ownComma ?? (previous && commaAfter(text, previous));
  const inside = text.slice(object.offset + 1, property.offset) + text.slice(endOf(property), endOf(object) - 1);
  if (/^[\s,]*$/.test(inside))
    return applyEdits(text, [{ offset: object.offset, length: object.length, content: '{}' }]);

  // The line break before it may end a comment, so it goes only if another follows.
  const space = spaceBefore(text, property.offset);
  const endsLine = /^[ \t]*,?[ \t]*[\r\n]/.test(text.slice(endOf(property)));
  const offset = property.offset - (endsLine || !breaksLine(space) ? space.length : 0);
  const cuts = [{ offset, length: endOf(property) - offset, content: '' }];
  return applyEdits(text, comma === undefined ? cuts : [...cuts, { offset: comma, length: 1, content: '' }]);
}
