import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { transactionPrompt } from '../../mcp/prompts.ts';
import { chosenTransaction } from '../chosen-transaction.ts';
import type { Editor } from '../editor.ts';

const OPEN_CHAT = 'workbench.action.chat.open';

/** Cursor has a chat of its own, and does not say whether this command would send the prompt at once. */
const hasChat = async () =>
  vscode.env.uriScheme !== 'cursor' &&
  !vscode.workspace.getConfiguration('chat').get('disableAIFeatures') &&
  (await vscode.commands.getCommands(true)).includes(OPEN_CHAT);

/** The prompt is never sent: that is for the user to do. */
export async function askAgent(editor: Editor, given: unknown): Promise<void> {
  const transaction = await chosenTransaction(editor, given);
  if (!transaction) return;
  const { xid, env = editor.configuration.current().active, nameSpaceDetail } = transaction;
  const query = transactionPrompt({ xid, env, nameSpaceDetail });
  if (await hasChat()) return vscode.commands.executeCommand(OPEN_CHAT, { mode: 'agent', query, isPartialQuery: true });
  await vscode.env.clipboard.writeText(query);
  void vscode.window.showInformationMessage(
    t`The prompt was copied, as TxLens cannot open a chat here. Paste it to an agent that has TxLens's tools.`,
  );
}
