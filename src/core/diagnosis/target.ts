// Works out what to look into from whatever the user has.
import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';
import { xidForm } from './clue.ts';
import type { Contest } from './evidence.ts';
import { readSign, refusalIn } from './signs.ts';

const MAX_KEYS = 5;

export interface Wanted extends Pick<Contest, 'table' | 'pk' | 'waiter'> {
  /** Who held it when the log was written. */
  holder?: string | undefined;
}

export interface Target {
  /** Whole xids, or bare transaction or branch ids. */
  ids: string[];
  rows: Wanted[];
  /** With nothing else to go by: a resource that has no client, or a lock wait that names no row. */
  offlineResource?: string | undefined;
  isLockWait?: boolean;
  pasted?: string | undefined;
}

/** stock:1,2;account:7 as rows. */
export function rowsOf(lockKeys: string): { table: string; pk: string }[] {
  const rows = lockKeys.split(';').flatMap((group) => {
    const [, table, keys] = /^([^:]+):(.+)$/.exec(group.trim()) ?? [];
    return keys?.split(',').map((pk) => ({ table: table!, pk })) ?? [];
  });
  return rows.slice(0, MAX_KEYS);
}

/** A copied xid comes with its label, quotes or a comma, and a typed one with full-width colons. */
export function readId(written: string): string {
  const text = written.normalize('NFKC');
  const id = text.match(xidForm)?.[0] ?? /^\D*(\d{1,19})\D*$/.exec(text)?.[1] ?? /^\S+:\d+:\d+$/.exec(text)?.[0];
  if (id) return id;
  const next = t`Give host:port:id, or a bare transaction or branch id. A log line goes in text.`;
  throw new Problem('usage', t`${JSON.stringify(written.slice(0, 100))} is not an xid.`, next);
}

function readText(pasted: string): Target {
  const refusal = refusalIn(pasted);
  const xids = [...new Set(pasted.match(xidForm))].filter((xid) => xid !== refusal?.holder);
  if (refusal) {
    const waiter = { xid: xids[0], quote: refusal.quote, source: 'pasted' };
    return {
      ids: xids,
      rows: rowsOf(refusal.lockKeys).map((row) => ({ ...row, waiter, holder: refusal.holder })),
      pasted,
    };
  }
  const [, id] =
    /(?:xid|(?:branch|transaction)_?(?:id)?)\W{0,4}(\d{8,19})(?!\d)/i.exec(pasted) ??
    /^\s*(\d{1,19})\s*$/.exec(pasted) ??
    [];
  const sign = readSign(pasted, []);
  return {
    ids: xids.length > 0 ? xids : id ? [id] : [],
    rows: [],
    offlineResource: sign?.kind === 'offline' ? sign.resourceId : undefined,
    isLockWait: /Global lock (wait timeout|acquire failed)|LockWaitTimeout|LockConflict/.test(pasted),
    pasted,
  };
}

export function readTarget({ xid, table, pk, text }: Partial<Record<'xid' | 'table' | 'pk' | 'text', string>>): Target {
  if (pk && !table) throw new Problem('usage', t`pk needs its table.`, t`Correct it and call again.`);
  const target: Target = text ? readText(text) : { ids: [], rows: [] };
  // An argument says more than an id that happens to be in the text.
  if (xid) target.ids = [readId(xid)];
  if (table) target.rows = [{ table: table.replace(/^.*\.|[`"]/g, ''), pk }];
  const { ids, rows, offlineResource, isLockWait } = target;
  if (ids.length > 0 || rows.length > 0 || offlineResource || isLockWait) return target;
  const next = t`Give xid, or table and pk, or a Seata log line as text. With none of them, call healthCheck.`;
  throw new Problem(
    'usage',
    text ? t`The text names no transaction and no locked row.` : t`There is nothing to diagnose.`,
    next,
  );
}
