// The queries of a cluster, answered from its tables.
import { t } from '@vscode/l10n';
import { joined, numeral, sql, type Sql } from '../../database/sql.ts';
import type { Paging } from '../../paging.ts';
import { HIDDEN } from '../../text/redact.ts';
import { attentionKinds, statusesOf } from '../attention.ts';
import { toLock, type LockFilter } from '../locks.ts';
import type { Queries } from '../source.ts';
import type { TimeRange } from '../time-range.ts';
import { toTransaction } from '../transaction.ts';
import { isBareId, type View } from '../transactions.ts';
import { takeCensus } from './census.ts';
import {
  attentionRank,
  epochSeconds,
  lockColumns,
  toLockRecord,
  toTransactionRecord,
  transactionColumns,
} from './rows.ts';
import type { Fields, Store, Tables } from './store.ts';

type Condition = Sql | undefined;

function where(conditions: Condition[]): Sql {
  const given = conditions.filter((condition) => condition !== undefined);
  return given.length > 0 ? sql`WHERE ${joined(given, ' AND ')}` : sql``;
}

const equals = (column: Sql, value: string | undefined) => (value === undefined ? value : sql`${column} = ${value}`);
const idEquals = (column: Sql, id: string | undefined) => (id === undefined ? id : sql`${column} = ${numeral(id)}`);
const xidEquals = (xid: string | undefined) =>
  isBareId(xid) ? idEquals(sql`transaction_id`, xid) : equals(sql`xid`, xid);

/** MySQL would match another letter case. */
const exactly = ({ isMysql }: Tables, column: Sql, value: string | undefined) =>
  equals(isMysql ? sql`CONVERT(${column} USING utf8mb4) COLLATE utf8mb4_bin` : column, value);

const between = (milliseconds: Sql, range: TimeRange | undefined): Condition[] => [
  range && Number.isFinite(range.from) ? sql`${milliseconds} >= ${range.from}` : undefined,
  range && Number.isFinite(range.to) ? sql`${milliseconds} <= ${range.to}` : undefined,
];

const limited = ({ pageNum, pageSize }: Paging) => sql`LIMIT ${pageSize} OFFSET ${(pageNum - 1) * pageSize}`;

/** A model only ever sees a resource id with stars for its password. */
function resourceIs(resourceId: string | undefined): Condition {
  if (!resourceId?.includes(HIDDEN)) return equals(sql`resource_id`, resourceId);
  return sql`resource_id LIKE ${resourceId.replace(/[!%_]/g, '!$&').replaceAll(HIDDEN, '%')} ESCAPE '!'`;
}

const lockConditions = (tables: Tables, filter: LockFilter, zone: string) => [
  xidEquals(filter.xid),
  idEquals(sql`transaction_id`, filter.transactionId),
  idEquals(sql`branch_id`, filter.branchId),
  equals(sql`LOWER(table_name)`, filter.tableName?.toLowerCase()),
  exactly(tables, sql`pk`, filter.pk),
  resourceIs(filter.resourceId),
  ...between(sql`${epochSeconds(sql`gmt_create`, tables, zone)} * 1000`, filter.range),
];

export function storeQueries(store: Store, signal: AbortSignal): Queries {
  const read = (build: (tables: Tables) => Sql) => store.read(build, signal);

  /** A first page that is not full is its own count. */
  async function page(from: (tables: Tables) => Sql, columns: (tables: Tables) => Sql, order: Sql, paging: Paging) {
    const { pageNum, pageSize } = paging;
    const rows = await read(
      (tables) => sql`SELECT ${columns(tables)} FROM ${from(tables)} ORDER BY ${order} ${limited(paging)}`,
    );
    const isWhole = pageNum === 1 && rows.length < pageSize;
    const [counted] = isWhole ? [] : await read((tables) => sql`SELECT COUNT(*) AS total FROM ${from(tables)}`);
    return { rows, total: Number(counted?.total ?? rows.length), pageNum, pageSize, incomplete: [] };
  }

  const readBranches = (xids: string[]) =>
    read(
      ({ branch }) => sql`SELECT xid, branch_id, branch_type, status, resource_id, client_id, application_data
        FROM ${branch} WHERE xid IN (${joined(xids)})`,
    );

  async function present(rows: Fields[], view: View, alreadyRead?: Fields[]) {
    const wanted = view.withBranch && rows.length > 0;
    const branches = alreadyRead ?? (wanted ? await readBranches(rows.map(({ xid }) => xid!)) : []);
    const byXid = Map.groupBy(branches, ({ xid }) => xid);
    const moment = { ...view, now: Date.now() };
    return rows.map((row) => toTransaction(toTransactionRecord(row, byXid.get(row.xid) ?? []), moment));
  }

  /** An AT branch that is not committed holds locks. With none in the table, they are in another store. */
  async function locksKeptElsewhere(): Promise<string[]> {
    const [branch] = await read(
      (tables) => sql`SELECT b.xid FROM ${tables.branch} b JOIN ${tables.global} g ON g.xid = b.xid
        WHERE b.branch_type = 'AT' AND g.status IN (1, 5, 7, 12, 14) AND NOT EXISTS (SELECT 1 FROM ${tables.lock}) LIMIT 1`,
    );
    return branch
      ? [t`The lock table is empty although AT branches are open, so locks may be kept elsewhere. Set seata.url.`]
      : [];
  }

  const newestFirst = sql`begin_time DESC, transaction_id DESC`;
  return {
    async transactions({ xid, applicationId, transactionName, status, range }, view) {
      const from = (tables: Tables) =>
        sql`${tables.global} ${where([
          xidEquals(xid),
          exactly(tables, sql`application_id`, applicationId),
          exactly(tables, sql`transaction_name`, transactionName),
          status === undefined ? status : sql`status = ${status}`,
          ...between(sql`begin_time`, range),
        ])}`;
      const [{ rows, ...found }, branches] = await Promise.all([
        page(from, (tables) => transactionColumns(tables, view.zone), newestFirst, view),
        xid && !isBareId(xid) && view.withBranch ? readBranches([xid]) : undefined,
      ]);
      return { ...found, transactions: await present(rows, view, branches) };
    },

    async abnormal(range, view) {
      const rank = attentionRank(Date.now());
      const statuses = joined(Object.values(statusesOf).flat());
      const filter = where([
        sql`status IN (${statuses})`,
        sql`${rank} IS NOT NULL`,
        ...between(sql`begin_time`, range),
      ]);
      const [rows, ranks] = await Promise.all([
        read(
          (tables) => sql`SELECT ${transactionColumns(tables, view.zone)} FROM ${tables.global} ${filter}
            ORDER BY ${rank}, ${newestFirst} ${limited(view)}`,
        ),
        read(({ global }) => sql`SELECT ${rank} AS place, COUNT(*) AS total FROM ${global} ${filter} GROUP BY 1`),
      ]);
      const counts = { failed: 0, retrying: 0, paused: 0, overdue: 0 };
      for (const { place, total } of ranks) counts[attentionKinds[Number(place)]!] = Number(total);
      const total = ranks.reduce((sum, row) => sum + Number(row.total), 0);
      const { pageNum, pageSize } = view;
      return { counts, total, pageNum, pageSize, incomplete: [], transactions: await present(rows, view) };
    },

    async locks(filter, view) {
      const { zone } = view;
      const from = (tables: Tables) => sql`${tables.lock} ${where(lockConditions(tables, filter, zone))}`;
      const order = sql`gmt_create DESC, transaction_id DESC, branch_id, LENGTH(pk), pk`;
      const { rows, ...found } = await page(from, (tables) => lockColumns(tables, zone), order, view);
      const incomplete = found.total === 0 ? await locksKeptElsewhere() : [];
      return { ...found, incomplete, locks: rows.map((row) => toLock(toLockRecord(row), zone)) };
    },

    async xidOf(digits) {
      const id = numeral(digits);
      const [row] = await read(
        ({ global, branch, lock }) => sql`SELECT xid FROM ${global} WHERE transaction_id = ${id}
          UNION SELECT xid FROM ${branch} WHERE branch_id = ${id}
          UNION SELECT xid FROM ${lock} WHERE branch_id = ${id} OR transaction_id = ${id}`,
      );
      return { xid: row?.xid, gaps: [] };
    },

    census: (zone) => takeCensus(store, signal, zone),
    knowsTransactions: () => store.hasAny(undefined, signal),
  };
}
