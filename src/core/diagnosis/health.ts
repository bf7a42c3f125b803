// The state of every cluster of an environment.
import { t } from '@vscode/l10n';
import { sql } from '../database/sql.ts';
import type { Context } from '../pipeline/context.ts';
import { attempt, isProblem } from '../problem.ts';
import { isAlwaysStuck } from '../seata/attention.ts';
import type { Cluster } from '../seata/cluster.ts';
import type { TransactionRecord } from '../seata/records.ts';
import type { Census, Source } from '../seata/source.ts';
import { globalStatusName, RUNNING } from '../seata/statuses.ts';
import { collectCases } from './collect/cases.ts';
import { failure, partial, type Scope } from './collect/scope.ts';
import { distinctGaps, findingsOf } from './diagnose.ts';
import type { Case, Gap } from './evidence.ts';
import { readLogs } from './logs/read-logs.ts';
import { literalFinder } from './logs/scan.ts';
import { causes, harmless } from './rules/finding.ts';
import { refusalIn } from './signs.ts';

const MAX_DIAGNOSED = 40;
const MAX_HOLDERS_CHECKED = 20;
const EXAMPLES = 3;
const HOT_ROWS = 3;
const HOUR_MS = 3_600_000;

/** One of each kind in turn, so that a single odd case is not lost among thousands that are alike. */
function representatives(stuck: TransactionRecord[]): string[] {
  const oldestFirst = stuck.toSorted((a, b) => a.beginTime - b.beginTime);
  const kinds = Map.groupBy(oldestFirst, (row) => `${row.status} ${row.applicationId} ${row.transactionName}`);
  const turns = [...kinds.values()].flatMap((rows) => rows.map(({ xid }, turn) => ({ xid, turn })));
  return turns
    .sort((a, b) => a.turn - b.turn)
    .slice(0, MAX_DIAGNOSED)
    .map(({ xid }) => xid);
}

function groupByCause(cases: Case[]) {
  const verdicts = cases.map((one) => ({ one, verdict: findingsOf(one)[0]! }));
  // One that has ended since it was listed is no longer anyone's concern.
  const isOver = ({ lookup, lockCount }: Case) => lookup === 'absent' && lockCount === 0;
  const isFine = ({ transaction }: Case) => transaction?.status === RUNNING && !transaction.attention;
  const troubled = verdicts.filter(
    ({ one, verdict }) =>
      !harmless.has(verdict.cause) && !(verdict.cause === 'unknown' && (isOver(one) || isFine(one))),
  );
  return [...Map.groupBy(troubled, ({ verdict }) => verdict.cause)]
    .sort(([a], [b]) => causes.indexOf(a) - causes.indexOf(b))
    .map(([cause, members]) => ({
      cause,
      count: members.length,
      lockCount: members.reduce((sum, { one }) => sum + one.lockCount, 0),
      examples: members.slice(0, EXAMPLES).map(({ one: { xid, transaction } }) => ({
        xid,
        status: transaction?.status,
        transactionName: transaction?.transactionName,
        ageSeconds: transaction?.ageSeconds,
      })),
    }));
}

function summarize({ counts, finished, locks }: Census) {
  const ageOf = (time: number | null | undefined) =>
    time ? Math.max(0, Math.floor((Date.now() - time) / 1000)) : undefined;
  return {
    total: counts.reduce((sum, { count }) => sum + count, 0),
    counts: counts.map((group) => ({ ...group, statusName: globalStatusName(group.status) })),
    finished: {
      cause: finished.overstayed ? ('backlog' as const) : ('residue' as const),
      count: finished.count,
      checked: finished.checked,
      oldestAgeSeconds: ageOf(finished.oldestBegin),
    },
    locks: {
      total: locks.total,
      sampled: locks.sampled,
      tables: locks.tables,
      oldest: locks.oldest.map(({ tableName, pk, xid, gmtCreate }) => ({
        tableName,
        pk,
        xid,
        ageSeconds: ageOf(gmtCreate),
      })),
    },
  };
}

async function checkCluster(scope: Scope, source: Source) {
  const census = await attempt(source.census(scope.context.zone));
  if (isProblem(census)) return { cluster: source.label, gaps: [failure(census.toJSON())] };
  const suspects = representatives(census.stuck);
  const holders = census.unknownHolders.slice(0, MAX_HOLDERS_CHECKED);
  // The others are asked only about locks with no transaction here, as clusters may share a lock table.
  const asked = holders.length > 0 ? scope : { ...scope, sources: [source] };
  const cases = await collectCases(asked, [...suspects, ...holders], { contents: census.contents });
  const here = cases.filter(({ cluster = source.label, transaction }) => !transaction || cluster === source.label);

  const gaps: Gap[] = [...census.gaps.map(partial), ...cases.flatMap((one) => one.gaps)];
  if (census.notice) gaps.push({ what: census.notice, mend: t`Start the coordinator.`, failed: false });
  const moreHolders = census.unknownHolders.length - holders.length;
  if (moreHolders > 0) {
    gaps.push({
      what: t`${moreHolders} more holders of locks, which may be orphans.`,
      mend: t`List them with queryGlobalLock.`,
      failed: true,
    });
  }
  const { total, sampled = total } = census.locks;
  if (sampled < total) {
    const what = t`${total - sampled} locks that were not read, which may be orphans.`;
    gaps.push({ what, mend: t`Set ${'seata.store.url'}.`, failed: true });
  }
  // A holder may be among the stuck ones that were only counted.
  const counted = here.filter(
    ({ xid, transaction }) => holders.includes(xid) && transaction && isAlwaysStuck(transaction.status),
  );
  const undiagnosed =
    census.stuckTotal - suspects.length - Math.min(counted.length, census.stuckTotal - census.stuck.length);
  const report = { ...summarize(census), stuck: groupByCause(here), undiagnosed };
  return { cluster: source.label, report, gaps };
}

/** The rows that were refused most often, in the coordinators' logs that were written to in the last hour or two. */
async function hottestRows({ env, signal }: Context) {
  const refusals = new Map<string, number>();
  function visit(entry: string): boolean {
    const row = refusalIn(entry)?.lockKeys;
    if (row && (refusals.has(row) || refusals.size < 100_000)) refusals.set(row, (refusals.get(row) ?? 0) + 1);
    return true;
  }
  const sources = env.logs.filter(({ application }) => !application);
  const scanFor = () => ({ find: literalFinder(['Global lock on [']), visit });
  const { gaps } = await readLogs(sources, { since: Date.now() - HOUR_MS, signal, scanFor });
  const rows = [...refusals].sort(([, a], [, b]) => b - a).slice(0, HOT_ROWS);
  return { rows: rows.map(([row, count]) => ({ row, refusals: count })), gaps: gaps.map(partial) };
}

/** A NamingServer lists a dead node for a while. Where no node can be reached at all, the network may be the reason. */
async function problemsOf({ nodes, namingServer }: Cluster): Promise<string[]> {
  if (namingServer && nodes.length === 0) return [t`No coordinator is running.`];
  const isProbed = namingServer && nodes.length > 1;
  const answers = await Promise.all(
    nodes.map(async (node) => node.problem ?? (isProbed && attempt(node.endpoint.shape()))),
  );
  const problems = answers.filter(isProblem);
  return isProbed && problems.length === nodes.length ? [] : problems.map(({ message }) => message);
}

/** With nothing stuck, no diagnosis would read these, and one that is down would pass for healthy. */
async function silentAmong(probes: Promise<unknown>[]): Promise<Gap[]> {
  const answers = await Promise.all(probes.map(attempt<unknown>));
  return answers
    .filter(isProblem)
    .flatMap((problem) => (problem.kind === 'unsupported' ? [] : failure(problem.toJSON())));
}

export type Health = Awaited<ReturnType<typeof checkHealth>>;

export async function checkHealth(context: Context) {
  const { env, signal } = context;
  const seata = await context.seata();
  // The databases connect while the coordinator checks the password.
  const silentDatabases = silentAmong(
    env.databases.map(async (login) => (await context.database(login)).read(sql`SELECT 1`, signal)),
  );
  // It is not awaited where the coordinator fails first.
  silentDatabases.catch(() => {});
  const topology = await seata.topology(signal);
  const { sources, gaps } = await seata.clusters(undefined, signal);
  const scope = { context, sources, gaps: gaps.map(partial) };
  const [problems, checked, hot, ...silent] = await Promise.all([
    Promise.all(topology.clusters.map(problemsOf)),
    Promise.all(sources.map((source) => checkCluster(scope, source))),
    hottestRows(context),
    silentDatabases,
    silentAmong(topology.clusters.map(async ({ store }) => store?.hasAny(undefined, signal))),
  ]);
  const down = topology.clusters.flatMap(({ label }, at) =>
    problems[at]!.map((problem) => ({ cluster: label, problem })),
  );
  const clusters = checked.flatMap(({ cluster, report }) => (report ? { cluster, ...report } : []));
  const notChecked = distinctGaps([
    ...scope.gaps,
    ...checked.flatMap((one) => one.gaps),
    ...hot.gaps,
    ...silent.flat(),
  ]);
  const needsAttention = down.length > 0 || clusters.some(({ stuck, undiagnosed }) => stuck.length + undiagnosed > 0);
  const verdict: 'attention' | 'unknown' | 'healthy' = needsAttention
    ? 'attention'
    : notChecked.some(({ failed }) => failed)
      ? 'unknown'
      : 'healthy';
  return {
    verdict,
    clusters,
    nodesDown: down,
    hottestRows: hot.rows,
    notChecked,
  };
}
