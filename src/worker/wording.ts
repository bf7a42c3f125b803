// The core's messages speak to a model, of tools and their arguments. A person at the editor has views and buttons.
// As in the terminal, other words are laid over the translations. This thread also serves agents, so the call decides.
import { AsyncLocalStorage } from 'node:async_hooks';
import { config, t } from '@vscode/l10n';

/** By their English. */
export function rewritten(): Record<string, string> {
  const value = '{0}';
  const again = t`Call again if it is still wanted.`;
  return {
    'Pass env, or set active.env. Choose from: {0}.': t`Click one in the Environments view: ${value}.`,
    'Set {0}, or pass another env.': t`Set ${value}, or switch to another environment.`,
    'Use a call that only reads. Only the user may change that setting.': t`Use another environment, or change that setting.`,
    'Waiting for the user to answer on the approval page.': t`Waiting for your answer on the approval page.`,
    'Let the user answer those first.': t`Answer those first.`,
    'The user did not approve this call. Nothing was sent.': t`The call was not approved. Nothing was sent.`,
    'Ask the user what they want instead. No text can approve a call.': again,
    'Call again when the user is ready to click.': again,
    'Call again, so that the user sees it as it is now.': again,
    'Call diagnoseTransaction for what would help.': t`The transaction's page says what would help.`,
    'Mend the row first, with the SQL from analyzeUndoLog. force: true retries all the same.': t`Mend the row first, with Open SQL on the transaction's page.`,
    'Only force: true deletes at this status. It frees the locks and undoes nothing. Diagnose it first.': t`Only a force delete works at this status. It frees the locks and undoes nothing. Diagnose it first.`,
    'Start the application, which lets it finish. If that is gone for good, use force: true.': t`Start the application, which lets it finish. If that is gone for good, use Force Delete.`,
    'The delete stopped halfway, at Deleting. Repeat it once every application is up, or use force: true.': t`The delete stopped halfway, at Deleting. Repeat it once every application is up, or use Force Delete.`,
    'If that is what the user wants, call again with force: true.': t`If that is what you want, use Force Delete.`,
    'Its locks are orphans: free them with deleteGlobalLock.': t`Its locks are orphans: free them in the Locks view.`,
    'List its locks with queryGlobalLock.': t`Look for its locks in the Locks view.`,
    "The store may be changed only once the coordinator has given up, or for an orphan's lock. Until then it retries by itself: mend the cause that diagnoseTransaction names.": t`The store may be changed only once the coordinator has given up, or for an orphan's lock. Until then it retries by itself: mend the cause that the transaction's page names.`,
    'Older coordinators cannot pause. Mend the cause that diagnoseTransaction names.': t`Older coordinators cannot pause. Mend the cause that the transaction's page names.`,
    'Settle the rows by hand with analyzeUndoLog, then call deleteGlobalSession with force: true.': t`Settle the rows by hand from the transaction's page, then use Force Delete.`,
    'Settle the rows by hand with analyzeUndoLog. To free the locks, upgrade the coordinator, or stop it once it is idle and remove the transaction from its file or redis store.': t`Settle the rows by hand from the transaction's page. To free the locks, upgrade the coordinator, or stop it once it is idle and remove the transaction from its file or redis store.`,
    "The user can run this SQL in the coordinator's database, or let TxLens do so by setting {0}.": t`Run this SQL in the coordinator's database, or let TxLens do so by setting ${value}.`,
    'Paste the lines around it, which name the xid, or call healthCheck.': t`Select the lines around it too, which name the xid.`,
    'Call healthCheck, or name one.': t`Diagnose one by its xid.`,
    'Give a file that diagnoseTransaction saved, whole and in UTF-8.': t`Choose a file that TxLens exported or saved, whole and in UTF-8.`,
    'analyzeUndoLog has more such rows.': t`There are more such rows.`,
  };
}

const isForPerson = new AsyncLocalStorage<true>();

export const forPerson = <T>(work: () => T) => isForPerson.run(true, work);

export function speakWith(translations: Record<string, string>): void {
  config({ contents: translations });
  const ofPeople = { ...translations, ...rewritten() };
  const get = (_: unknown, english: string) => (isForPerson.getStore() ? ofPeople : translations)[english];
  config({ contents: new Proxy<Record<string, string>>({}, { get }) });
}
