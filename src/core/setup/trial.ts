// Trying a connection before it is saved.
import { asText, type EditorSettings, type Keys, type StoredPasswords } from '../config/editor-settings.ts';
import type { Layers } from '../config/layers.ts';
import type { Check } from './check.ts';
import type { Entry } from './draft.ts';

/** No new environment gets this name, so no saved dubbo-admin login can pass the test for it. */
const TRIAL = '(new)';

export const addressIn = ({ keys, account }: Entry) => asText(keys[account.address]);

export const passwordOf = (entry: Entry): StoredPasswords =>
  entry.password ? { [entry.account.password]: { address: addressIn(entry), password: entry.password } } : {};

/** What an environment says of its network holds for a new address too. */
export const networkOf = (layers: Layers): Keys =>
  Object.fromEntries(
    layers
      .toReversed()
      .flatMap((layer) => [...layer])
      .flatMap(([key, { value }]) => (value && /^(timeout|proxy|no_proxy|ca_file)$/.test(key) ? [[key, value]] : [])),
  );

export const trialOf = (keys: Keys, passwords: StoredPasswords = {}): EditorSettings => ({
  environments: { [TRIAL]: keys },
  active: TRIAL,
  passwords: new Map([[TRIAL, passwords]]),
});

/** Without the parts that the trial left out. */
export const ofTheTrial = (checks: Check[]) =>
  checks.filter(({ part, status }) => status === 'fails' || (status !== 'unset' && part !== 'configuration'));

export const failureIn = (checks: Check[]) => checks.find((check) => check.status === 'fails');

export const wantsLogin = (check: Check | undefined) => check?.status === 'fails' && check.problem.kind === 'login';
