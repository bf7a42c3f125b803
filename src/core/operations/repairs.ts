// The nine repair tools. They differ only in their target and their words; src/core/repair/ has the rest.
import { t } from '@vscode/l10n';
import * as z from 'zod';
import { Problem } from '../problem.ts';
import { actions, MAX_TARGETS, type ActionName } from '../repair/actions.ts';
import { endingOf, showReport } from '../repair/render.ts';
import type { Request } from '../repair/request.ts';
import type { Report } from '../repair/send.ts';
import { isRecord } from '../text/json.ts';
import { change, optionalText } from './operation.ts';
import { nameSpaceDetail, seataId } from './seata-arguments.ts';

export const targetArguments = {
  xid: optionalText,
  xids: z.array(z.string()).max(MAX_TARGETS).optional(),
  branchId: seataId.optional(),
  tableName: optionalText,
  pk: optionalText,
  resourceId: optionalText,
  force: z.boolean().optional(),
};
const anyRepair = z.object({ ...targetArguments, modifyKey: optionalText, nameSpaceDetail, env: optionalText });
type RepairInput = z.output<typeof anyRepair>;

function inputOf(name: ActionName) {
  const { target, kind } = actions[name];
  const { xid, xids, branchId, tableName, pk, resourceId, force } = targetArguments;
  const targets = {
    transaction: { xid, xids },
    branch: { xid: z.string(), branchId: seataId },
    lock: { xid, xids, branchId, tableName, pk, resourceId },
  };
  const canForce = kind === 'retry' || (kind === 'delete' && target !== 'lock');
  const shape = {
    ...targets[target],
    ...(canForce && { force }),
    modifyKey: optionalText,
    nameSpaceDetail,
    env: optionalText,
  };
  return z.object(shape) as typeof anyRepair;
}

/** Seata's own deleteGlobalLock nests its target under `param`. */
export const withoutNesting = ({ param, ...rest }: Record<string, unknown>) =>
  isRecord(param) ? { ...param, ...rest } : param ? { param, ...rest } : rest;

const idsOf = ({ xid, xids = [] }: RepairInput) => [...new Set([xid ?? [], xids].flat().map((id) => id.trim()))];

function toRequest(name: ActionName, input: RepairInput): Request {
  const { branchId, tableName, pk, resourceId, force = false, nameSpaceDetail: choice } = input;
  const ids = idsOf(input);
  if (ids.length === 0) throw new Problem('usage', t`${name} needs xid or xids.`, t`Correct it and call again.`);
  if (ids.length > MAX_TARGETS)
    throw new Problem('limit', t`One approval covers ${MAX_TARGETS} transactions at most.`, t`Split the list.`);
  return { name, ids, force, branchId, tableName, pk, resourceId, choice };
}

function repair(name: ActionName, summary: string) {
  const targetOf = (input: RepairInput) => {
    const { branchId, tableName, pk, resourceId, force } = input;
    return { xids: idsOf(input).sort(), branchId, tableName, pk, resourceId, force: force || undefined };
  };
  return change<RepairInput, Report>({
    name,
    summary,
    // Stopping a branch during a rollback abandons it.
    effect: actions[name].kind === 'delete' || name === 'stopBranchRetry' ? 'destroy' : 'change',
    uses: 'seata',
    input: inputOf(name),
    normalize: withoutNesting,
    targetOf,
    forAudit: targetOf,
    plan: async (input, context, approved) =>
      (await import('../repair/plan.ts')).planRepair(toRequest(name, input), context, approved),
    outcomeOf: endingOf,
    isFailure: ({ results }) => results.some(({ outcome }) => outcome !== 'done' && outcome !== 'retrying'),
    render: showReport,
    whenCut: 'The audit log has the outcome of each.',
  });
}

export const repairs = {
  changeGlobalStatus: repair(
    'changeGlobalStatus',
    'Retry a failed commit or rollback. Each repair asks the user itself.',
  ),
  sendCommitOrRollback: repair('sendCommitOrRollback', 'Resend phase two of a retrying transaction now.'),
  stopGlobalSession: repair('stopGlobalSession', "Pause a transaction's retries."),
  startGlobalSession: repair('startGlobalSession', "Resume a transaction's retries."),
  deleteGlobalSession: repair(
    'deleteGlobalSession',
    'Delete a transaction, with NO rollback. force tells no application.',
  ),
  stopBranchRetry: repair('stopBranchRetry', "Stop a branch's retries. It is then never rolled back."),
  startBranchRetry: repair('startBranchRetry', "Resume a branch's retries."),
  deleteBranchSession: repair('deleteBranchSession', 'Delete a branch, with NO rollback.'),
  deleteGlobalLock: repair('deleteGlobalLock', "Free a transaction's locks. Restores nothing."),
} satisfies Record<ActionName, unknown>;

/** Seata's own server lists two of them under these names. */
export const aliases = new Map([
  ['stopBranchSession', 'stopBranchRetry'],
  ['startBranchSession', 'startBranchRetry'],
]);
