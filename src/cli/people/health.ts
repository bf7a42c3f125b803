import { t } from '@vscode/l10n';
import type { Health } from '../../core/diagnosis/health.ts';
import { healthCheck } from '../../core/operations/health-check.ts';
import { toProblem } from '../../core/problem.ts';
import { statusesOf } from '../../core/seata/attention.ts';
import { showStatus } from '../../core/seata/statuses.ts';
import { sentences } from '../../core/text/sentences.ts';
import { duration } from '../../core/text/time.ts';
import { causeLabel } from '../../pages/incident/words.ts';
import { healthCodes } from '../exit.ts';
import { showProblem } from '../failure.ts';
import { paint, prose, sections, table, type Lines } from './layout.ts';
import { showGaps, showNext } from './notes.ts';
import type { Reply, Session, Work } from './run.ts';

type Level = keyof typeof healthCodes;
type Report = Health['clusters'][number];

const tones = { ok: 'good', warning: 'warn', critical: 'bad', unknown: 'warn' } as const;

/** Monitoring reads the first line of stdout, so it is never broken, and its first word is never translated. */
const firstLine = (session: Session, level: Level, summary: string) =>
  `${paint(tones[level], level.toUpperCase())}: ${paint('plain', session.labelled(summary))}`;

const hasBacklog = ({ finished }: Report) => finished.count > 0 && finished.cause === 'backlog';

const isGrave = ({ stuck, counts }: Report) =>
  stuck.some(({ cause }) => causeLabel(cause).tone === 'bad') ||
  counts.some(({ status }) => statusesOf.failed.includes(status));

function levelOf({ verdict, clusters, nodesDown }: Health): Level {
  if (verdict === 'attention') return nodesDown.length > 0 || clusters.some(isGrave) ? 'critical' : 'warning';
  if (verdict === 'unknown') return 'unknown';
  return clusters.some(hasBacklog) ? 'warning' : 'ok';
}

function summaryOf({ verdict, clusters, nodesDown }: Health, isPartial: boolean): string {
  if (verdict === 'unknown') return t`Nothing stuck was found, but not everything could be read.`;
  const sum = (count: (report: Report) => number) => clusters.reduce((all, report) => all + count(report), 0);
  const stuck = sum((report) => report.stuck.reduce((all, { count }) => all + count, 0));
  const undiagnosed = sum((report) => report.undiagnosed);
  return sentences(
    verdict === 'healthy' && t`Nothing is stuck.`,
    stuck > 0 && t`Stuck transactions: ${stuck}.`,
    undiagnosed > 0 && t`Not diagnosed, and perhaps stuck: ${undiagnosed}.`,
    nodesDown.length > 0 && t`Nodes down: ${nodesDown.length}.`,
    clusters.some(hasBacklog) && t`The coordinator's clean-up is behind.`,
    isPartial && t`Not everything could be read.`,
  );
}

const aged = (seconds: number | undefined) => (seconds === undefined ? undefined : duration(seconds));
const fact = (text: string) => prose(text, { lead: '  ' });

function showCluster(report: Report): Lines[] {
  const { cluster, total, counts, stuck, finished, locks } = report;
  const byStatus = counts.map((group) => `${showStatus(group)} ×${group.count}`).join(', ');
  const tables = locks.tables.map((one) => `${one.table} ×${one.count}`).join(', ');
  const facts = [
    paint('heading', cluster),
    fact(sentences(t`Transactions: ${total}.`, byStatus)),
    fact(
      sentences(
        t`Locks: ${locks.total}.`,
        locks.sampled !== undefined && t`Of the ${locks.sampled} that were read:`,
        tables,
      ),
    ),
    hasBacklog(report) &&
      fact(t`Finished rows not yet removed: ${finished.count}. See the coordinator's log and store.db.queryLimit.`),
  ];
  const groups = stuck.map(({ cause, count, lockCount, examples }) => {
    const { text, tone } = causeLabel(cause);
    const rows = table(
      examples,
      [
        ['xid', (one) => one.xid],
        [t`Age`, (one) => aged(one.ageSeconds)],
        [t`Name`, (one) => one.transactionName],
      ],
      4,
    );
    return [
      `  ${paint(tone, text)}  ${sentences(t`Transactions: ${count}.`, t`Locks: ${lockCount}.`)}`,
      ...rows.slice(1),
      count > examples.length && `    ${t`And ${count - examples.length} more.`}`,
    ];
  });
  return [facts, ...groups];
}

function show(session: Session, { clusters, nodesDown, hottestRows, notChecked }: Health): Lines[] {
  const example = clusters.flatMap(({ stuck }) => stuck)[0]?.examples[0];
  const refused = hottestRows.map(({ row, refusals }) => `${row} ×${refusals}`).join(', ');
  const crowded = clusters.find(({ undiagnosed }) => undiagnosed > 0);
  const listing = { abnormal: true, cluster: clusters.length > 1 && crowded?.cluster };
  return [
    nodesDown.map(({ cluster, problem }) => prose(`${cluster}: ${problem}`, { style: 'bad' })),
    ...clusters.flatMap(showCluster),
    [refused && prose(t`Rows most often refused in recent logs: ${refused}`)],
    showGaps(notChecked),
    example ? showNext(t`For the evidence and the remedies:`, session.command('diagnose', [example.xid])) : [],
    crowded ? showNext(t`To list them all:`, session.command('transactions', [], listing)) : [],
  ];
}

function couldNotCheck(session: Session, error: unknown): Reply {
  const problem = toProblem(error).toJSON();
  const [, ...rest] = showProblem(problem, process.stdout);
  return {
    value: { level: 'unknown', error: problem },
    text: () => sections([firstLine(session, 'unknown', problem.cause), ...rest]),
    code: healthCodes.unknown,
  };
}

async function check(session: Session, quiet = false): Promise<Reply> {
  const result = await session.perform(healthCheck, {});
  const level = levelOf(result);
  const isPartial = result.notChecked.some(({ failed }) => failed);
  return {
    value: { level, ...result },
    text: () => sections([firstLine(session, level, summaryOf(result, isPartial))], ...show(session, result)),
    isPartial,
    code: healthCodes[level],
    isSilent: quiet && level === 'ok',
  };
}

export const health: Work<{ quiet?: boolean }> = (session, { quiet }) =>
  check(session, quiet).catch((error: unknown) => couldNotCheck(session, error));
