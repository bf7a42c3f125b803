// How transactions and locks read in a reply. An id is never cut or made relative, so a model can copy it as it is.
import { asData } from '../text/data.ts';
import { layOut, paragraphs, type Bundle, type Columns } from '../text/table.ts';
import { duration, wallClock } from '../text/time.ts';
import type { Lock } from './locks.ts';
import { shortResource } from './resource.ts';
import { showStatus } from './statuses.ts';
import type { Branch, Transaction } from './transaction.ts';

/** A shorter table has each value whole in its row. */
const LONG_TABLE = 8;

type Held = Pick<Transaction, 'xid' | 'transactionId'>;

/** Whether the rows are many, and each one's id stands for one xid. */
function goesById(rows: Held[]): boolean {
  if (rows.length < LONG_TABLE) return false;
  const xids = new Map(rows.map((row) => [row.transactionId, row.xid]));
  return rows.every(({ xid, transactionId: id }) => /^\d+$/.test(id) && xid.endsWith(`:${id}`) && xids.get(id) === xid);
}

const xidColumns = (byId: boolean): Columns<Held> =>
  byId
    ? { id: (row) => row.transactionId, xid: (row) => `${row.xid.slice(0, -row.transactionId.length)}{id}` }
    : { xid: (row) => row.xid };

function timeColumns<Row>(rows: Row[], name: string, isoOf: (row: Row) => string | undefined): Columns<Row> {
  if (rows.length < LONG_TABLE) return { [name]: (row) => wallClock(isoOf(row) ?? '') };
  return { date: (row) => isoOf(row)?.slice(0, 10), [name]: (row) => isoOf(row)?.slice(11, 19) };
}

const changed = ({ changedAfterSeconds: seconds }: Transaction | Lock) =>
  seconds ? `${seconds > 0 ? '+' : ''}${seconds}s` : undefined;

const bundled = <Row>(rows: Row[], columns: Columns<Row>, bundles: Bundle<Row>[]) =>
  layOut(rows, columns, rows.length < LONG_TABLE ? [] : bundles);

const byCoordinator = { name: 'tc', columns: ['xid'] };
const byStatus = { name: 'code', columns: ['status', 'attention'], code: (row: { status: number }) => row.status };

function layOutTransactions(rows: Transaction[], byId: boolean) {
  const columns: Columns<Transaction> = {
    ...xidColumns(byId),
    status: showStatus,
    attention: (row) => row.attention,
    application: (row) => row.applicationId,
    name: (row) => row.transactionName,
    vGroup: (row) => row.vGroup,
    ...timeColumns(rows, 'began', (row) => row.beginTime),
    changed,
    age: (row) => duration(row.ageSeconds),
    timeout: (row) => `${row.timeoutMs / 1000}s`,
    data: (row) => row.applicationData,
    branches: (row) => row.branches?.length,
  };
  const byKind = { name: 'kind', columns: ['application', 'name', 'vGroup', 'timeout'] };
  return bundled(rows, columns, [...(byId ? [byCoordinator] : []), byStatus, byKind]);
}

function layOutBranches(rows: Branch[]) {
  const columns: Columns<Branch> = {
    branchId: (row) => row.branchId,
    type: (row) => row.branchType,
    status: showStatus,
    resource: (row) => row.resourceId,
    client: (row) => row.clientId,
    // An AT branch's data is only Seata's own few flags. A TCC branch's holds the business keys.
    flags: (row) => (row.branchType === 'AT' ? row.applicationData : undefined),
    data: (row) => (row.branchType === 'AT' ? undefined : row.applicationData),
  };
  return bundled(rows, columns, [
    byStatus,
    { name: 'on', columns: ['type', 'resource'], code: (row) => shortResource(row.resourceId) },
    { name: 'rm', columns: ['client'] },
    { name: 'mode', columns: ['flags'] },
  ]);
}

const indent = (line: string) => `  ${line}`;
const framed = (lines: string[], byId: boolean) =>
  paragraphs(asData(lines.join('\n')), byId && 'Tools take id as xid.');

/** Each transaction's branches are indented below it. */
export function showTransactions(transactions: Transaction[]): string {
  if (transactions.length === 0) return '';
  const byId = goesById(transactions);
  const outer = layOutTransactions(transactions, byId);
  const allBranches = transactions.flatMap((row) => row.branches ?? []);
  const inner = allBranches.length > 0 ? layOutBranches(allBranches) : { head: [], lines: [] };
  const lines = transactions.flatMap((row, index) => [
    outer.lines[index]!,
    ...inner.lines.splice(0, row.branches?.length ?? 0).map(indent),
  ]);
  return framed([...outer.head, ...inner.head.map(indent), ...lines], byId);
}

export function showLocks(locks: Lock[]): string {
  if (locks.length === 0) return '';
  // A few holders cost less with their whole xids, each said once.
  const byId = goesById(locks) && new Set(locks.map(({ xid }) => xid)).size * 2 > locks.length;
  const columns: Columns<Lock> = {
    pk: (row) => row.pk,
    table: (row) => row.tableName,
    ...xidColumns(byId),
    branchId: (row) => row.branchId,
    resource: (row) => row.resourceId,
    ...timeColumns(locks, 'since', (row) => row.lockedAt),
    changed,
  };
  const byResource: Bundle<Lock> = { name: 'on', columns: ['resource'], code: (row) => shortResource(row.resourceId) };
  const { head, lines } = bundled(locks, columns, [
    byId ? byCoordinator : { name: 'holder', columns: ['xid'] },
    byResource,
  ]);
  return framed([...head, ...lines], byId);
}
