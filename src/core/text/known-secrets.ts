// The passwords and tokens that this process holds. A server may repeat one in an error or a log, under any name.
import { HIDDEN } from './redact.ts';

const known = new Set<string>();
/** The longest first, as one secret may hold another. */
let spellings: string[] = [];

/** Hiding 123456 or postgres would spoil ids and words, and so give the password away. */
const isOrdinary = (secret: string) => secret.length < 6 || /^(\d{0,11}|[a-z]{0,11})$/i.test(secret);

const base64 = (text: string) => Buffer.from(text).toString('base64').replace(/=+$/, '');

const spellingsOf = (secret: string) => [
  secret,
  encodeURIComponent(secret.toWellFormed()),
  new URLSearchParams({ '': secret }).toString().slice(1),
  JSON.stringify(secret).slice(1, -1),
  base64(secret),
];

/** With a user's name, its Basic login counts too. */
export function noteSecret(given: string | undefined, username?: string): void {
  const secret = given?.replace(/^(Bearer|Basic|Token) +/i, '');
  if (!secret || secret === username) return;
  const login = username ? [base64(`${username}:${secret}`)] : [];
  const added = [secret, ...login].filter((one) => !known.has(one) && !isOrdinary(one));
  if (added.length === 0) return;
  for (const one of added) known.add(one);
  spellings = [...new Set([...spellings, ...added.flatMap(spellingsOf)])].sort((a, b) => b.length - a.length);
}

/** For what a server or a command said. It is not for data, which a chance match would change. */
export const withoutSecrets = (words: string) =>
  spellings
    .reduce((text, secret) => text.replaceAll(secret, HIDDEN), words)
    .replace(/(authorization\W{1,6}(?:Bearer|Basic) +)[\w.~+/=-]+/gi, `$1${HIDDEN}`);
