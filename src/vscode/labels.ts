import { oneLine } from '../core/text/data.ts';

/** Text from a server or a file, for a label. The editor would draw $(name) in it as an icon. */
export const plain = (text: string) => oneLine(text).replaceAll('$(', '$\u2009(');
