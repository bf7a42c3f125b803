// Tests one address until it works, or until the user decides what becomes of it.
import { t } from '@vscode/l10n';
import type { Check } from './check.ts';
import { toEntry, type Credentials, type Draft, type Entry, type Kind } from './draft.ts';
import { failureIn, wantsLogin } from './trial.ts';

export type Remedy = 'login' | 'address' | 'again' | 'save' | 'skip';

/** How a face tests an entry and asks its user. Undefined is a question that was left. */
export interface Guide {
  test(entry: Entry): Promise<Check[]>;
  askLogin(before: Draft, asksName: boolean): Promise<Credentials | undefined>;
  askAddress(before: Draft, kind: Kind | undefined): Promise<Draft[] | undefined>;
  askKind(drafts: Draft[]): Promise<Draft | undefined>;
  choosesSignOn(draft: Draft): Promise<boolean | undefined>;
  explain(failure: Check, remedies: Record<Remedy, string | false>): Promise<Remedy | undefined>;
}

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
async function tryInTurn(guide: Guide, drafts: Draft[]): Promise<Verified[]> {
  const tried: Verified[] = [];
  for (const draft of drafts) {
    if (tried.some((one) => rank(one) === 0 || (rank(one) < 3 && one.draft.kind === draft.kind))) continue;
    // A database that does not let us in would not as a store either, and may count each failed login.
    const refused = tried.find(({ checks }) => failureIn(checks)?.part === 'database');
    tried.push({ draft, checks: refused?.checks ?? (await guide.test(toEntry(draft))) });
  }
  const best = Math.min(...tried.map(rank));
  return tried.filter((one) => rank(one) === best);
}

async function askKind(guide: Guide, equals: Verified[]): Promise<Verified | undefined> {
  const [first] = equals as [Verified];
  if (equals.every(({ draft }) => draft.kind === first.draft.kind)) return first;
  const chosen = await guide.askKind(equals.map(({ draft }) => draft));
  return equals.find(({ draft }) => draft === chosen);
}

/** The names of keys and commands in a login's advice are of no use before the environment exists. */
function forTheDialog(failure: Check, { kind }: Draft): Check {
  if (failure.status !== 'fails' || !wantsLogin(failure) || kind === 'registry') return failure;
  return { ...failure, problem: { ...failure.problem, next: '' } };
}

export async function verify(
  guide: Guide,
  given: Draft[],
  canSkip: boolean,
): Promise<Verified | 'skipped' | undefined> {
  let drafts = given;
  let hasAsked = false;

  async function logIn(asksName: boolean): Promise<boolean> {
    const [first] = drafts as [Draft];
    hasAsked = true;
    const login = await guide.askLogin(first, asksName);
    drafts = drafts.map((draft) => ({ ...draft, ...login }));
    return login !== undefined;
  }
  async function readdress(): Promise<boolean> {
    const [first] = drafts as [Draft];
    const { kind, more, name } = first;
    const changed = await guide.askAddress(first, drafts.every((draft) => draft.kind === kind) ? kind : undefined);
    drafts = changed?.map((draft) => ({ ...draft, ...(draft.kind === kind && { more, name }) })) ?? drafts;
    return changed !== undefined;
  }

  for (;;) {
    // With no user name, a driver would try one from this machine's environment.
    if (isDatabase(drafts[0]!) && !drafts[0]!.username) {
      if (!(await logIn(true))) return undefined;
      continue;
    }
    let equals = await tryInTurn(guide, drafts);
    const [best] = equals as [Verified];
    if (!failureIn(best.checks)) return best;
    if (wantsLogin(failureIn(best.checks)) && !isDatabase(best.draft)) {
      // Seata and dubbo-admin turn a stranger away alike.
      const chosen = await askKind(guide, equals);
      if (!chosen) return undefined;
      [equals, drafts] = [[chosen], [chosen.draft]];
    }
    const [{ draft, checks }] = equals as [Verified];
    const failure = failureIn(checks)!;
    const isLogin = wantsLogin(failure);
    if (isLogin && !draft.password && !hasAsked) {
      const usesSignOn = draft.kind === 'admin' && (await guide.choosesSignOn(draft));
      if (usesSignOn) return { draft, checks: [], usesSignOn };
      if (usesSignOn === false && (await logIn(!draft.username))) continue;
    }

    // Leaving a box leads back to the dialog, so that nothing has to be typed again.
    for (let isChanged = false; !isChanged;) {
      const choice = await guide.explain(forTheDialog(failure, draft), {
        login: isLogin && t`Change Login`,
        address: t`Change Address`,
        again: !isLogin && t`Try Again`,
        save: t`Save Anyway`,
        skip: canSkip && t`Skip`,
      });
      if (!choice) return undefined;
      if (choice === 'skip') return 'skipped';
      const saved = choice === 'save' && (await askKind(guide, equals));
      if (saved) return saved;
      isChanged =
        choice === 'again' ||
        (choice === 'login' && (await logIn(true))) ||
        (choice === 'address' && (await readdress()));
    }
  }
}
