// What happens when an address wants a login or fails its test: a question on a terminal, and an error in a script.
import { aborted } from 'node:util';
import { t } from '@vscode/l10n';
import { fromEditorSettings, type Keys, type StoredPasswords } from '../../core/config/editor-settings.ts';
import type { Layers } from '../../core/config/layers.ts';
import { LiveConfiguration } from '../../core/config/live-configuration.ts';
import { checkConnections } from '../../core/operations/check-connections.ts';
import { Client } from '../../core/pipeline/client.ts';
import { execute, type Host } from '../../core/pipeline/execute.ts';
import { Problem } from '../../core/problem.ts';
import { readAddress } from '../../core/setup/address.ts';
import type { Check } from '../../core/setup/check.ts';
import { kindName, refuseVariables, type Draft, type Kind } from '../../core/setup/draft.ts';
import { networkOf, ofTheTrial, passwordOf, trialOf } from '../../core/setup/trial.ts';
import type { Guide, Remedy } from '../../core/setup/verify.ts';
import { keyOf, variablesOf } from './given.ts';
import { checkRow } from './rows.ts';
import { say, type Terminal } from './terminal.ts';

export type Tester = (keys: Keys, passwords?: StoredPasswords) => Promise<Check[]>;

export const testerOn =
  (host: Host, layers: Layers, signal = new AbortController().signal): Tester =>
  async (keys, passwords) => {
    const trial = trialOf({ ...networkOf(layers), ...keys }, passwords);
    const configuration = LiveConfiguration.of(fromEditorSettings(trial));
    const call = { client: new Client('txlens init'), signal };
    // Not every connection attempt ends with the signal.
    const left = aborted(signal, call).then(() => Promise.reject(signal.reason));
    const outcome = await Promise.race([execute({ ...host, configuration }, checkConnections, {}, call), left]);
    if (!outcome.ok) throw Problem.from(outcome.problem);
    return ofTheTrial(outcome.value.checks);
  };

const testing = (test: Tester): Pick<Guide, 'test'> => ({
  test: (entry) => test(entry.keys, passwordOf(entry)),
});

export const editAddress = (terminal: Terminal, address: string, kind: Kind | undefined) =>
  terminal.askFor(t`Address:`, (typed) => (typed ? readAddress(typed, kind) : undefined), address);

export const terminalGuide = (terminal: Terminal, test: Tester): Guide => ({
  ...testing(test),
  // The login stays behind: it was given for the old address.
  askAddress: ({ address }, kind) => editAddress(terminal, address, kind),

  async askLogin(before, asksName) {
    say(t`Log in to ${before.address.split('?')[0]!}`);
    const readName = (typed: string) => (refuseVariables(typed), typed);
    const username = asksName ? await terminal.askFor(t`User name:`, readName, before.username) : before.username;
    return username ? { username, password: await terminal.askHidden(t`Password of ${username}:`) } : undefined;
  },

  askKind(drafts) {
    say(t`What is at ${drafts[0]!.address}?`);
    return terminal.choose(drafts.map((draft) => [kindName(draft.kind), draft]));
  },

  choosesSignOn: () =>
    terminal.choose([
      [t`User name and password`, false],
      [t`Single sign-on`, true],
    ]),

  explain(failure, remedies) {
    console.log(checkRow(failure));
    return terminal.choose(Object.entries(remedies).flatMap(([key, label]) => (label ? [[label, key as Remedy]] : [])));
  },
});

/** `drafts` are what the one address under test may be. */
export function scriptGuide(env: string, drafts: Draft[], test: Tester): Guide {
  const variables = [...new Set(drafts.map((draft) => `${variablesOf(env, draft).join(', ')} (${keyOf(draft)})`))];
  const setLogin = t`Set ${variables.join(' / ')}.`;
  const wantsLogin = () => Promise.reject(new Problem('login', t`${drafts[0]!.address} wants a login.`, setLogin));
  return {
    ...testing(test),
    askLogin: wantsLogin,
    askKind: wantsLogin,
    choosesSignOn: wantsLogin,
    askAddress: async () => undefined,
    async explain(failure) {
      throw problemIn(failure, setLogin);
    },
  };
}

export function problemIn(failure: Check, forLogin = ''): Problem {
  const { problem } = failure as Extract<Check, { status: 'fails' }>;
  const cause = failure.part === 'logs' ? `${failure.target}: ${problem.cause}` : problem.cause;
  return Problem.from({ ...problem, cause, next: problem.kind === 'login' ? forLogin : problem.next });
}
