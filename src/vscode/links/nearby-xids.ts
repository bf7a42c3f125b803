// A log can be far too long to search at every change, so only the lines around those in view are.
import { xidsIn } from '../../core/diagnosis/clue.ts';

const MAX_LINKS = 1000;
const MAX_LINES = 4000;
const MAX_CHARACTERS = 500_000;
/** The editor draws no more of a line than this. */
const LINE_LENGTH = 10_000;

/** Both ends are included. */
export interface Lines {
  first: number;
  last: number;
}

interface Text {
  lineCount: number;
  lineAt(line: number): { text: string };
}

/** The search goes a little further, for the rest of an xid that begins in the drawn part. */
export const drawnXids = (line: string) =>
  xidsIn(line.slice(0, LINE_LENGTH + 300)).filter(({ start }) => start < LINE_LENGTH);

/** Takes the lines in view, then goes outward until a limit is met. `searched` says how far it came. */
export function nearbyXids(document: Text, inView: Lines) {
  const found: { xid: string; line: number; start: number }[] = [];
  let characters = 0;
  function search(line: number): void {
    const { text } = document.lineAt(line);
    characters += Math.min(text.length, LINE_LENGTH);
    for (const one of drawnXids(text)) found.push({ ...one, line });
  }

  const end = document.lineCount - 1;
  const first = Math.min(inView.first, end);
  const searched: Lines = { first, last: first - 1 };
  while (found.length < MAX_LINKS && characters < MAX_CHARACTERS && searched.last - searched.first < MAX_LINES) {
    if (searched.first === 0 && searched.last === end) break;
    if (searched.last < end) search(++searched.last);
    if (searched.first > 0 && searched.last >= Math.min(inView.last, end)) search(--searched.first);
  }
  return { found, searched };
}
