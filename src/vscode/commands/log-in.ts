import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { toProblem } from '../../core/problem.ts';
import type { Service } from '../../worker/service.ts';
import { activeFirst } from '../active-first.ts';
import type { Editor } from '../editor.ts';
import { plain, plainProblem } from '../labels.ts';

type Site = Awaited<ReturnType<Service['adminSites']>>[number];

/** The user leaves for the browser or a password manager, and must find the box still open. */
const staying = ({ env }: Site) => ({ title: plain(t`Log in to ${env}`), ignoreFocusOut: true });

async function pickSite(sites: Site[], active: string | undefined): Promise<Site | undefined> {
  if (sites.length === 1) return sites[0];
  const choices = activeFirst(sites, active).map((site) => ({
    site,
    label: plain(site.env),
    description: plain(site.address),
  }));
  return (await vscode.window.showQuickPick(choices, { placeHolder: t`Choose the environment to log in to` }))?.site;
}

async function askAccount(site: Site) {
  const username = await vscode.window.showInputBox({ ...staying(site), prompt: t`User name` });
  if (!username) return undefined;
  const prompt = plain(t`Password of ${username}:`);
  const password = await vscode.window.showInputBox({ ...staying(site), prompt, password: true });
  return password === undefined ? undefined : { username, password };
}

/** An input box would join the lines of a cURL command, so the login is read from the clipboard. */
async function askSignOn(site: Site): Promise<string | undefined> {
  const { snippet, code, curl } = site.signOn;
  const [paste, copy] = [t`Log In from Clipboard`, t`Copy Snippet`];
  const options = { modal: true, detail: [snippet, code, curl].join('\n\n') };
  for (let title = staying(site).title; ; title = t`The snippet is copied. Run it, and then come back here.`) {
    const choice = await vscode.window.showInformationMessage(title, options, paste, copy);
    if (choice !== copy) return choice && vscode.env.clipboard.readText();
    await vscode.env.clipboard.writeText(code);
  }
}

async function ask(site: Site) {
  const ways = [
    {
      label: t`Single sign-on`,
      detail: t`Copy the login from your browser, with a snippet or Copy as cURL`,
      ask: askSignOn,
    },
    { label: t`User name and password`, detail: t`The password is not saved`, ask: askAccount },
  ];
  return (await vscode.window.showQuickPick(ways, { ...staying(site), placeHolder: plain(site.address) }))?.ask(site);
}

/** `clicked` may name the environment. The login itself comes only from the person. */
export async function logIn(editor: Editor, clicked: unknown): Promise<void> {
  const { configuration, engine } = editor;
  let name = typeof clicked === 'string' ? clicked : undefined;
  try {
    const site = await pickSite(await engine.call('adminSites', name), configuration.current().active);
    name = site?.env;
    const given = site && (await ask(site));
    if (!site || given === undefined) return;
    const place = { location: vscode.ProgressLocation.Window, title: staying(site).title };
    const done = await vscode.window.withProgress(place, () => engine.call('logIn', { env: site.env, given }));
    await vscode.commands.executeCommand('txlens.refresh');
    void vscode.window.showInformationMessage(plain(done));
  } catch (error) {
    const again = toProblem(error).kind === 'config' ? [] : [t`Try Again`];
    void vscode.window
      .showWarningMessage(plainProblem(error), ...again)
      .then((choice) => (choice ? logIn(editor, name) : undefined));
  }
}
