import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { linesOf, partName, purposeOf, statusName, tally, type Check } from '../../core/setup/check.ts';
import type { Kind } from '../../core/setup/draft.ts';
import { wantsLogin } from '../../core/setup/trial.ts';
import { sentences } from '../../core/text/sentences.ts';
import { editEnvironment } from '../commands/edit-environments.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { addEnvironment } from './add-environment.ts';
import { explain, staying } from './prompts.ts';
import { setPassword } from './set-password.ts';

interface Row extends vscode.QuickPickItem {
  check?: Check;
}

const icons = { fails: 'error', partly: 'warning', works: 'check', unset: 'circle-large-outline' };

const toRow = (check: Check): Row => ({
  check,
  label: `$(${icons[check.status]}) ${partName(check.part)}`,
  description: plain(check.target ?? ''),
  detail: plain(
    check.status === 'works'
      ? sentences(check.found, purposeOf(check.part))
      : check.status === 'unset'
        ? purposeOf(check.part)
        : sentences(...linesOf(check)),
  ),
});

/** What fails comes first. */
const toRows = (checks: Check[]) =>
  Object.keys(icons).flatMap((status) => {
    const same = checks.filter((check) => check.status === status);
    return same[0]
      ? [{ label: statusName(same[0]), kind: vscode.QuickPickItemKind.Separator }, ...same.map(toRow)]
      : [];
  });

/** Gives the chosen row's check. The list is closed by then. */
async function showChecks({ engine }: Editor, env: string): Promise<Check | 'again' | undefined> {
  const again = { iconPath: new vscode.ThemeIcon('refresh'), tooltip: t`Check Again` };
  const copy = { iconPath: new vscode.ThemeIcon('copy'), tooltip: t`Copy Report` };
  const picker = Object.assign(vscode.window.createQuickPick<Row>(), {
    ...staying(t`Connections of ${env}`),
    placeholder: t`Checking…`,
    matchOnDescription: true,
    busy: true,
  });
  const cancel = new AbortController();
  const { promise, resolve, reject } = Promise.withResolvers<Check | 'again' | undefined>();
  picker.onDidHide(() => resolve(undefined));
  picker.onDidAccept(() => picker.selectedItems[0] && resolve(picker.selectedItems[0].check));
  picker.show();
  engine.call('checkConnections', env, { signal: cancel.signal }).then(({ checks, report }) => {
    const placeholder = t`${tally(checks)} Choose a row to mend it or to add it.`;
    Object.assign(picker, { items: toRows(checks), buttons: [again, copy], placeholder, busy: false });
    picker.onDidTriggerButton((button) =>
      button === again ? resolve('again') : vscode.env.clipboard.writeText(report),
    );
  }, reject);
  try {
    return await promise;
  } finally {
    cancel.abort();
    picker.dispose();
  }
}

/** Whether to check again afterwards. A mend by hand leaves the editor to the user. */
async function mend(editor: Editor, env: string, check: Check): Promise<boolean> {
  const { part, status, setting } = check;
  if (status === 'unset' && part !== 'logs') {
    await addEnvironment(editor, env, part as Kind);
    return true;
  }
  const isLogin = wantsLogin(check);
  const buttons = {
    signOn: isLogin && part === 'admin' && t`Log In`,
    password: isLogin && t`Set Password`,
    edit: t`Edit Settings`,
    again: t`Check Again`,
  };
  const choice = await explain(check, buttons, [purposeOf(part)]);
  if (choice === 'signOn') await vscode.commands.executeCommand('txlens.logIn', env);
  if (choice === 'password') return setPassword(editor, env, setting);
  if (choice === 'edit') await editEnvironment(editor.configuration, env, setting);
  return choice === 'again' || choice === 'signOn';
}

export async function checkConnections(editor: Editor, env: string): Promise<void> {
  const chosen = await showChecks(editor, env);
  if (chosen === 'again' || (chosen && (await mend(editor, env, chosen)))) await checkConnections(editor, env);
}
