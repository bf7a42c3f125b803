// Which stuck transactions a watch has not yet told of.

const MOST_REMEMBERED = 5000;

interface Sighting<Stuck> {
  stuck: Stuck[];
  /** More than `stuck` holds, where there were too many to read. */
  total: number;
  isWhole: boolean;
}

export interface Memory {
  xids: string[];
  total: number;
}

/** A transaction stays known after it recovers, so one that comes and goes with each retry is told of once. */
export function newlyStuck<Stuck extends { xid: string }>(before: Memory | undefined, now: Sighting<Stuck>) {
  const { stuck, total, isWhole } = now;
  const known = new Set(before?.xids);
  const fresh = stuck.filter(({ xid }) => !known.has(xid));
  const present = new Set(stuck.map(({ xid }) => xid));
  // With part of a long list, an old transaction can come into sight and a new one stay out of it.
  const isByCount = total > stuck.length || (before?.total ?? 0) > known.size;
  const memory: Memory = {
    xids: [...known.difference(present), ...present].slice(-MOST_REMEMBERED),
    total: isWhole || total > stuck.length ? total : Math.max(total, before?.total ?? 0),
  };
  if (!before) return { count: 0, first: undefined, memory };
  return isByCount
    ? { count: Math.max(0, total - before.total), memory }
    : { count: fresh.length, first: fresh[0], memory };
}
