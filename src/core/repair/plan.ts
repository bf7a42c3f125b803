// Does all that can be done without sending: reads each target, checks it, and finds the way to it.
import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import { collectCases, WHOLE_EXTENT } from '../diagnosis/collect/cases.ts';
import { toXid } from '../diagnosis/collect/ids.ts';
import { toEvidence } from '../diagnosis/collect/index.ts';
import { openScope, type Scope } from '../diagnosis/collect/scope.ts';
import { findingsOf } from '../diagnosis/diagnose.ts';
import { saveEvidence } from '../diagnosis/evidence-file.ts';
import type { Case } from '../diagnosis/evidence.ts';
import { readId } from '../diagnosis/target.ts';
import type { Plan, State } from '../operations/operation.ts';
import type { Context } from '../pipeline/context.ts';
import { attempt, isProblem, Problem } from '../problem.ts';
import { directionOf } from '../seata/statuses.ts';
import { checkPreconditions, refusal } from './preconditions.ts';
import { proposalFor } from './proposal.ts';
import { standingOf, type Request, type Subject } from './request.ts';
import { findWay, type Way } from './route.ts';
import { sendAll, type Report } from './send.ts';

const AT_ONCE = 8;

export interface Target extends Subject {
  way: Way;
}

export interface LeftOut {
  xid: string;
  problem: Problem;
}

/** Once a transaction is committing, others are free to change its rows. */
function stateOf({ found, way }: Target): string {
  const verdicts =
    directionOf(found.transaction?.status) === 'commit'
      ? []
      : found.undo.map(({ branchId, verdict }) => [branchId, verdict]);
  return JSON.stringify([
    standingOf(found),
    verdicts,
    way.via,
    way.via === 'store' ? [way.label, way.script] : found.cluster,
  ]);
}

async function toTarget(request: Request, found: Case, { sources, context }: Scope): Promise<Target> {
  const subject = { found, findings: findingsOf(found) };
  checkPreconditions(request, subject);
  const { cluster } = sources.find(({ label }) => label === found.cluster)!;
  return { ...subject, way: await findWay(request, found, cluster, context) };
}

/** One problem for a set of which nothing can be done. */
function noneLeft([first, ...others]: LeftOut[]): Problem {
  if (others.length === 0) return first!.problem;
  const reasons = [...Map.groupBy([first!, ...others], ({ problem }) => problem.message)];
  const detail = reasons
    .map(([reason, { length, 0: example }]) => `${length} × ${reason} (${example!.xid})`)
    .join('\n');
  return refusal(
    t`None of the ${others.length + 1} transactions can be repaired so.`,
    t`Call it for one of them to see the next step.`,
    detail,
  );
}

/** With `approved`, a transaction that is no longer as it was shown is left out. */
export async function planRepair(request: Request, context: Context, approved?: State): Promise<Plan<Report>> {
  const scope = await openScope(context, request.choice);
  const turn = pLimit(AT_ONCE);
  const resolved = await turn.map(request.ids.map(readId), async (id) => ({
    id,
    xid: await attempt(toXid(scope, id)),
  }));
  const leftOut: LeftOut[] = resolved.flatMap(({ id, xid }) => (isProblem(xid) ? { xid: id, problem: xid } : []));
  const xids = [...new Set(resolved.flatMap(({ xid }) => (isProblem(xid) ? [] : xid)))];
  const cases = await collectCases(scope, xids, { extent: WHOLE_EXTENT, watches: !approved });

  const targets: Target[] = [];
  for (const [at, target] of (await turn.map(cases, (found) => attempt(toTarget(request, found, scope)))).entries()) {
    const { xid } = cases[at]!;
    if (approved?.has(xid) && (isProblem(target) || approved.get(xid) !== stateOf(target))) {
      const now = isProblem(target) ? target.message : undefined;
      leftOut.push({
        xid,
        problem: refusal(
          t`The transaction has changed since it was shown for approval.`,
          t`Call again, so that the user sees it as it is now.`,
          now,
        ),
      });
    } else if (isProblem(target)) {
      leftOut.push({ xid, problem: target });
    } else if (approved && !approved.has(xid)) {
      leftOut.push({
        xid,
        problem: refusal(t`It was not among those approved.`, t`Call again, so that the user sees it as it is now.`),
      });
    } else {
      targets.push(target);
    }
  }
  if (targets.length === 0) throw noneLeft(leftOut);

  const evidence = toEvidence(
    scope,
    targets.map(({ found }) => found),
  );
  return {
    proposal: () => proposalFor(request, targets, leftOut, context.env),
    state: new Map(targets.map((target) => [target.found.xid, stateOf(target)])),
    backUp: () => saveEvidence(evidence, { ...context.env, masking: false }, 'backups'),
    send: (sending) => sendAll(request, targets, leftOut, { ...sending, context }),
  };
}
