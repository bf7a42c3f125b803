import { toProblem } from '../core/problem.ts';
import { oneLine } from '../core/text/data.ts';
import { sentences } from '../core/text/sentences.ts';

/** Text from a server or a file, for a label. The editor would draw $(name) in it as an icon, and in a
 * notification [words](command:…) as a link. */
export const plain = (text: string) => oneLine(text).replace(/([$\]])\(/g, '$1\u2009(');

/** A failure's cause and next step, for a label or a notification. */
export function plainProblem(error: unknown): string {
  const { message, next } = toProblem(error);
  return plain(sentences(message, next));
}
