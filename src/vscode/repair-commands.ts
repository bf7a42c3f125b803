// The editor's repair commands, and which of them a row offers.
import {
  actionNames,
  actions,
  apiTakes,
  branchTakes,
  storeTakes,
  type Action,
  type ActionName,
} from '../core/repair/actions.ts';
import type { ClusterChoice } from '../core/seata/seata.ts';
import type { Branch, Transaction } from '../core/seata/transaction.ts';

export interface RepairTarget {
  xid: string;
  branchId?: string;
  tableName?: string | undefined;
  pk?: string | undefined;
  nameSpaceDetail: ClusterChoice;
}

/** By the command's id. A force delete is a command of its own, so that nobody chooses one by accident. */
export const repairCommands = new Map<string, { name: ActionName; force: boolean }>([
  ...actionNames.map((name) => [name, { name, force: false }] as const),
  ['forceDeleteGlobalSession', { name: 'deleteGlobalSession', force: true }],
  ['forceDeleteBranchSession', { name: 'deleteBranchSession', force: true }],
]);

/** Where there is no repair API, those that the store could take. Their refusal gives the steps by hand. */
export function commandsFor(hasApi: boolean, { status, branches }: Transaction, branch?: Branch): string[] {
  const applies = ({ name, force }: { name: ActionName; force: boolean }) => {
    const { target, kind }: Action = actions[name];
    if (target !== (branch ? 'branch' : 'transaction') || (branch && !branchTakes(name, branch))) return false;
    const throughStore = storeTakes(name, status) && (kind === 'retry' || force);
    return throughStore || (hasApi && apiTakes(name, status, force) && (kind === 'delete' || branches?.length !== 0));
  };
  return [...repairCommands].filter(([, command]) => applies(command)).map(([id]) => id);
}
