// The only way that a change reaches a server: policy, approval, a second look, the backup and the intent on disk,
// then one send.
import { t } from '@vscode/l10n';
import type { Change, Plan, State } from '../operations/operation.ts';
import { attempt, isProblem, Problem, toProblem } from '../problem.ts';
import { requireApproval, type Approver } from './approval.ts';
import type { Audit, AuditEvent } from './audit.ts';
import { unlessCancelled } from './cancellation.ts';
import type { Context } from './context.ts';
import { mask } from './mask.ts';
import { ModifyKeys } from './modify-keys.ts';
import { admitChange } from './policy.ts';

export interface Safeguards {
  approver: Approver;
  audit: Audit;
  onProgress: (message: string) => void;
  onWarning: (message: string) => void;
}

/** One call of an operation that is not a read. Its input holds no key. */
interface Attempt<Input, Result> extends Safeguards {
  operation: Change<Input, Result>;
  input: Input;
  context: Context;
}

export const planOf = <Input, Result>(
  operation: Change<Input, Result>,
  input: Input,
  context: Context,
  approved?: State,
) => unlessCancelled(operation.plan(input, context, approved), context.signal);

const stateOf = (plan: Plan<unknown>): State => plan.state ?? new Map([['', JSON.stringify(plan.proposal())]]);

function purposeOf<Input>({ operation, input, context: { env } }: Attempt<Input, unknown>): string {
  const addresses = [env.seata?.urls, env.seata?.stores.map(({ address }) => address)];
  return JSON.stringify([env.name, addresses, operation.name, operation.targetOf?.(input) ?? input]);
}

interface Log {
  id: string;
  /** Throws if it cannot be written. */
  must: (event: AuditEvent) => Promise<void>;
  /** Only warns. */
  may: (event: AuditEvent) => Promise<void>;
}

/** Runs the work with a log of its own, and records how it ended if that was badly. */
async function audited<Input, T>(
  { operation, input, context, audit, onWarning }: Attempt<Input, unknown>,
  work: (log: Log) => Promise<T>,
): Promise<T> {
  const { client, env } = context;
  const subject = {
    id: crypto.randomUUID(),
    client: client.name,
    env: env.name,
    tool: operation.name,
    input: mask(operation.forAudit?.(input) ?? input, { ...env, masking: true }),
  };
  const must = (event: AuditEvent) => audit({ ...subject, ...event });
  /** `known` is the error that the caller is about to see, which needs no warning beside it. */
  async function may(event: AuditEvent, known?: Problem): Promise<void> {
    const failure = await attempt(must(event));
    if (!isProblem(failure) || known?.message.includes(failure.message)) return;
    onWarning(t`This outcome is not in the audit log. ${failure.message} ${failure.next}`);
  }
  try {
    return await work({ id: subject.id, must, may });
  } catch (error) {
    const problem = toProblem(error);
    await may({ event: 'outcome', outcome: problem.kind, cause: problem.message }, problem);
    throw problem;
  }
}

/** Gives the state that the person saw and approved. */
async function askPerson<Input>({
  operation,
  input,
  context,
  approver,
  onProgress,
}: Attempt<Input, unknown>): Promise<State> {
  const plan = await planOf(operation, input, context);
  const request = { ...plan.proposal(), env: context.env.name, client: context.client.name };
  await requireApproval(request, { approver, signal: context.signal, onProgress });
  return stateOf(plan);
}

/** The click was for what the page showed. The settings or the servers may have changed since. */
async function planAgain<Input, Result>(call: Attempt<Input, Result>, approved: State): Promise<Plan<Result>> {
  const context = call.context.afresh();
  admitChange(context.env, call.operation.uses);
  const plan =
    purposeOf({ ...call, context }) === purposeOf(call) &&
    (await planOf(call.operation, call.input, context, approved));
  if (
    plan &&
    stateOf(plan)
      .entries()
      .every(([target, state]) => approved.get(target) === state)
  )
    return plan;
  const cause = t`The target changed while the approval page was open. Nothing was sent.`;
  throw new Problem('refused', cause, t`Call again, so that the user sees it as it is now.`);
}

export function mintKey<Input>(call: Attempt<Input, unknown>): Promise<string> {
  const { context, operation } = call;
  return audited(call, async ({ id, must }) => {
    admitChange(context.env, operation.uses);
    if (!context.client.keys) {
      throw new Problem(
        'usage',
        t`A key would end with this command.`,
        t`Call ${operation.name} itself. It asks for the click.`,
      );
    }
    const state = await askPerson(call);
    await must({ event: 'approval', forKey: true });
    return context.client.keys.mint({ id, purpose: purposeOf(call), state });
  });
}

/** After a click, a person would take a cancellation or a failed write for a change that is half made. */
function beforeSending(error: unknown): never {
  const { kind, message, next, detail } = toProblem(error);
  if (kind !== 'cancelled' && kind !== 'config') throw error;
  throw new Problem(kind, t`${message} Nothing was sent.`, next, detail);
}

export function carryOut<Input, Result>(call: Attempt<Input, Result>, modifyKey: string | undefined): Promise<Result> {
  const { operation, input, context, onProgress } = call;

  async function prepare(must: Log['must']) {
    const asks = admitChange(context.env, operation.uses) === 'ask';
    const grant =
      modifyKey === undefined ? undefined : (context.client.keys ?? new ModifyKeys()).take(modifyKey, purposeOf(call));
    const approved = grant?.state ?? (asks ? await askPerson(call) : undefined);
    if (approved && !grant) await must({ event: 'approval' });
    const plan = await (approved ? planAgain(call, approved) : planOf(operation, input, context));

    const backup = await plan.backUp?.();
    await must({
      event: 'intent',
      allowedBy: grant ? 'key' : asks ? 'click' : 'setting',
      approvalId: grant?.id,
      backup,
    });
    context.signal.throwIfAborted();
    return { plan, backup };
  }

  return audited(call, async ({ must, may }) => {
    const { plan, backup } = await prepare(must).catch(beforeSending);
    const result = await plan.send({ onProgress, backup });
    await may({ event: 'outcome', outcome: 'done', ...operation.outcomeOf?.(result) });
    return result;
  });
}
