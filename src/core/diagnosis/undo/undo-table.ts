// Reads a transaction's rows of an undo table. Plain SELECTs: no lock is taken and nothing is written.
import type { Database } from '../../database/database.ts';
import { name, numeral, sql, type Sql } from '../../database/sql.ts';
import { attempt, isProblem, Problem } from '../../problem.ts';
import { decodeRecord, type Statement } from './record.ts';
import { corrupt, MAX_RECORD_BYTES, tooLarge } from './values.ts';

export interface UndoRecord {
  branchId: string;
  /** log_status 1, which tells a rollback that there is nothing to undo and blocks a late first phase. */
  isMarker: boolean;
  serializer: string;
  compressor: string;
  /** As stored. Undefined where a part is missing or it is too large. */
  bytes: Buffer | undefined;
  /** By the database's clock, with no zone. */
  createdAt: string;
  statements: Statement[] | Problem;
}

export interface UndoTable {
  /** Undefined where there is none, under any name. */
  table: Sql | undefined;
  /** Set where the configured table does not exist: the name of the one that was read in its place, if any. */
  missing?: { foundAs: string | undefined };
  records: UndoRecord[];
}

const MAX_OTHER_TABLES = 5;

async function readRecords(database: Database, table: Sql, xid: string, signal: AbortSignal): Promise<UndoRecord[]> {
  const { rows } = await database.read(
    sql`SELECT branch_id, context, log_status, log_created,
      CASE WHEN LENGTH(rollback_info) <= ${MAX_RECORD_BYTES} THEN rollback_info END FROM ${table} WHERE xid = ${xid}`,
    signal,
  );
  const stored = rows.map(([id, context, status, created, bytes]) => ({
    id: String(id),
    context: new URLSearchParams(String(context ?? '')),
    status: String(status),
    created: String(created),
    bytes: typeof bytes === 'string' ? Buffer.from(bytes) : bytes,
  }));
  const byId = new Map(stored.map((row) => [row.id, row]));

  /** A record past MySQL's packet limit goes on in other rows. */
  function joinParts({ id, context }: (typeof stored)[number]): Buffer {
    const ids = new Set([id, ...(context.get('subId')?.split(',') ?? [])].filter(Boolean));
    const parts = [...ids].map((partId) => {
      const part = byId.get(partId);
      if (!part) throw corrupt(`subId ${partId}`);
      if (!part.bytes) throw tooLarge();
      return part.bytes;
    });
    if (parts.reduce((size, part) => size + part.length, 0) > MAX_RECORD_BYTES) throw tooLarge();
    return Buffer.concat(parts);
  }

  const mainRows = stored.filter(({ context }) => !context.has('branchId'));
  return mainRows.map((row) => {
    const serializer = row.context.get('serializer') ?? 'jackson';
    const compressor = row.context.get('compressorType') ?? 'NONE';
    let bytes: Buffer | undefined;
    let statements: UndoRecord['statements'];
    try {
      bytes = joinParts(row);
      statements = decodeRecord(bytes, serializer, compressor);
    } catch (error) {
      if (!(error instanceof Problem)) throw error;
      statements = error;
    }
    return {
      branchId: row.id,
      isMarker: row.status === '1',
      serializer,
      compressor,
      bytes,
      createdAt: row.created,
      statements,
    };
  });
}

/** Tables of the same database that have the undo table's telling column. */
async function lookalikes(database: Database, signal: AbortSignal): Promise<{ table: Sql; shown: string }[]> {
  const here = database.address.dialect === 'mysql' ? sql`AND table_schema = DATABASE()` : sql``;
  const { rows } = await database.read(
    sql`SELECT table_schema, table_name FROM information_schema.columns
      WHERE column_name = 'rollback_info' ${here} ORDER BY 2 LIMIT ${MAX_OTHER_TABLES}`,
    signal,
  );
  return rows.map(([schema, table]) => ({ table: name(String(schema), String(table)), shown: String(table) }));
}

export async function readUndoTable(
  database: Database,
  written: string,
  xid: string,
  signal: AbortSignal,
): Promise<UndoTable> {
  const table = database.table(written);
  const records = await attempt(readRecords(database, table, xid, signal));
  if (!isProblem(records)) return { table, records };
  if (records.kind !== 'not-found') throw records;
  for (const other of await lookalikes(database, signal)) {
    const found = await readRecords(database, other.table, xid, signal);
    if (found.length > 0) return { table: other.table, missing: { foundAs: other.shown }, records: found };
  }
  return { table: undefined, missing: { foundAs: undefined }, records: [] };
}

/** The xid of a bare transaction or branch id, for a transaction that the coordinator no longer has. */
export async function xidInUndoTable(database: Database, written: string, id: string, signal: AbortSignal) {
  const { rows } = await database.read(
    sql`SELECT xid FROM ${database.table(written)} WHERE branch_id = ${numeral(id)} OR xid LIKE ${`%:${id}`} LIMIT 1`,
    signal,
  );
  return rows[0]?.[0]?.toString();
}
