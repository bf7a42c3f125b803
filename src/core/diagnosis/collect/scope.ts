import { t } from '@vscode/l10n';
import type { Context } from '../../pipeline/context.ts';
import { attempt, isProblem, type ProblemReport } from '../../problem.ts';
import type { ClusterChoice } from '../../seata/seata.ts';
import type { Source } from '../../seata/source.ts';
import { sentences } from '../../text/sentences.ts';
import type { Gap } from '../evidence.ts';

/** Where one call looks. */
export interface Scope {
  context: Context;
  sources: Source[];
  /** What keeps the sources from being all that there are. With any, no transaction is known to be absent. */
  gaps: Gap[];
}

export const failure = ({ cause, next, detail }: Omit<ProblemReport, 'kind'>): Gap => ({
  what: sentences(cause, detail),
  mend: next,
  failed: true,
});

export const partial = (what: string): Gap => ({ what, mend: t`Ask again once that is mended.`, failed: true });
export const unconfigured = (what: string, key: string): Gap => ({ what, mend: t`Set ${key}.`, failed: false });

/** Without a coordinator, databases and logs can still decide much. A wrong choice of cluster is an error. */
export async function openScope(context: Context, choice: ClusterChoice | undefined): Promise<Scope> {
  const found = await attempt(context.seata().then((seata) => seata.clusters(choice, context.signal)));
  if (!isProblem(found)) return { context, sources: found.sources, gaps: found.gaps.map(partial) };
  const { databases, logs } = context.env;
  if (databases.length + logs.length === 0 || (choice && found.kind === 'not-found')) throw found;
  return { context, sources: [], gaps: [failure(found.toJSON())] };
}
