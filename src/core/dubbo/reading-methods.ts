// Whether a method only reads, judged from its name by whole words. A doubtful name is not a read.
import type { MethodRules } from '../config/environment.ts';

const words = (list: string) => new Set(list.split(' '));

const readingVerbs = words('get query find select list count check is has exists search fetch read');

const writingVerbs = words(
  'add append apply approve assign bind cancel clear close commit confirm consume create decrease decrement deduct ' +
    'delete destroy disable drop enable evict execute expire fix flush freeze generate grant increase increment init ' +
    'insert invalidate issue lock mark merge modify notify pay persist pop process publish purge push put refresh ' +
    'refund register release remove renew repair replace reserve reset retry revoke rollback save send set settle ' +
    'submit sync touch transfer unlock update upsert write',
);

/** After one of the verbs above, these make it a column's name, as in findByStateAndCreateTime. */
const columnEndings = words('time date at by status state type id no code user flag amount');
const conjunctions = words('and or then');
/** These hand something out or take a lock, wherever they stand. */
const takesSomething =
  /\b(next|for update|with lock|if absent)\b|^(check|count) (out|in|up|down|off)\b|^(get|fetch) (lock|new)\b/;

function split(name: string): { word: string; end: number }[] {
  return [...name.matchAll(/\p{Lu}+(?!\p{Ll})|\p{Lu}?\p{Ll}+|\d+|\p{Lo}+/gu)].map((match) => ({
    word: match[0].toLowerCase(),
    end: match.index + match[0].length,
  }));
}

function marksWrite(parts: string[]): boolean {
  if (takesSomething.test(parts.join(' '))) return true;
  return parts.some((word, index) => {
    if (!conjunctions.has(word)) return false;
    const [next = '', afterNext = ''] = parts.slice(index + 1);
    // After "By", And joins conditions. Anywhere else it joins a second action, which must itself be a read.
    if (parts.slice(0, index).includes('by')) return writingVerbs.has(next) && !columnEndings.has(afterNext);
    return !readingVerbs.has(next) && !['default', 'null', 'else', 'throw'].includes(next);
  });
}

/**
 * The usual pattern, ^(get|is).*$, also matches issueRefund. So the shortest start of the name that matches must end
 * where a word does, or one capital later, for a pattern such as get[A-Z].*.
 */
function matchesWholeWords(name: string, ends: number[], pattern: RegExp): boolean {
  if (!pattern.test(name)) return false;
  let length = 1;
  while (length < name.length && !pattern.test(name.slice(0, length))) length++;
  return ends.includes(length) || (ends.includes(length - 1) && /[\p{Lu}_]/u.test(name[length - 1]!));
}

export function isReadingMethod(name: string, patterns: RegExp[]): boolean {
  const parts = split(name);
  const ends = parts.map(({ end }) => end);
  const startsAsRead =
    patterns.length > 0
      ? patterns.every((pattern) => matchesWholeWords(name, ends, pattern))
      : readingVerbs.has(parts[0]?.word ?? '');
  return startsAsRead && !marksWrite(parts.map(({ word }) => word));
}

const endsAlike = (a: string, b: string) => `.${a}`.endsWith(`.${b}`);

export function onlyReads(service: string, method: string, { patterns, reads, writes }: MethodRules): boolean {
  const called = `${service}.${method}`.replaceAll('$', '.');
  const entries = (list: string[]) => list.map((entry) => entry.replaceAll('$', '.'));
  // A call may give a service's simple name, which must not get it past the list of writes.
  if (entries(writes).some((entry) => endsAlike(called, entry) || endsAlike(entry, called))) return false;
  const isListed = reads.length > 0 && reads.every((list) => entries(list).some((entry) => endsAlike(called, entry)));
  return isListed || isReadingMethod(method, patterns);
}
