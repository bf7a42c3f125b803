import { DATA_END, DATA_START } from '../text/data.ts';

export const DEFAULT_TOKENS = 4000;
export const MAX_TOKENS = 100_000;

/** Roughly what a character costs under cl100k_base, rounded up: words are cheap, digits and Chinese are not. */
function cost(code: number): number {
  if (code > 127) return 1.3;
  if (code === 32 || (code >= 97 && code <= 122)) return 0.22;
  return code >= 48 && code <= 57 ? 0.45 : 0.8;
}

export function tokensOf(text: string): number {
  let total = 0;
  for (let at = 0; at < text.length; at++) total += cost(text.charCodeAt(at));
  return total;
}

/** Cuts a reply for a model to about so many tokens, and says what is missing and how to get it. */
export function cap(text: string, tokens: number, howToGetMore: string): string {
  if (text.length * cost(Infinity) < tokens) return text;
  let end = 0;
  for (let spent = 0; end < text.length && spent < tokens; end++) spent += cost(text.charCodeAt(end));
  if (end === text.length) return text;

  // Half a row or half a number would read as a whole one.
  const head = text.slice(0, end);
  const boundary = ['\n', ','].map((mark) => head.lastIndexOf(mark)).find((at) => at > end / 2);
  const kept = head.slice(0, boundary).toWellFormed();
  const insideData = kept.lastIndexOf(DATA_START) > kept.lastIndexOf(DATA_END);
  const note = `CUT: only the first ${kept.length} of ${text.length} characters are shown. ${howToGetMore}`;
  return `${kept}…\n${insideData ? `${DATA_END}\n` : ''}${note}`;
}
