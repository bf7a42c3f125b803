import { MAX_TARGETS } from '../core/repair/actions.ts';

export const PAGE_SIZE = 100;

/** The first few pages of a list. `isWhole` is false where there are more, or some could not be read. */
export async function firstPages<Page extends { total: number; incomplete: string[] }>(
  load: (paging: { pageNum: number; pageSize: number }) => Promise<Page>,
) {
  const pages = [await load({ pageNum: 1, pageSize: PAGE_SIZE })];
  const { total } = pages[0]!;
  while (pages.length * PAGE_SIZE < Math.min(total, MAX_TARGETS))
    pages.push(await load({ pageNum: pages.length + 1, pageSize: PAGE_SIZE }));
  return { pages, isWhole: total <= MAX_TARGETS && pages.every(({ incomplete }) => incomplete.length === 0) };
}
