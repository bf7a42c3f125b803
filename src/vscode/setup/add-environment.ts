import { isDeepStrictEqual } from 'node:util';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Configuration } from '../../core/config/configuration.ts';
import { connectionOf } from '../../core/config/connections.ts';
import type { Keys } from '../../core/config/editor-settings.ts';
import { messageOf } from '../../core/problem.ts';
import { linesOf, type Check } from '../../core/setup/check.ts';
import { addressesOf, nameForm, toEntry, withEntry, type Draft, type Kind } from '../../core/setup/draft.ts';
import { failureIn, networkOf, passwordOf } from '../../core/setup/trial.ts';
import { verify, type Verified } from '../../core/setup/verify.ts';
import { withoutCredentials } from '../../core/text/redact.ts';
import { sentences } from '../../core/text/sentences.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { setActiveEnvironment, userEnvironments, userKeys } from '../settings.ts';
import { saveEnvironment, tryEntry } from './entries.ts';
import { guideIn } from './guide.ts';
import { readPasswords } from './passwords.ts';
import { examples, pickAddress } from './pick-address.ts';
import { askAddress, staying } from './prompts.ts';

function replacedBy(drafts: Draft[], present: Keys): string[] {
  const connections = drafts.map((draft) => connectionOf(toEntry(draft, present).account.address));
  return Object.entries(present).flatMap(([key, address]) =>
    connections.includes(connectionOf(key)) ? withoutCredentials(String(address)) : [],
  );
}

function askName(taken: string[], proposed: string | undefined) {
  function validateInput(typed: string): string | undefined {
    if (taken.includes(typed.trim())) return t`There is an environment of this name already.`;
    return nameForm.test(typed.trim()) ? undefined : t`Use letters, digits, - and _.`;
  }
  return vscode.window
    .showInputBox({
      ...staying(t`Add Environment`),
      prompt: t`A name for the environment, such as test or prod`,
      value: [proposed, 'dev'].find((name) => name && !validateInput(name)),
      validateInput,
    })
    .then((name) => name?.trim());
}

async function askWhere(
  configuration: Configuration,
  drafts: Draft[],
  proposed: string | undefined,
  clicked: string | undefined,
) {
  const { names, active } = configuration;
  if (names.length === 0) return askName(names, proposed);
  const existing = names.map((name) => {
    const replaced = replacedBy(drafts, addressesOf(configuration, name)).join(', ');
    return { name, replaced, label: plain(t`Add to ${name}`), description: plain(replaced && t`replaces ${replaced}`) };
  });
  // Enter alone never replaces anything.
  const likely = existing.find(({ name, replaced }) => !replaced && name === (clicked ?? proposed ?? active));
  if (likely && clicked) return clicked;
  const fresh = { name: undefined, label: `$(add) ${t`New environment…`}` };
  const choices = [likely ?? [], fresh, existing.filter((one) => one !== likely)].flat();
  const choice = await vscode.window.showQuickPick(choices, {
    ...staying(t`Add Environment`),
    placeHolder: t`Where to save it`,
  });
  return choice && (choice.name ?? askName(names, proposed));
}

async function save(editor: Editor, name: string, drafts: Draft[]): Promise<void> {
  const before = editor.configuration.current();
  let keys = userKeys(name);
  let passwords = userEnvironments().has(name) ? await readPasswords(editor.context.secrets, name) : {};
  for (const draft of drafts) {
    const entry = toEntry(draft, { ...addressesOf(before, name), ...keys });
    keys = withEntry(keys, entry);
    passwords = withEntry(passwords, { ...entry, keys: passwordOf(entry) }) as typeof passwords;
  }
  await saveEnvironment(editor, name, keys, passwords);
  // A sole environment is active without being named so, and must stay active beside a second.
  const { names, active } = editor.configuration.current();
  if (before.names.length === 0) await setActiveEnvironment(name);
  else if (before.active && !active && names.includes(before.active)) await setActiveEnvironment(before.active);
}

/** VS Code refuses to write settings that have unsaved changes or errors. What was typed is kept meanwhile. */
async function saveOrWait(editor: Editor, name: string, drafts: Draft[]): Promise<boolean> {
  try {
    await save(editor, name, drafts);
    return true;
  } catch (error) {
    const again = await vscode.window.showWarningMessage(
      plain(t`${name} was not saved. ${messageOf(error)}`),
      t`Try Again`,
    );
    return again !== undefined && saveOrWait(editor, name, drafts);
  }
}

/** A test says nothing of an environment with another proxy or CA than it had, so it is then made again. */
async function checksIn(editor: Editor, name: string, testedFor: string | undefined, verified: Verified[]) {
  const network = (env = '') => networkOf(editor.configuration.current().layersOf(env));
  if (isDeepStrictEqual(network(name), network(testedFor))) return verified.flatMap(({ checks }) => checks);
  return (await Promise.all(verified.map(({ draft }) => tryEntry(editor, toEntry(draft), name)))).flat();
}

async function announce({ configuration }: Editor, name: string, checks: Check[]): Promise<void> {
  const failure = failureIn(checks);
  const doubt = failure ?? checks.find(({ status }) => status === 'partly');
  const outcome = failure ? t`${name} is saved, but does not work yet.` : t`${name} is connected.`;
  const subject = { kind: 'environment', env: name };
  const buttons = [
    ...(configuration.current().active === name
      ? []
      : [{ title: t`Make Active`, command: 'switchEnvironment', given: name }]),
    { title: t`Add Another Address`, command: 'addAddress', given: subject },
    { title: t`Check Connections`, command: 'checkConnections', given: subject },
  ];
  const message = plain(sentences(outcome, doubt && linesOf(doubt)[0]));
  const chosen = await (doubt
    ? vscode.window.showWarningMessage(message, ...buttons)
    : vscode.window.showInformationMessage(message, ...buttons));
  if (chosen) await vscode.commands.executeCommand(`txlens.${chosen.command}`, chosen.given);
}

/** `env` and `kind` spare questions, and `env` lends the test its proxy and CA. An address always comes from the person. */
export async function addEnvironment(editor: Editor, env?: string, kind?: Kind): Promise<void> {
  // A setting that cannot be written is reported before anything is typed.
  userEnvironments();
  const typed = kind && (await askAddress(examples[kind], kind));
  const picked = kind ? typed && { addresses: [typed], name: undefined } : await pickAddress(editor);
  const verified: Verified[] = [];
  for (const drafts of picked?.addresses ?? []) {
    const outcome = await verify(guideIn(editor, env), drafts, picked!.addresses.length > 1);
    if (!outcome) return;
    if (outcome !== 'skipped') verified.push(outcome);
  }
  if (verified.length === 0) return;

  const drafts = verified.map(({ draft }) => draft);
  const name = await askWhere(editor.configuration.current(), drafts, picked!.name, env);
  if (!name || !(await saveOrWait(editor, name, drafts))) return;
  await vscode.commands.executeCommand('workbench.view.extension.txlens');
  if (verified.some(({ usesSignOn }) => usesSignOn)) await vscode.commands.executeCommand('txlens.logIn', name);
  else void announce(editor, name, await checksIn(editor, name, env, verified));
}
