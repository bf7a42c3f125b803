import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import type { Change } from '../operations/operation.ts';
import { attempt, isProblem, Problem, toProblem } from '../problem.ts';
import { requireApproval, type Approver } from './approval.ts';
import type { Audit } from './audit.ts';
import type { Context } from './context.ts';
import { admitChange } from './policy.ts';

export interface Safeguards {
  approver: Approver;
  audit: Audit;
  onProgress?: ((message: string) => void) | undefined;
  onWarning: (message: string) => void;
}

async function approvedPlan<Input, Result>(
  operation: Change<Input, Result>,
  input: Input,
  context: Context,
  { approver, onProgress }: Safeguards,
) {
  const { proposal } = await operation.plan(input, context);
  const shown = proposal();
  const request = { ...shown, env: context.env.name, client: context.client.name };
  await requireApproval(request, { approver, signal: context.signal, onProgress });

  // The click was for what the page showed. The settings or the servers may have changed while it was open.
  const now = context.afresh();
  admitChange(now.env, operation.uses);
  const plan = await operation.plan(input, now);
  if (isDeepStrictEqual(plan.proposal(), shown)) return plan;
  const cause = t`The target changed while the approval page was open. Nothing was sent.`;
  throw new Problem('refused', cause, t`Call again, so that the user sees it as it is now.`);
}

/** The only way that a change reaches a server: policy, approval, the intent on disk, then one send. */
export async function carryOut<Input, Result>(
  operation: Change<Input, Result>,
  input: Input,
  context: Context,
  safeguards: Safeguards,
): Promise<Result> {
  const subject = {
    id: crypto.randomUUID(),
    client: context.client.name,
    env: context.env.name,
    tool: operation.name,
    input,
  };
  const logOutcome = async (outcome: string, cause?: string) => {
    const failure = await attempt(safeguards.audit({ ...subject, event: 'outcome', outcome, cause }));
    if (isProblem(failure)) safeguards.onWarning(failure.message);
  };
  try {
    const ask = admitChange(context.env, operation.uses) === 'ask';
    const plan = await (ask ? approvedPlan(operation, input, context, safeguards) : operation.plan(input, context));
    await safeguards.audit({ ...subject, event: 'intent', allowedBy: ask ? 'click' : 'setting' });
    context.signal.throwIfAborted();
    const result = await plan.send();
    await logOutcome('done');
    return result;
  } catch (error) {
    const problem = toProblem(error);
    await logOutcome(problem.kind, problem.message);
    throw problem;
  }
}
