// How the outcome of a repair reads.
import type { Ending } from '../pipeline/audit.ts';
import { showStatus } from '../seata/statuses.ts';
import { asData, oneLine } from '../text/data.ts';
import { sentences } from '../text/sentences.ts';
import { paragraphs } from '../text/table.ts';
import type { Report, Result } from './send.ts';

/** What needs someone comes first. */
const order = ['unknown', 'failed', 'retrying', 'not-sent', 'done'];

export function tally(results: Result[], word = (outcome: string) => outcome): string {
  const counts = order.map(
    (outcome) => [results.filter((result) => result.outcome === outcome).length, outcome] as const,
  );
  return counts.flatMap(([count, outcome]) => (count > 0 ? `${count} ${word(outcome)}` : [])).join(', ');
}

export function endingOf({ results }: Report): Ending {
  const [first, ...others] = results;
  if (others.length === 0) return { outcome: first!.outcome, cause: sentences(first!.summary, first!.reason) };
  const outcome = others.every((result) => result.outcome === first!.outcome) ? first!.outcome : 'partial';
  return {
    outcome,
    cause: tally(results),
    results: results.map((result) => ({ xid: result.xid, outcome: result.outcome })),
  };
}

const becauseOf = ({ cause, reason }: Result) => (cause ? ` Cause ${cause}: ${reason}` : '');
const stateOf = ({ xid, status, statusName }: Result) =>
  status === undefined ? xid : `${xid} is ${showStatus({ status, statusName: statusName! })}`;

function showMany(results: Result[]): string {
  const sorted = results.toSorted((a, b) => order.indexOf(a.outcome) - order.indexOf(b.outcome));
  const groups = Map.groupBy(sorted, (result) => `${result.outcome}: ${result.summary}${becauseOf(result)}`);
  const lines = [...groups].flatMap(([heading, members]) => {
    // Where all else is listed, the rest need no names.
    const named = members[0]!.outcome === 'done' && members.length > 10 ? [] : members.map(({ xid }) => `  ${xid}`);
    return [`${members.length} ${heading}`, ...named];
  });
  return paragraphs(`${results.length} transactions: ${tally(results)}.`, asData(lines.map(oneLine).join('\n')));
}

export function showReport({ results, backup }: Report): string {
  const [only] = results;
  const saved = backup && `Backup: ${backup}`;
  if (results.length > 1) return paragraphs(showMany(results), saved);
  const details = [stateOf(only!), ...(only!.details ?? [])];
  return paragraphs(
    `${only!.outcome}: ${only!.summary}${becauseOf(only!)}`,
    asData(details.map(oneLine).join('\n')),
    saved,
  );
}
