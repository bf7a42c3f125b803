// Carries out an approved repair on each of its targets, and reports what really happened to each.
import { setTimeout as sleep } from 'node:timers/promises';
import { t } from '@vscode/l10n';
import pLimit from 'p-limit';
import { collectCases, WHOLE_EXTENT } from '../diagnosis/collect/cases.ts';
import { lookUp } from '../diagnosis/collect/coordinator.ts';
import { openScope, type Scope } from '../diagnosis/collect/scope.ts';
import { findingsOf } from '../diagnosis/diagnose.ts';
import { harmless, type Cause } from '../diagnosis/rules/finding.ts';
import type { Sending } from '../operations/operation.ts';
import type { Context } from '../pipeline/context.ts';
import { admitChange } from '../pipeline/policy.ts';
import { toProblem } from '../problem.ts';
import { deliver, type Delivery } from './delivery.ts';
import { judge, wasLeftUndone, type Outcome, type Verdict } from './outcome.ts';
import type { LeftOut, Target } from './plan.ts';
import { standingOf, type Request } from './request.ts';

/** The coordinator takes up a changed row within a second or two. */
const WAIT_MS = 6000;
const POLL_MS = 150;
const AT_ONCE = 8;
/** After so many in a row with no answer, the server is in no state for more. */
const MAX_UNHEARD = 3;

export interface Result {
  xid: string;
  outcome: Outcome;
  summary: string;
  status?: number | undefined;
  statusName?: string | undefined;
  /** Why it is not done, by a new diagnosis. */
  cause?: Cause | undefined;
  reason?: string | undefined;
  /** What the server said, and what its logs say. */
  details?: string[];
}

export interface Report {
  results: Result[];
  backup: string | undefined;
}

interface Sent {
  target: Target;
  delivery: Delivery;
  verdict?: Verdict;
}

const notSent = (xid: string, summary: string): Result => ({ xid, outcome: 'not-sent', summary });

/** A set takes time, in which the user may turn readonly on to stop it. */
function refusalNow(context: Context): string | undefined {
  try {
    admitChange(context.afresh().env, 'seata');
    return undefined;
  } catch (error) {
    return toProblem(error).message;
  }
}

/** Waits for as long as results keep coming in. */
async function settle(request: Request, sent: Sent[], scope: Scope, onProgress: Sending['onProgress']): Promise<void> {
  const turn = pLimit(AT_ONCE);
  let open = sent;
  for (let deadline = Date.now() + WAIT_MS; ; await sleep(POLL_MS)) {
    await turn.map(open, async (one) => {
      one.verdict = judge(
        request,
        one.target,
        one.delivery,
        await lookUp(scope, one.target.found.xid, WHOLE_EXTENT.rows),
      );
    });
    const still = open.filter(({ verdict }) => !verdict!.isSettled);
    if (still.length < open.length) deadline = Date.now() + WAIT_MS;
    open = still;
    if (open.length === 0 || Date.now() > deadline) return;
    if (sent.length > 1) onProgress(t`Reading back: ${sent.length - open.length} of ${sent.length}.`);
  }
}

async function explain(request: Request, sent: Sent[], scope: Scope): Promise<Result[]> {
  const cases = await collectCases(
    scope,
    sent.map(({ target }) => target.found.xid),
    { watches: false },
  );
  return sent.map(({ target, delivery, verdict }, at) => {
    const after = cases[at]!;
    const { outcome, summary } = verdict!;
    const result = {
      xid: after.xid,
      outcome,
      summary,
      status: after.transaction?.status,
      statusName: after.transaction?.statusName,
    };
    const [finding] = findingsOf(after).filter(({ cause }) => !harmless.has(cause));
    const why = {
      cause: finding?.cause,
      reason: finding?.summary,
      details: [delivery.words ?? [], finding?.evidence ?? []].flat(),
    };
    if (outcome !== 'done') return { ...result, ...why };
    if (wasLeftUndone(request, target, after)) {
      return {
        ...result,
        outcome: 'failed',
        summary: t`The transaction ended, but a branch was never undone: its undo record is still there.`,
      };
    }
    return finding?.cause === 'undo-missing' ? { ...result, ...why } : result;
  });
}

export async function sendAll(
  request: Request,
  targets: Target[],
  leftOut: LeftOut[],
  sending: Sending & { context: Context },
): Promise<Report> {
  const { context, onProgress, backup } = sending;
  // A cancellation stops what has not been sent. What has is still seen through, so that the audit log has its outcome.
  const scope = await openScope(context.withoutSignal(), request.choice);
  const sent: Sent[] = [];
  const skipped = leftOut.map(({ xid, problem }) => notSent(xid, problem.message));

  for (const [at, target] of targets.entries()) {
    const { xid } = target.found;
    const refusal = refusalNow(context);
    if (refusal) {
      skipped.push(notSent(xid, refusal));
      continue;
    }
    const isDown =
      sent.length >= MAX_UNHEARD && sent.slice(-MAX_UNHEARD).every(({ delivery }) => delivery.answer === 'unheard');
    const now = context.signal.aborted || isDown ? undefined : await lookUp(scope, xid, WHOLE_EXTENT.rows);
    if (!now || context.signal.aborted) {
      skipped.push(notSent(xid, isDown ? t`The server had stopped answering.` : t`The call was cancelled.`));
    } else if (now.lookup === 'failed') {
      skipped.push(notSent(xid, t`The transaction's state could not be read.`));
    } else if (standingOf(now) !== standingOf(target.found)) {
      skipped.push(notSent(xid, t`The transaction has changed since it was shown for approval.`));
    } else {
      sent.push({ target, delivery: await deliver(request, target, scope.context.signal) });
      if (targets.length > 1) onProgress(t`Sent ${at + 1} of ${targets.length}.`);
    }
  }
  await settle(request, sent, scope, onProgress);
  return { results: [...(await explain(request, sent, scope)), ...skipped], backup };
}
