import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { aimOf, causeOf, localTime, resultsOf } from '../../core/pipeline/audit-words.ts';
import type { AuditedCall } from '../../core/pipeline/audit-reader.ts';
import { outcomeWord } from '../../core/pipeline/outcome-word.ts';
import type { Run } from '../engine.ts';
import { facts, gapNodes, joined, note, type Node } from './node.ts';

const PAGE_SIZE = 50;

const looks = new Map([
  ['done', { icon: 'pass', color: 'testing.iconPassed' }],
  ['retrying', { icon: 'sync' }],
  ['key-given', { icon: 'key' }],
  ['approved', { icon: 'check' }],
  ['refused', { icon: 'circle-slash' }],
  ['cancelled', { icon: 'circle-slash' }],
]);

function callNode(call: AuditedCall): Node {
  const { id, tool, outcome, env, user, host, client, backup } = call;
  const [cause, results] = [causeOf(call), resultsOf(call)];
  const tooltip = facts([
    [t`Time`, localTime(call)],
    [t`User`, `${user}@${host}`],
    [t`Client`, client],
    [t`Target`, aimOf(call)],
    [t`Outcome`, joined(outcomeWord(outcome), cause)],
    [t`Backup`, backup],
  ]);
  const open = backup && { command: 'vscode.open', arguments: [vscode.Uri.file(backup)] };
  return {
    label: tool,
    key: id,
    description: joined(outcomeWord(outcome), env, localTime(call), aimOf(call)),
    tooltip,
    ...(looks.get(outcome) ?? { icon: 'warning', color: 'list.warningForeground' }),
    copy: tooltip,
    children: () => [
      { label: `${user}@${host}`, description: client, icon: 'account' },
      ...(cause ? [note(cause)] : []),
      ...(open ? [{ label: t`Backup`, description: backup, icon: 'archive', command: open }] : []),
      ...results.map((result) => ({ label: result.xid, description: outcomeWord(result.outcome), copy: result.xid })),
    ],
  };
}

export async function auditNodes(run: Run, limit = PAGE_SIZE): Promise<Node[]> {
  const { calls, more, damaged } = await run('readAuditLog', { limit });
  const nodes = [
    ...gapNodes(damaged > 0 ? [t`Lines that could not be read: ${damaged}.`] : []),
    ...calls.map(callNode),
  ];
  if (more) nodes.push({ label: t`Load More`, icon: 'ellipsis', more: () => auditNodes(run, limit + PAGE_SIZE) });
  return nodes.length > 0 ? nodes : [note(t`No write or repair has been asked for.`)];
}
