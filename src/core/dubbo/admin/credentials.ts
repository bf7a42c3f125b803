// Reads a login as people paste it. No error quotes the text, which may be a secret of any kind.
import { t } from '@vscode/l10n';
import { parse } from 'shell-quote';
import * as z from 'zod';
import { orUndefined, Problem } from '../../problem.ts';

/** The values of the two headers. */
export interface Credentials {
  cookie?: string | undefined;
  authorization?: string | undefined;
}

/** `origin` is the address that it was copied from, where the text says. */
type Pasted = Credentials & { origin?: string | undefined };

export const SNIPPET =
  "copy(JSON.stringify({origin:location.origin,cookie:document.cookie,authorization:localStorage.token||localStorage['Admin-Token']}))";

const MAX_LENGTH = 200_000;

const optional = z
  .string()
  .nullish()
  .transform((value) => value ?? undefined);
const snippetResult = z.object({ origin: optional, cookie: optional, authorization: optional });

function fromHeaders(lines: string[]): Credentials {
  const values = (name: RegExp) => lines.filter((line) => name.test(line)).map((line) => line.replace(name, '').trim());
  return { cookie: values(/^\s*cookie:/i).join('; '), authorization: values(/^\s*authorization:/i)[0] };
}

/** cmd takes the carets out, and then the program splits what is left at its double quotes. */
function cmdWords(command: string): string[] {
  const line = /^\S+\s+\^"|\s\^"/.test(command) ? command.replace(/\^(\n|.)/g, '$1') : command;
  const quoted = /"((?:\\.|""|[^"\\])*)"/gs;
  return (line.match(new RegExp(`(?:${quoted.source}|[^\\s"])+`, 'gs')) ?? []).map((word) =>
    word.replace(quoted, (_, inner: string) => inner.replace(/\\(["\\])|"(")/g, '$1$2')),
  );
}

function fromCurl(command: string): Pasted | undefined {
  const isCmd = /^[^'"]*"/.test(command);
  const words = isCmd
    ? cmdWords(command)
    : parse(command.replaceAll('\\\n', ' ')).map((word) => (typeof word === 'string' ? word : ''));
  const after = (...options: string[]) => words.filter((_, at) => options.includes(words[at - 1]!));
  const values = after('-e', '--referer', '-d', '--data', '--data-raw', '--data-binary');
  const origin = words.find((word) => /^https?:\/\//i.test(word) && !values.includes(word));
  const headers = [...after('-H', '--header'), ...after('-b', '--cookie').map((cookie) => `cookie: ${cookie}`)];
  return origin ? { ...fromHeaders(headers), origin } : undefined;
}

function read(given: string): Pasted | undefined {
  const text = given.trim();
  if (/^curl(\.exe)?\s/i.test(text)) return fromCurl(text);
  if (text.startsWith('{')) return snippetResult.parse(JSON.parse(text));
  // A console prints text in quotes, and Firefox's escapes it too.
  const [, inner] = /^['"`\u2018\u201C](.*)['"`\u2019\u201D]$/s.exec(text) ?? [];
  if (inner !== undefined) return read(inner.startsWith('{\\"') ? (JSON.parse(text) as string) : inner);
  if (/^\s*(cookie|authorization):/im.test(text)) return fromHeaders(text.split('\n'));
  if (/^((Bearer|Token|Basic) +)?[\w.~+/:-]+=*$/i.test(text)) return { authorization: text };
  return /^[^\s=;(){}]+=/.test(text) ? { cookie: text } : undefined;
}

/** Takes the snippet's JSON, a request from Copy as cURL, header lines, a cookie or a token. */
export function parseLogin(text: string, address: string): Credentials {
  const next = t`Copy what the snippet gives, a request to dubbo-admin's API with Copy as cURL, or a token.`;
  if (!text.trim()) throw new Problem('usage', t`No login was given.`, next);
  if (text.trim().startsWith('copy(')) {
    throw new Problem(
      'usage',
      t`That is the snippet itself.`,
      t`Run it in the browser's console. It copies the login.`,
    );
  }
  const pasted = text.length > MAX_LENGTH ? undefined : orUndefined(() => read(text.replaceAll('\r\n', '\n')));
  const [cookie, authorization] = [pasted?.cookie?.trim() || undefined, pasted?.authorization?.trim() || undefined];
  if (!pasted || /\p{Cc}/u.test(`${cookie}${authorization}`)) throw new Problem('usage', t`That is not a login.`, next);
  const { origin } = new URL(address);
  const source = pasted.origin === undefined ? origin : (URL.parse(pasted.origin)?.origin ?? '?');
  if (source !== origin) {
    const cause = t`That login was copied from ${source}, and this dubbo-admin is at ${origin}. It was not sent.`;
    throw new Problem('usage', cause, t`Copy it from ${origin}, or correct admin_url.`);
  }
  if (!cookie && !authorization) throw new Problem('usage', t`That has no cookie and no token.`, next);
  return { cookie, authorization };
}
