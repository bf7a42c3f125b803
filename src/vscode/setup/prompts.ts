// Questions that several of the set-up commands ask.
import { hostname } from 'node:os';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { Problem } from '../../core/problem.ts';
import { readAddress } from '../../core/setup/address.ts';
import { linesOf, type Check } from '../../core/setup/check.ts';
import type { Credentials, Draft, Kind } from '../../core/setup/draft.ts';
import { refuseVariables } from '../../core/setup/draft.ts';
import { oneLine } from '../../core/text/data.ts';
import { activeFirst } from '../active-first.ts';
import type { Editor } from '../editor.ts';
import { plain, plainProblem } from '../labels.ts';
import { subjectOf } from '../subject.ts';

/** The user leaves for a wiki or a password manager, and must find the box still open. */
export const staying = (title: string) => ({ title: plain(title), ignoreFocusOut: true });

/** Turns what `read` throws into the message under an input box. */
const faultOf = (read: (text: string) => unknown) => (text: string) => {
  try {
    read(text);
    return undefined;
  } catch (error) {
    return plainProblem(error);
  }
};

export async function askAddress(value: string, kind: Kind | undefined): Promise<Draft[] | undefined> {
  const typed = await vscode.window.showInputBox({
    ...staying(t`Add Environment`),
    prompt: t`The address. A login inside it is taken out and kept secret.`,
    value,
    validateInput: faultOf((text) => readAddress(text, kind)),
  });
  return typed === undefined ? undefined : readAddress(typed, kind);
}

/** The boxes start with what was given before. An empty user name means no login. */
export async function askLogin(
  address: string,
  before: Credentials,
  { asksName = true } = {},
): Promise<Credentials | undefined> {
  const box = staying(t`Log in to ${address}`);
  const username = asksName
    ? await vscode.window.showInputBox({
        ...box,
        prompt: t`User name`,
        value: before.username,
        validateInput: faultOf(refuseVariables),
      })
    : before.username;
  if (username === undefined) return undefined;
  if (!username.trim()) return { username: undefined, password: undefined };
  const prompt = plain(t`Password of ${username}. It is kept in the editor's secret storage.`);
  const password = await vscode.window.showInputBox({ ...box, prompt, password: true, value: before.password });
  return password === undefined ? undefined : { username: username.trim(), password };
}

/** A dialog, as a list would cut the cause short. Gives the key of the chosen button. */
export async function explain<Choice extends string>(
  check: Check,
  buttons: Partial<Record<Choice, string | false>>,
  more: string[] = [],
): Promise<Choice | undefined> {
  const isNetwork = check.status === 'fails' && ['unreachable', 'timeout'].includes(check.problem.kind);
  const remote =
    isNetwork && vscode.env.remoteName ? [t`In this remote window, TxLens connects from ${hostname()}.`] : [];
  const [first = '', ...rest] = [...linesOf(check), ...remote, ...more].map(oneLine);
  const items = Object.entries(buttons).flatMap(([key, title]) =>
    title ? { key: key as Choice, title: title as string } : [],
  );
  const options = { modal: true, detail: rest.filter(Boolean).join('\n\n') };
  const chosen = await (check.status === 'fails'
    ? vscode.window.showWarningMessage(plain(first), options, ...items)
    : vscode.window.showInformationMessage(plain(first), options, ...items));
  return chosen?.key;
}

/** The clicked environment, else the only one, else the user's choice. */
export async function whichEnvironment(
  { configuration }: Editor,
  clicked: unknown,
  title: string,
): Promise<string | undefined> {
  const current = configuration.current();
  const { names, active } = current;
  const given = subjectOf('environment', clicked)?.env;
  if (given !== undefined && names.includes(given)) return given;
  if (names.length === 0) {
    current.check();
    throw new Problem('usage', t`No environment is configured.`, t`Run "TxLens: Add Environment".`);
  }
  if (names.length === 1) return names[0];
  const choices = names.map((env) => ({ env, label: plain(env), description: env === active ? t`active` : '' }));
  const options = { title, placeHolder: t`Choose an environment` };
  return (await vscode.window.showQuickPick(activeFirst(choices, active), options))?.env;
}
