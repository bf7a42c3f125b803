/** Joins with a space, except after Chinese punctuation, which has its own. The parts stay as they are, and empty ones go. */
export const sentences = (...parts: (string | false | undefined)[]): string =>
  parts.reduce<string>(
    (text, part) => (part ? text + (/^$|[。！？；：，、）]$/.test(text) ? '' : ' ') + part : text),
    '',
  );
