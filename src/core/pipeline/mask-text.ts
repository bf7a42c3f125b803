// Personal data that is known by its form, wherever it stands in a text.

const mobile = /(?<![\dA-Za-z])((?:\+?86[- ]?)?1[3-9]\d)[- ]?\d{4}[- ]?(\d{4})(?![\dA-Za-z])/g;
// A province and a real birth date tell an identity number from most 18-digit order ids.
const identity =
  /(?<!\d)((?:1[1-5]|2[1-3]|3[1-7]|4[1-6]|5[0-4]|6[1-5]|71|8[1-3])\d{4})(?:19|20)\d\d(?:0[1-9]|1[0-2])(?:0[1-9]|[12]\d|3[01])(\d{3}[\dXx])(?!\d)/g;
const email = /(?<![\w.+*-])([A-Za-z\d])[\w.+-]{0,63}(@[A-Za-z\d-]{1,63}(?:\.[A-Za-z\d-]{1,63}){0,5}\.[A-Za-z]{2,24})/g;
const cardLike = /(?<![\dA-Za-z*.-])(?:\d{15,19}|\d{4}([ -])\d{4}\1\d{4}\1\d{4}(?:\1\d{1,3})?)(?![\dA-Za-z*]|\.\d)/g;
const manyDigits = /\d{3}[- ]?\d{4}[- ]?\d{4}/;

/** The documents that a call looks up by number. */
export const DOCUMENTS = 'order|trade|serial|biz|bill|payment|refund|trace|request|transaction|branch|batch';
const afterDocument = new RegExp(`((${DOCUMENTS})(s|[_ ]?(id|no|sn))?|单号?|流水号)\\W{0,5}$`, 'i');
/** Such as id=…, or a lock's table:… */
const afterId = /((id|pk|key)s?\W{1,5}|\w:|\d[,_])$/i;
const afterCardWord = /(card|bank|卡|账号|帐号)\D{0,12}$/i;

const textBefore = (text: string, at: number) => text.slice(Math.max(0, at - 24), at);

function passesLuhn(digits: string): boolean {
  const doubled = (digit: number) => (digit > 4 ? 2 * digit - 9 : 2 * digit);
  const terms = digits
    .split('')
    .toReversed()
    .map((digit, at) => (at % 2 ? doubled(Number(digit)) : Number(digit)));
  return terms.reduce((sum, term) => sum + term) % 10 === 0;
}

const SEATA_EPOCH = Date.UTC(2020, 4, 3);

/** Seata's ids hold a node, milliseconds and a counter. The time in most other numbers is decades away. */
const couldBeSeataId = (digits: string) =>
  SEATA_EPOCH + Number((BigInt(digits) >> 12n) % 2n ** 41n) < Date.now() + 864e5;

/** One long id in ten has a card's check digit, so that is not enough. */
function isCard(written: string, before: string): boolean {
  const digits = written.replace(/\D/g, '');
  if (!passesLuhn(digits)) return false;
  if (digits !== written || afterCardWord.test(before)) return true;
  if (afterDocument.test(before) || afterId.test(before) || !/^(62|4|5[1-5]|35)/.test(digits)) return false;
  return digits.length === 16 || (digits.length === 19 && !couldBeSeataId(digits));
}

const starred = (card: string) => `${card.slice(0, 4)}********${card.replace(/\D/g, '').slice(-4)}`;

/** `isKey` says that the text is a row's key or an id, which is taken for a card only where it says so. */
export function maskPersonalData(text: string, isKey: boolean): string {
  let masked = text;
  // A large reply has many thousands of strings, so each pattern runs only where it could match.
  if (manyDigits.test(text)) {
    masked = masked
      .replace(identity, (whole, start: string, end: string, at: number) =>
        afterDocument.test(textBefore(text, at)) ? whole : `${start}********${end}`,
      )
      .replace(cardLike, (whole, _gap, at: number, all: string) =>
        !isKey && isCard(whole, textBefore(all, at)) ? starred(whole) : whole,
      )
      .replace(mobile, '$1****$2');
  }
  return masked.includes('@') ? masked.replace(email, '$1***$2') : masked;
}

/** For a field whose name says that it holds a personal number. */
export const maskNumber = (text: string) =>
  maskPersonalData(text, false).replace(/(?<![\d*])\d{4}(?:[ -]?\d){11,15}(?![\d*])/g, starred);
