// Masking works on values, so JSON stays valid. It is the last step: everything before it uses the real values.
import { t } from '@vscode/l10n';
import { orUndefined, Problem } from '../problem.ts';
import { isRecord, parseExact, setOwn, textOrDigits } from '../text/json.ts';
import { HIDDEN, withoutCredentials } from '../text/redact.ts';
import { DOCUMENTS, maskNumber, maskPersonalData } from './mask-text.ts';

/** An environment is one. */
export interface Masking {
  masking: boolean;
  maskedFields: readonly string[];
}

export const usualMasking: Masking = { masking: true, maskedFields: [] };

const SECRET_WORDS = 'password|passwd|pwd|secret|token|secret_?key|private_?key|api_?key|authorization|cookie';
export const mentionsSecret = (name: string) => new RegExp(SECRET_WORDS, 'i').test(name);
const secretName = new RegExp(`(${SECRET_WORDS})(_?(hash|digest|salt|enc))?$`, 'i');
const personalNumberName =
  /phone|mobile|^tel$|id_?card|identity|id_?(no|number)$|card_?(no|num|number)$|bank_?(card|account)/i;

/** A long id can pass for personal data by chance, and the next call needs it whole. So does a file named after one. */
const wholeName = new RegExp(`^(xids?|savedAs|backup)$|(${DOCUMENTS})_?(id|no|sn|number)s?$`, 'i');
const keyName = /^(id|pk|key|row|rowKey|lockKeys)$|(_id|_ID|Id)s?$/;

/** Where a result holds the user's own data. A masked field such as `name` means nothing outside it. */
const dataNames = new Set(['value', 'args', 'attachments', 'key', 'before', 'after', 'live']);

/** Bounded, so that a long run of spaces takes linear time. */
const GAP = '[ \\t]{1,40}';
/** One before a comma or a bracket ends the text around an empty value. */
const OPENING_QUOTE = String.raw`(?:\\?"(?![,}\]])|')?`;
const separators = [
  String.raw`\\?"\s{0,40}:\s{0,40}\\?"?`,
  `':(?:${GAP})?'`,
  // SQL may quote the name.
  `[\`"]?(?:=|${GAP}(?:=(?!=)|[:：]))(?:${GAP})?${OPENING_QUOTE}`,
  // A colon straight after a word is also prose, as in "Invalid token: expired", so the value must hold a digit.
  String.raw`(?::${GAP}|：(?:${GAP})?)(?=\S{0,100}\d)${OPENING_QUOTE}`,
  ', (?=old value )',
];

/** A name and its value inside a text: JSON, a setting, a query string, a toString(), or Seata's line about a dirty column. */
const namedValue = new RegExp(String.raw`(?<![\p{L}\d_$])([\p{L}_$][\p{L}\d_$]{0,63})(${separators.join('|')})`, 'gu');

/** Far quicker, and most texts have none. */
const mayNameValue = /[=：]|["'\s]:|:\s|, old value /;

function valueAfter(separator: string): RegExp {
  if (separator.startsWith(',')) return /.*/y;
  if (separator.endsWith('\\"')) return /[^\\"]*(?:(?:\\{3}"|\\[^"])[^\\"]*)*/y;
  if (separator.endsWith('"')) return /[^\\"]*(?:\\.[^\\"]*)*/y;
  return separator.endsWith("'") ? /[^'\n]*/y : /(?!(?:null|true|false)\b)[^\s&;,)}"{[]*/y;
}

type Rule = 'whole' | 'secret' | 'number' | 'key' | 'text';

const plain = (name: string) => name.replace(/^\d+:|[_-]/g, '').toLowerCase();

function ruleFor(key: string, ownFields: readonly string[]): Rule {
  if (secretName.test(key) || ownFields.some((field) => plain(field) === plain(key))) return 'secret';
  if (personalNumberName.test(key)) return 'number';
  if (wholeName.test(key)) return 'whole';
  return keyName.test(key) ? 'key' : 'text';
}

/** Whether a value is masked for the name of its field, and not only for what it looks like. */
export const isPrivateName = (key: string, { masking, maskedFields }: Masking) =>
  masking && ['secret', 'number'].includes(ruleFor(key, maskedFields));

function maskNamedValues(text: string, ownFields: readonly string[]): string {
  let masked = '';
  let done = 0;
  for (const { 0: start, 1: name = '', 2: separator = '', index } of text.matchAll(namedValue)) {
    const rule = index < done ? 'text' : ruleFor(name, ownFields);
    if (rule !== 'secret' && rule !== 'number') continue;
    const pattern = valueAfter(separator);
    const from = (pattern.lastIndex = index + start.length);
    const value = pattern.exec(text)?.[0];
    if (!value) continue;
    masked += text.slice(done, from) + (rule === 'secret' || separator.startsWith(',') ? HIDDEN : maskNumber(value));
    done = from + value.length;
  }
  return masked + text.slice(done);
}

interface Name {
  shown: string;
  rule: Rule;
  /** With the user's own fields. */
  inData: Rule;
}

const MOST_NAMES = 10_000;
const names = new WeakMap<readonly string[], Map<string, Name>>();

/** Replies repeat the same few keys many times. */
function namesFor(ownFields: readonly string[]): (key: string) => Name {
  const known = names.get(ownFields) ?? new Map<string, Name>();
  if (known.size > MOST_NAMES) known.clear();
  names.set(ownFields, known);
  return (key) => {
    let name = known.get(key);
    if (!name)
      known.set(
        key,
        (name = { shown: maskPersonalData(key, false), rule: ruleFor(key, []), inData: ruleFor(key, ownFields) }),
      );
    return name;
  };
}

/** Copies a result with personal data and secrets masked. Logins inside URLs are removed even when masking is off. */
export function mask<T>(result: T, { masking, maskedFields }: Masking): T {
  const about = namesFor(maskedFields);

  /** Rows often carry the same JSON, such as a branch's flags. */
  let seenJson: Map<string, string> | undefined;

  /** JSON in a string is masked as JSON, so that it stays valid. */
  function asJson(text: string): string {
    const seen = (seenJson ??= new Map()).get(text);
    if (seen !== undefined) return seen;
    const parsed = parseExact(text);
    const masked = JSON.stringify(copy(parsed, 'text', true));
    const shown = masked === JSON.stringify(parsed) ? text : masked;
    seenJson.set(text, shown);
    return shown;
  }

  function maskText(text: string, isKey: boolean): string {
    const json = /^\s*(\{\s*"|\[\s*[{"])/.test(text) ? orUndefined(() => asJson(text)) : undefined;
    return json ?? maskPersonalData(mayNameValue.test(text) ? maskNamedValues(text, maskedFields) : text, isKey);
  }

  function maskScalar(given: unknown, rule: Rule): unknown {
    const value = typeof given === 'string' ? withoutCredentials(given) : given;
    if (!masking || rule === 'whole') return value;
    if (rule === 'text' || rule === 'key') return typeof value === 'string' ? maskText(value, rule === 'key') : value;
    // A number is personal only where its field says so: otherwise it is far more often an id.
    const text = textOrDigits(value);
    if (!text) return value;
    const masked = rule === 'secret' ? HIDDEN : maskNumber(maskText(text, false));
    return masked === text ? value : masked;
  }

  function copy(value: unknown, rule: Rule, isData: boolean): unknown {
    if (Array.isArray(value)) return value.map((item) => copy(item, rule, isData));
    if (!isRecord(value)) return maskScalar(value, rule);
    const masked: Record<string, unknown> = {};
    for (const key of Object.keys(value)) {
      const known = about(key);
      const name = masking ? known.shown : key;
      let shown = name;
      // Two keys can mask to the same text, and neither entry may be lost.
      for (let n = 2; Object.hasOwn(masked, shown); n++) shown = `${name}#${n}`;
      const own = isData ? known.inData : known.rule;
      const holdsData = isData || dataNames.has(key) || (key === 'rows' && value === result);
      setOwn(
        masked,
        shown,
        copy(value[key], rule === 'secret' || (rule === 'key' && own === 'text') ? rule : own, holdsData),
      );
    }
    return masked;
  }
  return copy(result, 'text', false) as T;
}

const maskedForm =
  /1[3-9]\d\*{4}\d{4}|\d{4}\*{8}\d{3}|\w\*{3}@[\w-]+\.|(?:["=：]|[=:：](?: |\\t){1,40}|[=:：] ?')\*{6}(?!\*)/;

export const holdsMask = (value: unknown) => maskedForm.test(JSON.stringify(value));

/** A masked value that came back as an argument would look up nothing, or overwrite real data with stars. */
export function refuseMaskedInput(input: unknown): void {
  if (!holdsMask(input)) return;
  // A resource id is only compared, with its password left out on both sides. Of pasted text, only ids and keys count.
  const used = JSON.stringify(input, function (this: unknown, key, value: unknown) {
    return key === 'resourceId' || (key === 'text' && this === input) ? '' : value;
  });
  const [found] = maskedForm.exec(used) ?? [];
  if (!found) return;
  const next = t`Ask the user for the real value, or look the record up by its id.`;
  throw new Problem('usage', t`An argument holds a masked value (${found}), not the real one.`, next);
}
