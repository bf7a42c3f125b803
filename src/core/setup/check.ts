// The outcome of testing one part of an environment.
import { t } from '@vscode/l10n';
import { attempt, isProblem, type ProblemReport } from '../problem.ts';
import { kindName, type Kind } from './draft.ts';

export type CheckedPart = Kind | 'configuration' | 'login' | 'coordinator' | 'naming-server' | 'undo' | 'logs' | 'home';

/** `partly` is a part that answers, and lacks something or could not be tested in full. */
export type Verdict =
  | { status: 'works'; found: string }
  | { status: 'partly'; found: string; next: string }
  | { status: 'fails'; problem: ProblemReport }
  | { status: 'unset'; next: string };

export interface Tested {
  part: CheckedPart;
  /** The key of the address or the source that was tested. */
  setting?: string;
  target?: string;
}

/** What reads alone can tell of a cluster's coordinators. */
export interface ServerFacts {
  hasRepairApi: boolean;
  /** `other` is file, raft or redis, which send the same rows. An empty store shows nothing. */
  store: 'db' | 'redis' | 'other' | 'unknown';
}

export type Check = Tested & Verdict & { server?: ServerFacts };

export const marks = { works: '✓', partly: '!', fails: '✗', unset: '-' };

export async function check(tested: Tested, test: () => Promise<Verdict & Pick<Check, 'server'>>): Promise<Check> {
  const verdict = await attempt(test());
  return { ...tested, ...(isProblem(verdict) ? { status: 'fails', problem: verdict.toJSON() } : verdict) };
}

export function partName(part: CheckedPart): string {
  const others: Record<string, string> = {
    configuration: t`Configuration`,
    login: t`Seata login`,
    coordinator: t`Coordinator`,
    'naming-server': 'NamingServer',
    undo: t`Undo table`,
    logs: t`Logs`,
    home: t`Home folder`,
  };
  return others[part] ?? kindName(part as Kind);
}

export const statusName = ({ status }: Verdict) =>
  ({ works: t`works`, partly: t`works in part`, fails: t`fails`, unset: t`not configured` })[status];

export function purposeOf(part: CheckedPart): string {
  const seata = t`Gives transactions, locks and diagnoses.`;
  const dubbo = t`Lets you find and call Dubbo services.`;
  const rows = t`Lets a diagnosis show which rows block a rollback.`;
  return {
    configuration: t`Everything else needs it.`,
    seata,
    coordinator: seata,
    'naming-server': seata,
    login: seata,
    store: t`Answers when the coordinators are down, and searches faster.`,
    database: rows,
    undo: rows,
    logs: t`Lets a diagnosis quote the errors behind a failure.`,
    home: t`Holds the audit log, without which no repair or write is sent.`,
    registry: dubbo,
    admin: dubbo,
  }[part];
}

/** What was found or what is wrong, and then the mend. */
export function linesOf(verdict: Verdict): string[] {
  if (verdict.status !== 'fails')
    return ['found' in verdict ? verdict.found : [], 'next' in verdict ? verdict.next : []].flat();
  const { cause, detail, next } = verdict.problem;
  return [cause, detail ?? [], next].flat();
}

export function tally(checks: Check[]): string {
  const count = (wanted: Check['status']) => checks.filter(({ status }) => status === wanted).length;
  const [failing, partial] = [count('fails'), count('partly')];
  if (failing > 0) return t`Failing: ${failing} of ${checks.length - count('unset')}.`;
  return partial > 0 ? t`Nothing fails. Working only in part: ${partial}.` : t`All that is configured works.`;
}
