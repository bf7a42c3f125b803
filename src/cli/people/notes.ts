// What stands around a result: how much of it is shown, what could not be read, and what to run next.
import { t } from '@vscode/l10n';
import type { Gap } from '../../core/diagnosis/evidence.ts';
import type { Paged } from '../../core/paging.ts';
import { sentences } from '../../core/text/sentences.ts';
import { indented, paint, prose, type Lines } from './layout.ts';

export const showIncomplete = (gaps: string[], stream: NodeJS.WriteStream = process.stdout): Lines =>
  gaps.map((gap) => prose(t`Incomplete: ${gap}`, { style: 'warn', stream }));

export function showGaps(gaps: Gap[]): Lines {
  if (gaps.length === 0) return [];
  return [
    gaps.some(({ failed }) => failed)
      ? paint('warn', t`Incomplete: not everything could be read`)
      : paint('heading', t`Not checked`),
    ...gaps.map(({ what, mend }) => prose(sentences(what, mend), { lead: '  - ' })),
  ];
}

/** With anything unread, it is only a lower bound. */
export const totalOf = ({ total, incomplete }: Paged) => (incomplete.length > 0 ? t`at least ${total}` : String(total));

function extentOf({ total, pageNum, pageSize }: Paged): string | undefined {
  const pages = Math.ceil(total / pageSize);
  if (total === 0 || (pages === 1 && pageNum === 1)) return undefined;
  if (pageNum > pages) return t`Page ${pageNum} is past the last one, ${pages}.`;
  return pageNum < pages
    ? t`Page ${pageNum} of ${pages}. For the next, add --page ${pageNum + 1}.`
    : t`Page ${pageNum} of ${pages}.`;
}

export function showExtent(page: Paged, stream: NodeJS.WriteStream = process.stdout): Lines {
  const notes = [page.notice, extentOf(page)].map((note) => note && prose(note, { stream }));
  return [...notes, ...showIncomplete(page.incomplete, stream)];
}

/** The command has a line to itself, and is never broken, so that it can be copied. */
export const showNext = (purpose: string, command: string): Lines => [paint('faint', purpose), indented(command)];
