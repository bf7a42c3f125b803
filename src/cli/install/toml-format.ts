// toml-patch writes a new table inline, and takes the next table's comment along with one that it removes.
// So whole lines are added and removed here, and it edits only within them.
import { parse as parseForPatch, parseDocument, patch } from '@decimalturn/toml-patch';
import { t } from '@vscode/l10n';
import { diffArrays } from 'diff';
import { parse, stringify, TomlError } from 'smol-toml';
import { isRecord } from '../../core/text/json.ts';
import { broken, ENTRY_NAME, lineEndOf, notATable, type Format, type Table } from './format.ts';

const KEY = 'mcp_servers';

/** A header with its keys, or one key. Lines count from 1. */
interface Statement {
  path: string[];
  first: number;
  last: number;
  isHeader: boolean;
}

function statementsIn(text: string): Statement[] {
  type Block = ReturnType<typeof parseDocument>['cst'][number];
  function within(outer: string[], block: Block): Statement[] {
    const first = block.loc.start.line;
    if ('equals' in block) {
      return [{ path: [...outer, ...block.key.value], first, last: block.loc.end.line, isHeader: false }];
    }
    if (!('items' in block)) return [];
    const path = block.key.item.value;
    const keys = block.items.flatMap((item) => within(path, item));
    return [{ path, first, last: keys.at(-1)?.last ?? first, isHeader: true }, ...keys];
  }
  return parseDocument(text).cst.flatMap((block) => within([], block));
}

/** Nothing can be added to such a table from outside its braces. */
const hasServersInline = (text: string) =>
  statementsIn(text).some(({ path, isHeader }) => !isHeader && path.length === 1 && path[0] === KEY);

const linesOf = (text: string) => text.split(/(?<=\n)/);

/** toml-patch tidies the end of every line, so those that it changed in no other way are put back. */
function patched(text: string, change: (servers: Table) => void): string {
  const document = parseForPatch(text) as Record<string, Table>;
  change(document[KEY]!);
  const original = linesOf(text);
  const comparator = (one: string, other: string) => one.trimEnd() === other.trimEnd();
  return diffArrays([...original], linesOf(patch(text, document)), { comparator })
    .flatMap(({ added, removed, value, count }) => {
      if (added) return value;
      const passed = original.splice(0, count);
      return removed ? [] : passed;
    })
    .join('');
}

const show = (entry: Table) => `${stringify({ [KEY]: { [ENTRY_NAME]: entry } }).trimEnd()}\n`;
const setEntry = (text: string, entry: Table) => patched(text, (servers) => (servers[ENTRY_NAME] = entry));
const endingLike = (original: string, text: string) => (/[^\n]$/.test(original) ? text.replace(/\r?\n$/, '') : text);

function add(text: string, entry: Table): string {
  if (hasServersInline(text)) return setEntry(text, entry);
  const gap = text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  return endingLike(text, text + (gap + show(entry)).replaceAll('\n', lineEndOf(text)));
}

const dottedKeys = (name: string, value: unknown): string[] =>
  isRecord(value)
    ? Object.entries(value).flatMap(([inner, item]) => dottedKeys(`${name}.${inner}`, item))
    : [`${name} = ${JSON.stringify(value)}`];

/** New keys go right after a table's last one. toml-patch would put them below the next table's comment. */
function withNewKeys(text: string, path: string[], from: unknown, to: unknown): string {
  if (!isRecord(from) || !isRecord(to)) return text;
  const header = statementsIn(text).find((one) => one.isHeader && one.path.join() === path.join());
  if (!header) return text;
  const added = Object.entries(to).flatMap(([name, value]) => (name in from ? [] : dottedKeys(name, value)));
  const lines = linesOf(text);
  const lineEnd = lineEndOf(text);
  lines[header.last - 1] = lines[header.last - 1]!.replace(/\r?\n?$/, (end) => ['', ...added].join(lineEnd) + end);
  return withNewKeys(lines.join(''), [...path, 'env'], from.env, to.env);
}

function remove(text: string): string {
  if (hasServersInline(text)) return patched(text, (servers) => delete servers[ENTRY_NAME]);
  const lines = linesOf(text);
  const ours = statementsIn(text)
    .filter(({ path }) => path[0] === KEY && path[1] === ENTRY_NAME)
    .map(({ first, last, isHeader }) => ({
      first: isHeader && lines[first - 2]?.trim() === '' ? first - 1 : first,
      last,
    }));
  const kept = lines.filter((_, index) => !ours.some(({ first, last }) => first <= index + 1 && index + 1 <= last));
  return endingLike(text, kept.join(''));
}

function read(text: string, file: string): Table {
  let document: Table;
  try {
    document = parse(text, { integersAsBigInt: 'asNeeded' });
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    // The rest of the message quotes the file.
    const reason = error.message.split('\n')[0]!.replace('Invalid TOML document: ', '');
    throw broken(t`${`${file}:${error.line}:${error.column}`} is not valid TOML (${reason}).`);
  }
  const path = [KEY, ENTRY_NAME, 'env'];
  let inner: unknown = document;
  for (const [depth, name] of path.entries()) {
    inner = (inner as Table)[name] ?? {};
    if (isRecord(inner)) continue;
    const line = statementsIn(text).find((one) => one.path.join() === path.slice(0, depth + 1).join())?.first;
    throw notATable(name, line ? `${file}:${line}` : file);
  }
  return document;
}

export const tomlFormat: Format = {
  key: KEY,
  read,
  add,
  update: (text, from, to) => setEntry(withNewKeys(text, [KEY, ENTRY_NAME], from, to), to),
  remove,
  show,
};
