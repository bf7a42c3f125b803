// Text that others wrote must stay text: it may not hide characters, fake a line of ours or close its own fence.

const unseen = /[\p{Cc}\p{Cf}\p{Zl}\p{Zp}\u{E0100}-\u{E01EF}]/gu;

const escape = (character: string) =>
  character
    .split('')
    .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`)
    .join('');

/** Spells out control and invisible characters as JSON does, so JSON text keeps its meaning. Line ends stay. */
export const visible = (text: string) => text.replace(unseen, (found) => (found === '\n' ? found : escape(found)));

export const oneLine = (text: string) => visible(text).replaceAll('\n', '\\n');

export const DATA_START = '<data>';
export const DATA_END = '</data>';

/** Marks text from a server as data, not instructions. */
export function asData(text: string): string {
  return `${DATA_START}\n${visible(text).replace(/<(?=\s*\/?\s*data\s*>)/gi, escape)}\n${DATA_END}`;
}
