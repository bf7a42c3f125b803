// Tests one address until it works, or until the user decides what becomes of it.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { Check } from '../../core/setup/check.ts';
import { kindName, toEntry, type Draft } from '../../core/setup/draft.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { failureIn, tryEntry, wantsLogin } from './entries.ts';
import { askAddress, askLogin, explain, staying } from './prompts.ts';

export interface Verified {
  draft: Draft;
  checks: Check[];
  /** A dubbo-admin whose login is to be copied from the browser once it is saved. */
  usesSignOn?: boolean;
}

const isDatabase = ({ kind }: Draft) => kind === 'database' || kind === 'store';

/** Lower is better. Even a refused login shows that the right server is there. */
function rank({ checks }: Verified): number {
  const failure = failureIn(checks);
  if (failure) return wantsLogin(failure) ? 2 : 3;
  return checks.some(({ status }) => status === 'partly') ? 1 : 0;
}

/** Those that did best. One that answers spares its fallbacks a visit. */
async function tryInTurn(editor: Editor, drafts: Draft[]): Promise<Verified[]> {
  const tried: Verified[] = [];
  for (const draft of drafts) {
    if (tried.some((one) => rank(one) === 0 || (rank(one) < 3 && one.draft.kind === draft.kind))) continue;
    // A database that does not let us in would not as a store either, and may count each failed login.
    const refused = tried.find(({ checks }) => failureIn(checks)?.part === 'database');
    tried.push({ draft, checks: refused?.checks ?? (await tryEntry(editor, toEntry(draft))) });
  }
  const best = Math.min(...tried.map(rank));
  return tried.filter((one) => rank(one) === best);
}

async function askKind(equals: Verified[]): Promise<Verified | undefined> {
  const [first] = equals as [Verified];
  if (equals.every(({ draft }) => draft.kind === first.draft.kind)) return first;
  const choices = equals.map((one) => ({ one, label: kindName(one.draft.kind) }));
  const placeHolder = plain(t`What is at ${first.draft.address}?`);
  return (await vscode.window.showQuickPick(choices, { ...staying(t`Add Environment`), placeHolder }))?.one;
}

async function choosesSignOn({ address }: Draft): Promise<boolean | undefined> {
  const ways = [
    { label: t`User name and password`, isSignOn: false },
    {
      label: t`Single sign-on`,
      detail: t`Copy the login from your browser, with a snippet or Copy as cURL`,
      isSignOn: true,
    },
  ];
  return (await vscode.window.showQuickPick(ways, staying(t`Log in to ${address}`)))?.isSignOn;
}

/** The names of keys and commands in a login's advice are of no use before the environment exists. */
function forTheDialog(failure: Check, { kind }: Draft): Check {
  if (failure.status !== 'fails' || !wantsLogin(failure) || kind === 'registry') return failure;
  return { ...failure, problem: { ...failure.problem, next: '' } };
}

export async function verify(
  editor: Editor,
  given: Draft[],
  canSkip: boolean,
): Promise<Verified | 'skipped' | undefined> {
  let drafts = given;
  let hasAsked = false;

  async function logIn(asksName: boolean): Promise<boolean> {
    const [first] = drafts as [Draft];
    hasAsked = true;
    const login = await askLogin(first.address.split('?')[0]!, first, { asksName });
    drafts = drafts.map((draft) => ({ ...draft, ...login }));
    return login !== undefined;
  }
  async function readdress(): Promise<boolean> {
    const [{ address, kind, username, password, more }] = drafts as [Draft];
    const changed = await askAddress(address, drafts.every((draft) => draft.kind === kind) ? kind : undefined);
    drafts =
      changed?.map((draft) => ({
        ...draft,
        ...(!draft.username && { username, password }),
        ...(draft.kind === kind && { more }),
      })) ?? drafts;
    return changed !== undefined;
  }

  for (;;) {
    // With no user name, a driver would try one from this machine's environment.
    if (isDatabase(drafts[0]!) && !drafts[0]!.username) {
      if (!(await logIn(true))) return undefined;
      continue;
    }
    let equals = await tryInTurn(editor, drafts);
    const [best] = equals as [Verified];
    if (!failureIn(best.checks)) return best;
    if (wantsLogin(failureIn(best.checks)) && !isDatabase(best.draft)) {
      // Seata and dubbo-admin turn a stranger away alike.
      const chosen = await askKind(equals);
      if (!chosen) return undefined;
      [equals, drafts] = [[chosen], [chosen.draft]];
    }
    const [{ draft, checks }] = equals as [Verified];
    const failure = failureIn(checks)!;
    const isLogin = wantsLogin(failure);
    if (isLogin && !draft.password && !hasAsked) {
      const usesSignOn = draft.kind === 'admin' && (await choosesSignOn(draft));
      if (usesSignOn) return { draft, checks: [], usesSignOn };
      if (usesSignOn === false && (await logIn(!draft.username))) continue;
    }

    // Leaving a box leads back to the dialog, so that nothing has to be typed again.
    for (let isChanged = false; !isChanged;) {
      const choice = await explain(forTheDialog(failure, draft), {
        login: isLogin && t`Change Login`,
        address: t`Change Address`,
        again: !isLogin && t`Try Again`,
        save: t`Save Anyway`,
        skip: canSkip && t`Skip`,
      });
      if (!choice) return undefined;
      if (choice === 'skip') return 'skipped';
      const saved = choice === 'save' && (await askKind(equals));
      if (saved) return saved;
      isChanged =
        choice === 'again' ||
        (choice === 'login' && (await logIn(true))) ||
        (choice === 'address' && (await readdress()));
    }
  }
}
