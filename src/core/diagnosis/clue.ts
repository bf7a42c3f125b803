// What a person has in hand. The editor's host imports this, so it imports nothing.

export const MAX_TEXT = 200_000;

export const xidForm =
  /(?:\[[\da-f]{0,4}(?::[\da-f.]{0,15}){2,8}(?:%[\w.-]{1,32})?\]:\d{1,5}:\d{1,19}|(?<![\w.])(?:(?:\d{1,3}\.){3}\d{1,3}:\d{1,5}:\d{1,19}|(?:[a-z][\w.-]{0,250}|[\da-f]{0,4}(?::[\da-f]{0,4}){2,7}):\d{1,5}:\d{8,19}))(?!\d)/gi;

const portAndId = /:(\d{4,5}):\d{8}/;

/** For text that nobody has pointed at, so it is stricter: a port mapping or a cache key has an xid's form too. */
export function xidsIn(line: string): { xid: string; start: number }[] {
  if (!portAndId.test(line)) return [];
  return [...line.matchAll(xidForm)].flatMap(({ 0: xid, index: start }) => {
    const [port = '', id = ''] = xid.split(':').slice(-2);
    return Number(port) >= 1024 && Number(port) <= 65_535 && id.length >= 8 ? [{ xid, start }] : [];
  });
}
