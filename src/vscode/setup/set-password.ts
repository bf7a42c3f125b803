import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { accountsIn, connectionOf, type Account } from '../../core/config/connections.ts';
import { asText, type Keys } from '../../core/config/editor-settings.ts';
import type { Credentials, Entry } from '../../core/setup/draft.ts';
import { addressIn, failureIn, passwordOf } from '../../core/setup/trial.ts';
import { withoutCredentials } from '../../core/text/redact.ts';
import { editEnvironment } from '../commands/edit-environments.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { userKeys } from '../settings.ts';
import { saveEnvironment, tryEntry } from './entries.ts';
import { readPasswords } from './passwords.ts';
import { askLogin, explain } from './prompts.ts';

const shown = (keys: Keys, { address }: Account) => withoutCredentials(asText(keys[address]));

const without = <T>(record: Record<string, T>, ...keys: string[]) =>
  Object.fromEntries(Object.entries(record).filter(([key]) => !keys.includes(key)));

async function pickAccount(keys: Keys, accounts: Account[]): Promise<Account | undefined> {
  if (accounts.length === 1) return accounts[0];
  const choices = accounts.map((account) => ({
    account,
    label: plain(account.password),
    description: plain(shown(keys, account)),
  }));
  return (await vscode.window.showQuickPick(choices, { title: t`Set Password`, placeHolder: t`Choose a password` }))
    ?.account;
}

/** The connection alone, with this login as its only one. */
function toTrial(keys: Keys, account: Account, { username, password }: Credentials): Entry {
  const own = Object.entries(keys).filter(
    ([key]) => connectionOf(key) === connectionOf(account.address) && !/(username|password|cookie)$/.test(key),
  );
  const [usual] = accountsIn([account.address]) as [Account];
  return { account: usual, keys: { ...Object.fromEntries(own), [usual.username]: username }, password };
}

/** `address` is the key of the one whose password is meant. Gives whether one was saved. */
export async function setPassword(editor: Editor, name: string, address?: string): Promise<boolean> {
  const keys = userKeys(name);
  const accounts = accountsIn(Object.keys(keys)).filter((account) => !address || account.address === address);
  if (accounts.length === 0) {
    void vscode.window.showInformationMessage(
      plain(t`${name} has its addresses in a file, and their passwords belong beside them.`),
    );
    await editEnvironment(editor.configuration, name, address);
    return false;
  }
  const account = await pickAccount(keys, accounts);
  if (!account) return false;

  let login: Credentials | undefined = { username: asText(keys[account.username]) };
  let trial: Entry;
  for (;;) {
    login = await askLogin(shown(keys, account), login);
    if (!login) return false;
    trial = toTrial(keys, account, login);
    const failure = failureIn(await tryEntry(editor, trial, name));
    const choice = failure ? await explain(failure, { login: t`Change Login`, save: t`Save Anyway` }) : 'save';
    if (!choice) return false;
    if (choice === 'save') break;
  }
  // A password that was written in the settings would win over the stored one.
  const rest = without(userKeys(name), account.password);
  const others = without(await readPasswords(editor.context.secrets, name), account.password);
  const stored = passwordOf({ ...trial, account });
  await saveEnvironment(editor, name, { ...rest, [account.username]: login.username }, { ...others, ...stored });
  const to = withoutCredentials(addressIn(trial));
  void vscode.window.showInformationMessage(
    plain(login.password ? t`The password for ${to} is saved.` : t`${to} now has no password.`),
  );
  return true;
}
