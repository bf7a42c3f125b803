// Narrowing a reply to what a model has room for. It stays JSON throughout.
import { tokensOf } from '../pipeline/cap.ts';
import { isRecord, setOwn, type Json } from '../text/json.ts';
import { tabulated } from '../text/json-tables.ts';
import type { Read } from './java/to-json.ts';

/** An object with more keys than this is a map, and may be cut. */
export const MOST_FIELDS = 100;
/** Fewer whole orders are of more use than more orders that each lack a few lines. */
const INNER_ITEMS = 20;
const CHARACTERS_PER_ITEM = 100;
const SHORT_REPLY = 1500;
const CUTS_SHOWN = 5;

/** Such as orders by their ids, which are cut like a list of them. Entries that were not read have no value. */
const holdsOnlyContainers = (map: Record<string, unknown>, keys: string[]) =>
  keys.length > INNER_ITEMS &&
  keys.every((key) => map[key] === undefined || isRecord(map[key]) || Array.isArray(map[key]));

/** Keeps so many items of each list. Gives undefined as soon as that is more than `room` values. */
function prune(reply: Json, items: number, room: number, maskText: (text: string) => string) {
  const cuts = new Map<string, string>();
  let left = room;
  const note = (path: string, shown: number, total: number, unit: string) => {
    if (shown < total && !cuts.has(path)) cuts.set(path, `${path} has ${shown} of ${total} ${unit}`);
  };
  const itemsAt = (path: string) => (items > 1 && path.includes('[]') ? Math.max(items, INNER_ITEMS) : items);
  function copy(value: Json, path: string): Json {
    if (--left < 0) return null;
    if (typeof value === 'string') {
      const most = (items + 1) * CHARACTERS_PER_ITEM;
      left -= Math.min(value.length, most) / 16;
      // Half of a phone number, or of JSON in a string, would escape masking.
      const whole = value.length > most ? maskText(value) : value;
      note(path, most, whole.length, 'characters');
      return whole.length > most ? whole.slice(0, most).toWellFormed() : whole;
    }
    if (Array.isArray(value)) {
      const most = itemsAt(path);
      note(path, most, value.length, 'items');
      const each = `${path}[]`;
      return value.slice(0, most).map((item) => copy(item, each));
    }
    if (!isRecord(value)) return value;
    const keys = Object.keys(value);
    const isLikeList = holdsOnlyContainers(value, keys);
    const most = isLikeList ? itemsAt(path) : Math.max(items, MOST_FIELDS);
    note(path, most, keys.length, 'entries');
    const kept: Record<string, Json> = {};
    for (const key of keys.slice(0, most))
      setOwn(kept, key, copy(value[key] as Json, isLikeList ? `${path}[]` : `${path}.${key}`));
    return kept;
  }
  const value = copy(reply, '$');
  const said = [...cuts.values()];
  const cut =
    said.length > CUTS_SHOWN ? [...said.slice(0, CUTS_SHOWN), `${said.length - CUTS_SHOWN} more are cut`] : said;
  return left < 0 ? undefined : { value, cut, values: room === Infinity ? 0 : room - left };
}

/** What a model is shown. A short reply reads better as it is, and a table would save little. */
export function forModel(value: Json): string {
  const plain = JSON.stringify(value);
  return plain.length < SHORT_REPLY ? plain : JSON.stringify(tabulated(value));
}

/**
 * Cuts the ends off lists and texts until the reply costs about so many tokens, and says what it cut. It begins with
 * few items and takes more while they fit, so most of a large reply is never converted.
 */
export function fitReply(read: Read, tokens: number, mask: (text: string) => string) {
  const masked = new Map<string, string>();
  const maskText = (text: string) => masked.get(text) ?? masked.set(text, mask(text)).get(text)!;
  let best: { value: Json; cut: string[] } | undefined;
  let [items, fitting, tooMany] = [INNER_ITEMS, 0, Infinity];
  let known = { items, value: read(items) };
  for (;;) {
    if (items > known.items) known = { items, value: read(items) };
    // Few values cost under a token, so a reply with many more is not worth measuring.
    const room = items > 1 ? tokens * 1.5 : Infinity;
    const pruned = prune(known.value, items, room, maskText);
    const share = pruned ? Math.max(tokensOf(forModel(pruned.value)) / tokens, pruned.values / room) : 2;
    if (pruned && (share <= 1 || items === 1)) {
      [best, fitting] = [{ value: pruned.value, cut: pruned.cut }, items];
      if (best.cut.length === 0 || share > 1) return best;
    } else {
      tooMany = items;
    }
    if (best && (tooMany <= fitting * 1.1 + 1 || (fitting === items && share > 0.9))) return best;
    const guess = Math.floor(Math.min(items * 16, (items * 0.97) / share));
    items =
      guess > fitting && guess < tooMany ? guess : Math.floor((fitting + Math.min(tooMany, items * 2 + 1)) / 2) || 1;
    if (items <= fitting) items = fitting + 1;
  }
}
