import { MAX_TOKENS } from './pipeline/cap.ts';
import { oneLine } from './text/data.ts';
import { counted } from './text/table.ts';

export interface Paging {
  pageNum: number;
  pageSize: number;
}

export interface Paged extends Paging {
  total: number;
  /** What could not be read. With any, the total is only a lower bound. */
  incomplete: string[];
  /** Says so where the rows did not come from the usual place. */
  notice?: string;
}

export const pagingOf = ({ pageNum = 1, pageSize = 20 }: Partial<Paging>): Paging => ({ pageNum, pageSize });

export const pageOf = <Row>(rows: Row[], { pageNum, pageSize }: Paging) =>
  rows.slice((pageNum - 1) * pageSize, pageNum * pageSize);

/** A page larger than the usual one is a request for a longer reply. */
export const tokensForPage = (pageSize = 0) => (pageSize > 20 ? Math.min(MAX_TOKENS, pageSize * 250) : undefined);

export const SMALLER_PAGE = 'Use a smaller pageSize, or a filter.';

export const incompleteLines = (gaps: string[]) => gaps.map((gap) => `INCOMPLETE: ${oneLine(gap)}`).join('\n');

/** Such as "45 locks in public/default; showing 21-40, more at pageNum=3." */
export const headline = (noun: string, where: string, page: Paged) =>
  extent(noun, where, page) + (page.notice ? ` ${oneLine(page.notice)}` : '');

function extent(noun: string, where: string, { total, pageNum, pageSize, incomplete }: Paged): string {
  const first = (pageNum - 1) * pageSize + 1;
  const last = Math.min(total, pageNum * pageSize);
  const found = `${incomplete.length > 0 ? 'At least ' : ''}${counted(total, noun)} ${where}`;
  if (total === 0 || (first === 1 && last === total)) return `${found}.`;
  if (first > total) return `${found}; page ${pageNum} is past the last one, ${Math.ceil(total / pageSize)}.`;
  return `${found}; showing ${first}-${last}${last < total ? `, more at pageNum=${pageNum + 1}` : ''}.`;
}
