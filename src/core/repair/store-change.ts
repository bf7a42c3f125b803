// Repairs as changes to the db store, which the coordinator reads anew on every round.
import { t } from '@vscode/l10n';
import type { Database } from '../database/database.ts';
import { joined, numeral, sql, type Sql } from '../database/sql.ts';
import type { Case } from '../diagnosis/evidence.ts';
import { Problem } from '../problem.ts';
import { retryStatusOf } from '../seata/statuses.ts';
import type { Tables } from '../seata/store/store.ts';
import { locksOf, type Request } from './request.ts';

export interface StoreChange {
  /** Locks the transaction's row and gives its status. */
  lock: Sql;
  /** Undefined where there must be no such row. */
  status: number | undefined;
  /** Each carries its own guard, so that they are also safe to run by hand. */
  statements: Sql[];
}

export function storeChange(
  request: Request,
  found: Case,
  { global, branch, lock }: Omit<Tables, 'isMysql'>,
): StoreChange {
  const { xid } = found;
  const status = found.transaction?.status;
  const row = sql`xid = ${xid} AND status = ${status ?? 0}`;
  const unchanged = sql`EXISTS (SELECT 1 FROM ${global} WHERE ${row})`;
  const part = request.branchId ? sql`xid = ${xid} AND branch_id = ${numeral(request.branchId)}` : sql`xid = ${xid}`;

  function statements(): Sql[] {
    if (request.name === 'changeGlobalStatus') {
      return [sql`UPDATE ${global} SET status = ${retryStatusOf(status!)}, gmt_modified = NOW() WHERE ${row}`];
    }
    if (request.name === 'deleteGlobalLock') {
      const locks = locksOf(request, found);
      const rows = locks.map(
        ({ branchId, tableName = '', pk = '' }) =>
          sql`(branch_id = ${numeral(branchId)} AND table_name = ${tableName} AND pk = ${pk})`,
      );
      const which = locks.length === found.lockCount ? sql`` : sql` AND (${joined(rows, ' OR ')})`;
      return [
        sql`DELETE FROM ${lock} WHERE xid = ${xid}${which} AND NOT EXISTS (SELECT 1 FROM ${global} WHERE xid = ${xid})`,
      ];
    }
    const parts = [lock, branch].map((table) => sql`DELETE FROM ${table} WHERE ${part} AND ${unchanged}`);
    return request.branchId ? parts : [...parts, sql`DELETE FROM ${global} WHERE ${row}`];
  }
  return { lock: sql`SELECT status FROM ${global} WHERE xid = ${xid} FOR UPDATE`, status, statements: statements() };
}

export const scriptOf = ({ lock, statements }: StoreChange) => [sql`BEGIN`, lock, ...statements, sql`COMMIT`];

/** Gives a problem where the store is certainly unchanged, and throws where that is not known. */
export async function applyChange(
  database: Database,
  change: StoreChange,
  signal: AbortSignal,
): Promise<Problem | undefined> {
  let isCommitting = false;
  try {
    // The connection closes at the end, which rolls back whatever was not committed.
    await database.session(async (run) => {
      await run(sql`BEGIN`);
      const status = (await run(change.lock)).rows[0]?.[0]?.toString();
      if (status !== change.status?.toString()) {
        throw new Problem(
          'refused',
          t`The store's row is not as the coordinator showed it.`,
          t`Check that seata.store.url is this cluster's store.`,
        );
      }
      for (const statement of change.statements) await run(statement);
      isCommitting = true;
      await run(sql`COMMIT`);
    }, signal);
  } catch (error) {
    if (isCommitting || !(error instanceof Problem)) throw error;
    return error;
  }
  return undefined;
}
