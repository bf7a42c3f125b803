// How a setting is written into config.properties.
import { escapeKey } from 'properties-file/escape';

const asUnicode = (character: string) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`;

/** The library would write a tab as \t and leave a first quote or a # after a space, which our reader takes for mistakes. */
const escapeValue = (value: string) => value.replaceAll('\\', '\\\\').replace(/^["']|\p{Cc}|(?<=\s)[#＃]/gu, asUnicode);

/** A line in which ${NAME} still stands for a variable. */
export const lineWithVariables = (key: string, value: string) => `${escapeKey(key)}=${escapeValue(value)}`;

/** A line that is read back as exactly this value. */
export const exactLine = (key: string, value: string) =>
  `${escapeKey(key)}=${escapeValue(value).replace(/^\s|\s$|\$(?=\{)/g, asUnicode)}`;

export const isSecretKey = (key: string) => /(password|cookie)$/.test(key);

export const variableFor = (key: string) =>
  key
    .replace(/^env/, 'TXLENS')
    .replace(/\W/g, (found) => (found < '~' ? '_' : asUnicode(found).slice(2)))
    .toUpperCase();
