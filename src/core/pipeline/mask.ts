// Masking works on values, so JSON stays valid. It is the last step: everything before it uses the real values.
import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { isRecord, setOwn, textOrDigits } from '../text/json.ts';
import { HIDDEN, withoutCredentials } from '../text/redact.ts';

const mobile = /(?<![\dA-Za-z])((?:\+?86[- ]?)?1[3-9]\d)[- ]?\d{4}[- ]?(\d{4})(?![\dA-Za-z])/g;
// A province and a real birth date tell an identity number from an 18-digit order id.
const identity =
  /(?<!\d)((?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])\d{4})(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(\d{3}[\dXx])(?!\d)/g;
const email = /(?<![\w.+*-])([A-Za-z\d])[\w.+-]{0,63}(@[A-Za-z\d-]{1,63}(?:\.[A-Za-z\d-]{1,63}){0,5}\.[A-Za-z]{2,24})/g;

const SECRET_WORDS = 'password|passwd|pwd|secret|token|secret_?key|private_?key|api_?key|authorization|cookie';
export const mentionsSecret = (name: string) => new RegExp(SECRET_WORDS, 'i').test(name);
const secretName = new RegExp(`(${SECRET_WORDS})(_?(hash|digest|salt|enc))?$`, 'i');
/** The same names inside text: JSON held in a string, a query string, or a Java toString(). */
const secretInText = new RegExp(
  `((?:${SECRET_WORDS})(?:\\\\?"\\s?:\\s?\\\\?"|=))(?:(?<=")[^"\\\\]+|[^\\s&;,)}"]+)`,
  'gi',
);
const personalNumberName =
  /phone|mobile|^tel$|id_?card|identity|id_?(no|number)$|card_?(no|num|number)$|bank_?(card|account)/i;

/** A long id can pass for personal data by chance, and the next call needs it whole. So does a file named after one. */
const seataIds = new Set(['xid', 'xids', 'transactionId', 'branchId', 'savedAs', 'backup']);

/** Seata's client logs the two values of a dirty column. */
const dirtyField = /(Field not equals, name (\S+), )(.*)/g;

const manyDigits = /\d{3}[- ]?\d{4}[- ]?\d{4}/;

/** A large reply has many thousands of strings, so each pattern runs only where it could match. */
function maskText(text: string): string {
  let masked = text.includes('Field not equals')
    ? text.replace(dirtyField, (whole, start: string, column: string) =>
        isPrivateName(column) ? start + HIDDEN : whole,
      )
    : text;
  if (manyDigits.test(masked)) masked = masked.replace(identity, '$1********$2').replace(mobile, '$1****$2');
  if (masked.includes('@')) masked = masked.replace(email, '$1***$2');
  return masked.includes('=') || masked.includes('"') ? masked.replace(secretInText, `$1${HIDDEN}`) : masked;
}

type Rule = 'whole' | 'secret' | 'number' | 'text';

function ruleFor(key: string): Rule {
  if (seataIds.has(key)) return 'whole';
  if (secretName.test(key)) return 'secret';
  return personalNumberName.test(key) ? 'number' : 'text';
}

/** Whether a value is masked for the name of its field, and not only for what it looks like. */
export const isPrivateName = (key: string) => ruleFor(key) === 'secret' || ruleFor(key) === 'number';

function maskScalar(given: unknown, rule: Rule): unknown {
  const value = typeof given === 'string' ? withoutCredentials(given) : given;
  if (typeof value === 'string' && rule === 'text') return maskText(value);
  // A number is personal only where its field says so: otherwise it is far more often an id.
  const text = rule === 'secret' || rule === 'number' ? textOrDigits(value) : '';
  if (!text) return value;
  if (rule === 'secret') return HIDDEN;
  const masked = maskText(text).replace(/(?<![\d*])(\d{4})(?: ?\d){7,11} ?(\d{4})(?![\d*])/g, '$1********$2');
  return masked === text ? value : masked;
}

/** Copies a result with personal data and secrets masked. Logins inside URLs are removed even when masking is off. */
export function mask<T>(result: T, enabled: boolean): T {
  // A list repeats the same few keys many times.
  const keys = new Map<string, { shown: string; rule: Rule }>();

  function copy(value: unknown, rule: Rule): unknown {
    if (Array.isArray(value)) return value.map((item) => copy(item, rule));
    if (!isRecord(value)) return maskScalar(value, rule);
    const masked: Record<string, unknown> = {};
    for (const key of Object.keys(value)) {
      let known = keys.get(key);
      if (!known)
        keys.set(key, (known = enabled ? { shown: maskText(key), rule: ruleFor(key) } : { shown: key, rule }));
      let { shown } = known;
      // Two keys can mask to the same text, and neither entry may be lost.
      for (let n = 2; Object.hasOwn(masked, shown); n++) shown = `${known.shown}#${n}`;
      setOwn(masked, shown, copy(value[key], rule === 'secret' ? rule : known.rule));
    }
    return masked;
  }
  return copy(result, enabled ? 'text' : 'whole') as T;
}

const maskedForm = /1[3-9]\d\*{4}\d{4}|\d{4}\*{8}\d{3}|\w\*{3}@[\w-]+\.|["=]\*{6}(?!\*)/;

/** A masked value that came back as an argument would look up nothing, or overwrite real data with stars. */
export function refuseMaskedInput(input: unknown): void {
  // A resource id is only compared, with its password left out on both sides. Of pasted text, only ids and keys count.
  const used = JSON.stringify(input, function (this: unknown, key, value: unknown) {
    return key === 'resourceId' || (key === 'text' && this === input) ? '' : value;
  });
  const [found] = maskedForm.exec(used) ?? [];
  if (!found) return;
  const next = t`Ask the user for the real value, or look the record up by its id.`;
  throw new Problem('usage', t`An argument holds a masked value (${found}), not the real one.`, next);
}
