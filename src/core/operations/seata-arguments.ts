import * as z from 'zod';
import { isRecord } from '../text/json.ts';
import { optionalText } from './operation.ts';

export const nameSpaceDetail = z
  .object({ namespace: optionalText, cluster: optionalText, vGroup: optionalText })
  .optional();

export const times = { timeStart: optionalText, timeEnd: optionalText };

/** MySQL would compare "12x" as 12, and the file store would drop the filter. */
export const seataId = z.string().regex(/^\d+$/, 'expected digits only');

/** Seata's tools nest their filters under one key. Models often put them at the top, which means the same. */
export function alsoAtTopLevel(key: string, filters: z.ZodObject) {
  return (raw: Record<string, unknown>) => {
    const nested = raw[key] || {};
    if (!isRecord(nested)) return raw;
    const { moved = [], kept = [] } = Object.groupBy(Object.entries(raw), ([name]) =>
      Object.hasOwn(filters.shape, name) && !(name in nested) ? 'moved' : 'kept',
    );
    return { ...Object.fromEntries(kept), [key]: { ...nested, ...Object.fromEntries(moved) } };
  };
}
