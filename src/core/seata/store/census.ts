// A census from the tables, which the database can count whole.
import { joined, sql, type Sql } from '../../database/sql.ts';
import { endingStatuses, LINGER_MS, PHASE_TWO_MS } from '../attention.ts';
import { LOCKS_SHOWN, MAX_STUCK_OF_A_STATUS, type Census } from '../source.ts';
import { attentionRank, lockColumns, toLockRecord, toTransactionRecord, transactionColumns } from './rows.ts';
import type { Fields, Store, Tables } from './store.ts';

const MAX_HOLDERS = 1000;

const sum = (rows: Fields[], column: string) => rows.reduce((total, row) => total + Number(row[column] ?? 0), 0);

export async function takeCensus(store: Store, signal: AbortSignal, zone: string): Promise<Census> {
  const read = (build: (tables: Tables) => Sql) => store.read(build, signal);
  const now = Date.now();
  // isSuspect() in SQL.
  const isSuspect = sql`CASE WHEN status = 1 THEN ${attentionRank(now)} IS NOT NULL
    ELSE status NOT IN (${joined(endingStatuses)}) OR begin_time < ${now - PHASE_TWO_MS} END`;
  const isFinished = ({ branch }: Tables) =>
    sql`status IN (${joined(endingStatuses)}) AND NOT EXISTS (SELECT 1 FROM ${branch} b WHERE b.xid = g.xid)`;

  const [groups, oldest, tables, holders] = await Promise.all([
    read(
      (all) => sql`SELECT status, CASE WHEN ${isFinished(all)} THEN 1 ELSE 0 END AS finished, COUNT(*) AS total,
        COUNT(CASE WHEN ${isSuspect} THEN 1 END) AS stuck, MIN(begin_time) AS oldest, MIN(begin_time + timeout) AS due
        FROM ${all.global} g GROUP BY 1, 2 ORDER BY 1`,
    ),
    read(
      (all) =>
        sql`SELECT ${lockColumns(all, zone)} FROM ${all.lock} ORDER BY gmt_create, branch_id LIMIT ${LOCKS_SHOWN}`,
    ),
    read(({ lock }) => sql`SELECT table_name, COUNT(*) AS total FROM ${lock} GROUP BY 1 ORDER BY 2 DESC`),
    read(
      ({ lock, global }) => sql`SELECT held.xid FROM ${lock} held LEFT JOIN ${global} known ON known.xid = held.xid
        WHERE known.xid IS NULL GROUP BY 1 ORDER BY MIN(held.gmt_create) LIMIT ${MAX_HOLDERS}`,
    ),
  ]);
  const finished = groups.filter((group) => group.finished === '1');
  const unfinished = groups.filter((group) => group.finished !== '1' && group.stuck !== '0');
  const stuck = unfinished.map(({ status }) =>
    read(
      (all) => sql`SELECT ${transactionColumns(all, zone)} FROM ${all.global} WHERE status = ${Number(status)}
        AND ${endingStatuses.includes(Number(status)) ? sql`xid IN (SELECT xid FROM ${all.branch}) AND` : sql``}
        ${isSuspect} ORDER BY begin_time LIMIT ${MAX_STUCK_OF_A_STATUS}`,
    ),
  );
  return {
    counts: [...Map.groupBy(groups, ({ status }) => Number(status))].map(([status, rows]) => ({
      status,
      count: sum(rows, 'total'),
    })),
    stuck: (await Promise.all(stuck)).flat().map((row) => toTransactionRecord(row)),
    stuckTotal: sum(unfinished, 'stuck'),
    finished: {
      count: sum(finished, 'total'),
      checked: sum(finished, 'total'),
      overstayed: finished.some(({ due }) => Number(due) + LINGER_MS < now),
      oldestBegin: finished.length > 0 ? Math.min(...finished.map((group) => Number(group.oldest))) : undefined,
    },
    locks: {
      total: sum(tables, 'total'),
      oldest: oldest.map(toLockRecord),
      tables: tables.slice(0, LOCKS_SHOWN).map((row) => ({ table: row.table_name ?? '', count: Number(row.total) })),
    },
    unknownHolders: holders.flatMap(({ xid }) => xid ?? []),
    gaps: [],
  };
}
