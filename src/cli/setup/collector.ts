// Tests what is given, and keeps what is to be written.
import { t } from '@vscode/l10n';
import { Problem } from '../../core/problem.ts';
import type { Check } from '../../core/setup/check.ts';
import type { Draft } from '../../core/setup/draft.ts';
import type { LogDraft } from '../../core/setup/file-edit.ts';
import { failureIn } from '../../core/setup/trial.ts';
import { verify } from '../../core/setup/verify.ts';
import { readPaths, type Given } from './given.ts';
import { problemIn, scriptGuide, terminalGuide, type Tester } from './guides.ts';
import { checkRow } from './rows.ts';
import { say, type Terminal } from './terminal.ts';

function showPassed(checks: Check[]): void {
  if (!failureIn(checks)) for (const check of checks) console.log(checkRow(check));
}

function logKeyFor(application: string): string {
  if (/^[^\s.=]*$/.test(application)) return application ? `application.${application}.logs` : 'seata.logs';
  throw new Problem('usage', t`That is not one of the answers.`, t`Use letters, digits, - and _.`);
}

export class Collector {
  readonly drafts: Draft[] = [];
  readonly logs: LogDraft[] = [];
  usesSignOn = false;
  readonly #env: string;
  readonly #test: Tester;
  readonly #terminal: Terminal | undefined;

  /** With no terminal, a failed test throws. */
  constructor(env: string, test: Tester, terminal: Terminal | undefined) {
    this.#env = env;
    this.#test = test;
    this.#terminal = terminal;
  }

  async add(given: Given): Promise<void> {
    if (!Array.isArray(given)) return this.#addLog({ key: given.key ?? 'seata.logs', paths: given.paths });
    say(t`Connecting to ${given[0]!.address.split('?')[0]!}`);
    const guide = this.#terminal
      ? terminalGuide(this.#terminal, this.#test)
      : scriptGuide(this.#env, given, this.#test);
    const verified = await verify(guide, given, true);
    if (!verified || verified === 'skipped') return say(t`It is left out.`);
    showPassed(verified.checks);
    this.drafts.push(verified.draft);
    if (verified.usesSignOn) this.usesSignOn = true;
  }

  /** As `add`, but asks whose a log is. */
  async addTyped(given: Given, terminal: Terminal): Promise<void> {
    if (Array.isArray(given) || given.key) return this.add(given);
    const question = t`Whose log is it? Give the Seata application id, or nothing for the coordinator:`;
    return this.add({ ...given, key: await terminal.askFor(question, logKeyFor) });
  }

  async #addLog(log: LogDraft): Promise<void> {
    const checks = await this.#test({ [log.key]: log.paths });
    const failure = failureIn(checks);
    showPassed(checks);
    if (failure) {
      if (!this.#terminal) throw problemIn(failure);
      const remedies = { login: false, address: t`Change Address`, again: t`Try Again` } as const;
      const guide = terminalGuide(this.#terminal, this.#test);
      const remedy = await guide.explain(failure, { ...remedies, save: t`Save Anyway`, skip: t`Skip` });
      if (remedy === 'skip') return say(t`It is left out.`);
      if (remedy === 'again') return this.#addLog(log);
      if (remedy === 'address')
        return this.#addLog({
          ...log,
          paths: await this.#terminal.askFor(t`Address:`, readPaths, log.paths.join(',')),
        });
    }
    this.logs.push(log);
  }
}
