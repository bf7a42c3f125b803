import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import { getNodeValue, printParseErrorCode, type Node } from 'jsonc-parser';
import { propertiesOf } from '../../core/calls/syntax.ts';
import { orUndefined } from '../../core/problem.ts';
import { isRecord } from '../../core/text/json.ts';
import { broken, ENTRY_NAME, lineEndOf, notATable, placeOf, type Format } from './format.ts';
import { removeProperty, setProperty } from './json-edits.ts';
import { outline } from './json-outline.ts';

function parse(text: string, file: string, key: string, takesComments: boolean): Node | undefined {
  const firstError = (isLenient: boolean) => {
    // It reports every fault but one: running out of stack.
    const read = orUndefined(() => outline(text, key, isLenient));
    if (!read) throw broken(t`${file} is nested too deeply.`);
    return read;
  };
  const { root, error } = firstError(takesComments);
  if (!error) return root;
  const damage = firstError(true).error;
  const place = placeOf(file, text, (damage ?? error).offset);
  throw broken(
    damage
      ? t`${place} is not valid JSON (${printParseErrorCode(damage.error)}).`
      : t`${place} has a comment or a trailing comma, and this client reads only plain JSON.`,
  );
}

/** Along the way to our entry, a name that is there twice could be read by the client either way. */
function checkPath(node: Node, [name, ...rest]: string[], at: (node: Node) => string): void {
  const properties = propertiesOf(node);
  const names = properties.map((property) => property.name);
  const isOurs = name === undefined || name === 'env';
  const twice = properties.find((one, index) => (isOurs || one.name === name) && names.indexOf(one.name) < index);
  if (twice) throw broken(t`${twice.name} is set a second time at ${at(twice.key)}.`);
  const inner = properties.find((property) => property.name === name)?.value;
  if (!inner) return;
  if (inner.type !== 'object') throw notATable(name!, at(inner));
  checkPath(inner, rest, at);
}

function update(text: string, path: string[], from: unknown, to: unknown): string {
  if (!isRecord(from) || !isRecord(to)) return isDeepStrictEqual(from, to) ? text : setProperty(text, path, to);
  return Object.keys(to).reduce((edited, name) => update(edited, [...path, name], from[name], to[name]), text);
}

/** A file that is empty, or holds only comments, gets its object at the end. */
function withObject(text: string, key: string): string {
  if (outline(text, key).root) return text;
  const lineEnd = lineEndOf(text);
  return `${text}${/(^|[\r\n])$/.test(text) ? '' : lineEnd}{}${lineEnd}`;
}

export const jsonFormat = (key: string, { takesComments }: { takesComments: boolean }): Format => ({
  key,
  read(text, file) {
    const root = parse(text, file, key, takesComments);
    if (!root) return {};
    const at = ({ offset }: Node) => placeOf(file, text, offset);
    if (root.type !== 'object') throw broken(t`${at(root)} should start a JSON object.`);
    checkPath(root, [key, ENTRY_NAME, 'env'], at);
    const kept = (name: string, node: Node) =>
      name === key ? (getNodeValue(node) as unknown) : text.slice(node.offset, node.offset + node.length);
    return Object.fromEntries(propertiesOf(root).map(({ name, value }) => [name, kept(name, value!)]));
  },
  add: (text, entry) => setProperty(withObject(text, key), [key, ENTRY_NAME], entry),
  update: (text, from, to) => update(text, [key, ENTRY_NAME], from, to),
  remove: (text) => removeProperty(text, [key, ENTRY_NAME]),
  show: (entry) => `"${ENTRY_NAME}": ${JSON.stringify(entry, undefined, 2)}\n`,
});
