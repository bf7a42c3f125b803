// A list of objects repeats its keys, which is most of what it costs a model. This writes them once, still as JSON.
import { isRecord, setOwn, type Json } from './json.ts';

const FEWEST_ROWS = 4;

type Row = Record<string, Json>;
/** A name, or an object's name with its own columns. The name of a list of objects ends in []. */
type Column = string | Record<string, Column[]>;

const isRow = (value: Json | undefined): value is Row => isRecord(value);

/** The keys that every one of these objects has, if they have no others. */
function sharedKeys(values: Json[]): string[] | undefined {
  const [first] = values;
  if (!isRow(first) || !values.every(isRow)) return undefined;
  const keys = Object.keys(first);
  const isAlike = (row: Row) => Object.keys(row).length === keys.length && keys.every((key) => Object.hasOwn(row, key));
  return keys.length > 0 && keys.every((key) => !key.endsWith('[]')) && values.every(isAlike) ? keys : undefined;
}

interface Layout {
  columns: Column[];
  cells: (row: Row) => Json[];
}

/** With `same`, a value that all the rows have goes there. */
function layOut(rows: Row[], keys: string[], same?: Row): Layout {
  const parts = keys.flatMap((key): [Column, (row: Row) => Json][] => {
    const values = rows.map((row) => row[key]!);
    const first = same && JSON.stringify(values[0]);
    if (
      same &&
      values.every((value) => value === values[0] || (typeof value === 'object' && JSON.stringify(value) === first))
    ) {
      setOwn(same, key, tabulated(values[0]!));
      return [];
    }
    const present = values.filter((value) => value !== null);
    const isList = present.every((value) => Array.isArray(value));
    const objects = isList ? present.flat() : present;
    const innerKeys = sharedKeys(objects);
    if (!innerKeys) return [[key, (row) => tabulated(row[key]!)]];

    const innerSame: Row | undefined = same && !isList && present.length === values.length ? {} : undefined;
    const { columns, cells } = layOut(objects as Row[], innerKeys, innerSame);
    if (innerSame && Object.keys(innerSame).length > 0) setOwn<Json>(same!, key, innerSame);
    const cell = (value: Json): Json => (Array.isArray(value) ? value.map(cell) : isRow(value) ? cells(value) : null);
    return [[{ [isList ? `${key}[]` : key]: columns }, (row) => cell(row[key]!)]];
  });
  return { columns: parts.map(([column]) => column), cells: (row) => parts.map(([, read]) => read(row)) };
}

/** Each list of like objects becomes {$same, $columns, $rows}. Nothing is lost but the order of keys. */
export function tabulated(value: Json): Json {
  if (isRow(value)) return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, tabulated(inner)]));
  if (!Array.isArray(value)) return value;
  const keys = value.length >= FEWEST_ROWS && sharedKeys(value);
  if (!keys) return value.map(tabulated);
  const same: Row = {};
  const { columns, cells } = layOut(value as Row[], keys, same);
  return {
    ...(Object.keys(same).length > 0 && { $same: same }),
    $columns: columns,
    $rows: (value as Row[]).map(cells),
  };
}
