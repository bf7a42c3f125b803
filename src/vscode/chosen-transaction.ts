import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { showStatus } from '../core/seata/statuses.ts';
import { sentences } from '../core/text/sentences.ts';
import { duration } from '../core/text/time.ts';
import type { Editor } from './editor.ts';
import { plain } from './labels.ts';
import { stuckTransactions } from './stuck-transactions.ts';
import { subjectOf } from './subject.ts';
import { joined } from './views/node.ts';

/** The transaction that a command was given, else one that the user picks from the stuck ones. */
export async function chosenTransaction(editor: Editor, given: unknown) {
  const subject = subjectOf('transaction', given);
  if (subject) return subject;
  const progress = { location: vscode.ProgressLocation.Window, title: t`Looking for stuck transactions` };
  const { stuck, isWhole } = await vscode.window.withProgress(progress, () =>
    stuckTransactions(editor.engine.run, editor.configuration.current().active),
  );
  const items = stuck.map((one) => ({
    label: plain(one.transactionName ?? one.xid),
    description: plain(joined(showStatus(one), duration(one.ageSeconds), one.applicationId)),
    detail: plain(one.xid),
    transaction: { xid: one.xid, name: one.transactionName, ...one.place },
  }));
  const note = isWhole ? '' : t`Not all were listed.`;
  if (items.length === 0)
    return void vscode.window.showInformationMessage(sentences(t`No stuck transaction was found.`, note));
  const options = {
    placeHolder: sentences(t`Choose a stuck transaction.`, note),
    matchOnDescription: true,
    matchOnDetail: true,
  };
  return (await vscode.window.showQuickPick(items, options))?.transaction;
}
