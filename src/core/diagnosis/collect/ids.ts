import { t } from '@vscode/l10n';
import { attempt, isProblem, Problem, succeeded } from '../../problem.ts';
import { isBareId } from '../../seata/transactions.ts';
import { xidInUndoTable } from '../undo/undo-table.ts';
import { xidInLogs } from './logs.ts';
import type { Scope } from './scope.ts';

/** Finds the xid of a bare transaction or branch id: at the coordinators, else in what an ended transaction leaves. */
export async function toXid({ context, sources, gaps }: Scope, id: string): Promise<string> {
  if (!isBareId(id)) return id;
  const answers = await Promise.all(sources.map((source) => attempt(source.xidOf(id))));
  const inDatabases = () =>
    Promise.all(
      context.env.databases.map((settings) =>
        attempt(
          context
            .database(settings)
            .then((database) => xidInUndoTable(database, settings.undoTable, id, context.signal)),
        ),
      ),
    );
  const xid =
    answers.filter(succeeded).find((answer) => answer.xid)?.xid ??
    (await inDatabases()).filter(succeeded).find(Boolean) ??
    (await xidInLogs(context, id));
  if (xid) return xid;

  const [why] = [
    ...gaps.map(({ what }) => what),
    ...answers.flatMap((answer) => (isProblem(answer) ? answer.message : answer.gaps)),
  ];
  const next = t`Give the whole xid, as host:port:id. A transaction that has ended may still have left data wrong.`;
  if (why) throw new Problem('unreachable', t`Cannot tell which transaction has the id ${id}. ${why}`, next);
  throw new Problem('not-found', t`No transaction or branch with the id ${id} was found.`, next);
}
