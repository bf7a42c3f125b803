// A watched environment gives one notice for each transaction that gets stuck.
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { toProblem, type Problem } from '../core/problem.ts';
import { showStatus } from '../core/seata/statuses.ts';
import type { Transaction } from '../core/seata/transaction.ts';
import { registerCommands, type Editor } from './editor.ts';
import { plain } from './labels.ts';
import { refreshSeconds, repeat, USUAL_SECONDS } from './repeat.ts';
import { setActiveEnvironment, setUserValue, userValue } from './settings.ts';
import { stuckTransactions } from './stuck-transactions.ts';
import { subjectOf } from './subject.ts';
import { newlyStuck } from './watch-news.ts';

export const watchedEnvironments = () =>
  [userValue('watchedEnvironments')].flat().filter((name) => typeof name === 'string');

async function announce(env: string, count: number, first: Transaction | undefined): Promise<void> {
  const only = count === 1 && first;
  const message = only
    ? t`${env}: ${only.transactionName ?? only.xid} is stuck at ${showStatus(only)}.`
    : t`${env}: more transactions are stuck: ${count}.`;
  if (!(await vscode.window.showWarningMessage(plain(message), only ? t`Diagnose` : t`Show`))) return;
  if (only) return vscode.commands.executeCommand('txlens.diagnose', { xid: only.xid, env });
  await setActiveEnvironment(env);
  await vscode.commands.executeCommand('txlens.transactions.focus');
}

export function registerWatch({ context: { globalState }, configuration, engine }: Editor): vscode.Disposable {
  const failing = new Map<string, Problem>();

  async function look(env: string): Promise<void> {
    // A wrong password that is sent every few seconds can lock its account.
    if (failing.get(env)?.kind === 'login') return;
    try {
      const sighting = await stuckTransactions(engine.run, env);
      failing.delete(env);
      // All windows share this, so neither a reload nor a second window repeats a notice.
      const { count, first, memory } = newlyStuck(globalState.get(`watch.${env}`), sighting);
      await globalState.update(`watch.${env}`, memory);
      if (count > 0) void announce(env, count, first);
    } catch (error) {
      const problem = toProblem(error);
      const notice = t`${env} cannot be watched now. ${problem.message} ${problem.next}`;
      if (!failing.has(env)) void vscode.window.showWarningMessage(plain(notice));
      failing.set(env, problem);
    }
  }

  let watching: vscode.Disposable | undefined;
  function follow(): void {
    watching?.dispose();
    failing.clear();
    const names = watchedEnvironments().filter((name) => configuration.current().names.includes(name));
    const seconds = refreshSeconds() || USUAL_SECONDS;
    watching = vscode.Disposable.from(...names.map((name) => repeat(seconds, () => look(name))));
  }

  async function setWatched(isWatched: boolean, given: unknown): Promise<void> {
    const others = watchedEnvironments();
    const choices = (isWatched ? configuration.current().names.filter((name) => !others.includes(name)) : others).map(
      (env) => ({ env, label: plain(env) }),
    );
    const { env } = subjectOf('environment', given) ?? (await vscode.window.showQuickPick(choices)) ?? {};
    if (env === undefined) return;
    // What is stuck already is no news.
    const memory = isWatched ? newlyStuck(undefined, await stuckTransactions(engine.run, env)).memory : undefined;
    await globalState.update(`watch.${env}`, memory);
    const names = [...others.filter((name) => name !== env), ...(isWatched ? [env] : [])];
    await setUserValue('watchedEnvironments', names);
  }

  follow();
  return vscode.Disposable.from(
    new vscode.Disposable(configuration.onChange(follow)),
    new vscode.Disposable(() => void watching?.dispose()),
    registerCommands({ watch: setWatched.bind(undefined, true), unwatch: setWatched.bind(undefined, false) }),
  );
}
