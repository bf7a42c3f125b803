import { oneLine } from '../core/text/data.ts';

/** Text from a server or a file, for a label. The editor would draw $(name) in it as an icon, and in a
 * notification [words](command:…) as a link. */
export const plain = (text: string) => oneLine(text).replace(/([$\]])\(/g, '$1\u2009(');
