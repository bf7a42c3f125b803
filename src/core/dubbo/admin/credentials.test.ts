import { runInNewContext } from 'node:vm';
import * as fc from 'fast-check';
import { expect, test } from 'vitest';
import { Problem } from '../../problem.ts';
import { parseLogin, SNIPPET } from './credentials.ts';

const address = 'https://admin.example.com';
const api = `${address}/api/dev/services?a=1&b=*`;

// How each browser quotes a word for Copy as cURL.
const posix = (word: string) =>
  /['!]/.test(word) ? `$'${word.replace(/[\\']/g, '\\$&').replaceAll('!', '\\041')}'` : `'${word}'`;
const cmd = (word: string) =>
  `^"${word
    .replace(/[\\"]/g, '\\$&')
    .replace(/[^\w\s:=+~'/.,?;()*`-]/g, '^$&')
    .replace(/%(?=\w)/g, '%^')}^"`;
const olderCmd = (word: string) => `"${word.replaceAll('\\', '\\\\').replaceAll('"', '""')}"`;

const referer = 'Referer: https://sso.example.com/';
const forms: Record<string, (cookie: string, token: string) => string> = {
  snippet: (cookie, authorization) => JSON.stringify({ origin: address, cookie, authorization }),
  "Chrome's console": (cookie, authorization) => `'${JSON.stringify({ cookie, authorization })}'`,
  "Firefox's console": (cookie, authorization) => JSON.stringify(JSON.stringify({ cookie, authorization })),
  headers: (cookie, token) => `GET / HTTP/1.1\nCookie: ${cookie}\nauthorization: ${token}`,
  'Chrome, bash': (cookie, token) =>
    [
      `curl ${posix(api)}`,
      `-H ${posix(referer)}`,
      `-H ${posix(`authorization: ${token}`)}`,
      `-b ${posix(cookie)}`,
      '--insecure',
    ].join(' \\\n  '),
  'Chrome, cmd': (cookie, token) =>
    [`curl ${cmd(api)}`, `-H ${cmd(`Authorization: ${token}`)}`, `-b ${cmd(cookie)}`].join(' ^\n  '),
  'Firefox, bash': (cookie, token) =>
    `curl ${posix(api)} --compressed -H ${posix(`Authorization: ${token}`)} -H ${posix(`Cookie: ${cookie}`)}`,
  'Firefox, cmd': (cookie, token) =>
    [`curl.exe ${cmd(api)}`, `-H ${cmd(`Authorization: ${token}`)}`, `-H ${cmd(`Cookie: ${cookie}`)}`].join(' ^\n  '),
  'older Firefox, cmd': (cookie, token) =>
    `curl ${olderCmd(api)} -H ${olderCmd(`Authorization: ${token}`)} -H ${olderCmd(`Cookie: ${cookie}`)}`,
  Safari: (cookie, token) =>
    [
      `curl ${posix(api)}`,
      "-X 'GET'",
      `-H ${posix(`Cookie: ${cookie}`)}`,
      `-H ${posix(`Authorization: ${token}`)}`,
    ].join(' \\\n'),
};

const value = fc
  .string({ unit: fc.constantFrom(...Array.from('aZ7 "\'\\^%$!`&|;=#*{}()中')), maxLength: 12 })
  .map((middle) => `a=${middle}z`);

test.each(Object.entries(forms))('any login survives being copied: %s', async (_name, write) => {
  await fc.assert(
    fc.property(value, value, fc.boolean(), (cookie, authorization, fromWindows) => {
      const text = write(cookie, authorization);
      const pasted = fromWindows ? `\uFEFF${text.replaceAll('\n', '\r\n')}\r\n` : text;
      expect(parseLogin(pasted, address)).toEqual({ cookie, authorization });
    }),
    { numRuns: 500 },
  );
});

test.each([
  ['eyJhbGc.eyJzdWI.c2ln-_', { authorization: 'eyJhbGc.eyJzdWI.c2ln-_' }],
  [' "Bearer YWJj=="\r\n', { authorization: 'Bearer YWJj==' }],
  ['“abc”', { authorization: 'abc' }],
  ['Authorization: abc', { authorization: 'abc' }],
  ['session=YQ==; sso=1', { cookie: 'session=YQ==; sso=1' }],
  ['{"cookie":"sso=1","authorization":null}', { cookie: 'sso=1' }],
])('%j is a login', (text, expected) => expect(parseLogin(text, address)).toEqual(expected));

test.each([
  [' ', 'No login'],
  [SNIPPET, 'the snippet itself'],
  ['some secret words', 'not a login'],
  ['{"cookie": "secret', 'not a login'],
  ['{"authorization":"secret\\r\\nX-More: 1"}', 'not a login'],
  ['{"cookie":"","authorization":null}', 'no cookie and no token'],
  ['{"origin":"https://sso.example.com","cookie":"a=secret"}', 'copied from https://sso.example.com'],
  [`curl -e '${api}' 'https://admin.example.com.cn/?secret' -b a=secret`, 'copied from https://admin.example.com.cn,'],
  [`curl ^"${address}:8443/api^" -b ^"a=secret^"`, 'copied from https://admin.example.com:8443'],
])('%j is refused without being quoted', (text, words) => {
  expect(() => parseLogin(text, address)).toThrow(words);
  expect(() => parseLogin(text, address)).not.toThrow('secret');
});

test('any text gives headers of one line, or a Problem', async () => {
  const parts = [
    'curl ',
    api,
    ' -H ',
    ' -b ',
    'cookie:',
    'a=b',
    '{"cookie":',
    '}',
    '${',
    ...Array.from('"\'^\\\n\r\0 $'),
  ];
  await fc.assert(
    fc.property(fc.array(fc.constantFrom(...parts)), (chosen) => {
      try {
        return Object.values(parseLogin(chosen.join(''), address)).every((header = '') => !/\p{Cc}/u.test(header));
      } catch (error) {
        return error instanceof Problem;
      }
    }),
    { numRuns: 3000 },
  );
});

test.each(['token', 'Admin-Token'])('the snippet copies a login whose token is kept as %s', (key) => {
  const page = { location: { origin: address }, document: { cookie: 'sso=1' }, localStorage: { [key]: 'abc' } };
  const copied = runInNewContext(SNIPPET, { ...page, copy: String });
  expect(parseLogin(copied, address)).toEqual({ cookie: 'sso=1', authorization: 'abc' });
});
