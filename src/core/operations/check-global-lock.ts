import { t } from '@vscode/l10n';
import * as z from 'zod';
import { incompleteLines, pagingOf } from '../paging.ts';
import { Problem } from '../problem.ts';
import { showLocks } from '../seata/render.ts';
import { counted, paragraphs } from '../text/table.ts';
import { optionalText, query } from './operation.ts';
import { nameSpaceDetail, seataId } from './seata-arguments.ts';

const whyNot = {
  'no-transaction': 'the coordinator does not have that transaction',
  'no-branch': 'the transaction has no such branch',
  'no-lock': 'the branch exists and holds no lock',
};

// It reads the lock list, because Seata's own check is also true for a branch that holds nothing.
export const checkGlobalLock = query({
  name: 'checkGlobalLock',
  summary: 'Does this branch hold locks?',
  effect: 'read',
  uses: 'seata',
  readsOneCluster: true,
  input: z.object({ xid: z.string(), branchId: seataId, nameSpaceDetail, env: optionalText }),

  async run({ xid, branchId, nameSpaceDetail: choice }, context) {
    const cluster = await context.cluster(choice);
    const view = { ...pagingOf({}), zone: context.zone };
    const { total, locks, incomplete } = await cluster.locks({ xid, branchId }, view);
    const found = { cluster: cluster.label, zone: view.zone, xid, branchId, total, locks, incomplete };
    if (total > 0) return { locked: true, reason: undefined, ...found };

    const holder = await cluster.transactions({ xid }, { ...view, withBranch: true });
    const branches = holder.transactions[0]?.branches;
    const [gap] = [...incomplete, ...holder.incomplete];
    if (gap) {
      const next = t`Ask again once every node answers.`;
      throw new Problem('unreachable', t`Cannot tell whether the branch holds a lock. ${gap}`, next);
    }
    const known = branches?.some((branch) => branch.branchId === branchId);
    const reason: keyof typeof whyNot = known ? 'no-lock' : branches ? 'no-branch' : 'no-transaction';
    return { locked: false, reason, ...found };
  },

  render({ reason, branchId, total, locks, zone, incomplete }) {
    if (reason) return `No: ${whyNot[reason]}.`;
    return paragraphs(
      `Yes: branch ${branchId} holds ${counted(total, 'lock')}. Times are ${zone}.`,
      total > locks.length && `The first ${locks.length} follow; queryGlobalLock pages through them all.`,
      incompleteLines(incomplete),
      showLocks(locks),
    );
  },
});
