import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Problem } from '../../core/problem.ts';
import type { Origin } from '../../core/source/transactions.ts';
import { sentences } from '../../core/text/sentences.ts';
import { chosenTransaction } from '../chosen-transaction.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { trustedFolders } from './folders.ts';

function unsavedJava(): Record<string, string> {
  const documents = vscode.workspace.textDocuments.filter(
    ({ isDirty, languageId, uri }) => isDirty && languageId === 'java' && uri.scheme === 'file',
  );
  return Object.fromEntries(documents.map((document) => [document.uri.fsPath, document.getText()]));
}

/** A guess is never opened as if it were the answer. */
async function choose(origins: Origin[], name: string, gaps: string): Promise<Origin | undefined> {
  const isExact = origins[0]!.fit === 'exact';
  if (isExact && origins.length === 1) return origins[0];
  const doubts = {
    exact: '',
    method: t`only the method's name matches`,
    unknown: t`its name is from a library, or is not in UTF-8`,
  };
  const items = origins.map((origin) => ({
    origin,
    label: plain(`${origin.className.split('.').at(-1)}.${origin.method}(${origin.parameters.join(', ')})`),
    description: doubts[origin.fit],
    detail: plain(`${vscode.workspace.asRelativePath(origin.path)}:${origin.at.line + 1}`),
  }));
  const hint = isExact
    ? t`Several methods give this name.`
    : t`No method gives exactly this name. It may be one of these.`;
  const options = { title: plain(name), placeHolder: plain(sentences(hint, gaps)), matchOnDetail: true };
  return (await vscode.window.showQuickPick(items, options))?.origin;
}

export async function goToSource(editor: Editor, given: unknown): Promise<void> {
  const folders = trustedFolders();
  const transaction = await chosenTransaction(editor, given);
  if (!transaction) return;
  // A lock's row knows only its holder's xid.
  const { xid, env, nameSpaceDetail } = transaction;
  const lookUp = () => editor.engine.run('queryGlobalSession', { env, nameSpaceDetail, paramDto: { xid } });
  const name = transaction.name ?? (nameSpaceDetail && (await lookUp()).transactions[0]?.transactionName);
  if (!name) {
    const next = t`Search the application's log for its xid to see where it began.`;
    throw new Problem('not-found', t`The name of this transaction is not known.`, next);
  }
  const { origins, searched, unread } = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Window, title: t`Searching the Java files` },
    () => editor.engine.call('transactionOrigins', { folders, since: Date.now(), name, unsaved: unsavedJava() }),
  );
  const gaps = unread.length > 0 ? t`Files that could not be read: ${unread.length}, such as ${unread[0]!}.` : '';
  if (origins.length === 0) {
    const cause = t`No @GlobalTransactional method gives the name ${name}. Java files searched: ${searched}.`;
    throw new Problem(
      'not-found',
      sentences(cause, gaps),
      t`Open the folder of the application that began the transaction.`,
    );
  }
  const origin = await choose(origins, name, gaps);
  if (!origin) return;
  const { line, character } = origin.at;
  const selection = new vscode.Range(line, character, line, character + origin.method.length);
  await vscode.window.showTextDocument(vscode.Uri.file(origin.path), { selection });
}
