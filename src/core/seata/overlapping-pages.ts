// Seata takes a page's number and size, and no offset. Varying the size makes each page begin inside the one before it,
// and a row that both have then shows that none slipped between them, whatever came and went.

export interface Span {
  pageNum: number;
  pageSize: number;
  /** False for the first, and where the limit on page numbers leaves no size that overlaps. */
  overlaps: boolean;
}

const SIZES_TRIED = 40;

/** Covers the rows from one offset to another. `from` is a multiple of `largest`. */
export function overlappingPages(from: number, to: number, largest: number, mostPages: number): Span[] {
  const spans: Span[] = [];
  for (let end = from; end < to;) {
    let best: Span | undefined;
    let reach = end;
    for (let pageSize = largest; end > from && pageSize > largest - SIZES_TRIED; pageSize--) {
      const pageNum = Math.ceil(end / pageSize);
      if (pageNum > mostPages || pageNum * pageSize <= reach) continue;
      best = { pageNum, pageSize, overlaps: true };
      reach = pageNum * pageSize;
    }
    best ??= { pageNum: end / largest + 1, pageSize: largest, overlaps: false };
    spans.push(best);
    end = best.pageNum * best.pageSize;
  }
  return spans;
}
