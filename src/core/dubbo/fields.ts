// Narrowing a reply to chosen fields.
import { isRecord, type Json } from '../text/json.ts';
import type { Path, Read } from './java/to-json.ts';

type Fields = Map<string, Fields | string>;

function treeOf(paths: string[]): Fields {
  const wanted: Fields = new Map();
  for (const path of paths) {
    const steps = path
      .replace(/\[\*?\]/g, '')
      .replace(/^\$?\./, '')
      .split('.');
    let level: Fields | string = wanted;
    for (const [at, step] of steps.entries()) {
      if (typeof level === 'string') break;
      level.set(step, at === steps.length - 1 ? path : (level.get(step) ?? new Map()));
      level = level.get(step)!;
    }
  }
  return wanted;
}

function leadsToField(wanted: Fields, path: Path): boolean {
  let level: Fields | string | undefined = wanted;
  for (const step of path) if (typeof level === 'object' && typeof step === 'string') level = level.get(step);
  return level !== undefined;
}

/**
 * Keeps the fields at paths such as records.id, where a list stands for each of its items. The call has run by now,
 * so a path that matches nothing is only named, and if none matches, nothing is left out.
 */
export function pickFields(read: Read, paths: string[]): { value: Json; missingFields: string[] } {
  const wanted = treeOf(paths);
  const leaves = (fields: Fields | string): string[] =>
    typeof fields === 'string' ? [fields] : [...fields.values()].flatMap(leaves);
  const missing = new Set(leaves(wanted));
  const count = missing.size;

  function pick(inner: Json, fields: Fields | string): Json {
    if (typeof fields === 'string') return (missing.delete(fields), inner);
    if (Array.isArray(inner)) return inner.map((item) => pick(item, fields));
    if (!isRecord(inner)) return inner;
    const kept = [...fields].filter(([name]) => Object.hasOwn(inner, name));
    return Object.fromEntries(kept.map(([name, below]) => [name, pick(inner[name] as Json, below)]));
  }
  const picked = pick(
    read(Infinity, (path) => leadsToField(wanted, path)),
    wanted,
  );
  return { value: missing.size < count ? picked : read(), missingFields: [...missing] };
}
