import { t } from '@vscode/l10n';
import type { State } from '../operations/operation.ts';
import { Problem } from '../problem.ts';

export const KEY_SECONDS = 120;

/** A click that a person has given, and all that it was given for. */
export interface Grant {
  /** The id of the call that asked, which joins the two in the audit log. */
  id: string;
  /** The environment, the tool and its arguments. */
  purpose: string;
  state: State;
}

/** One client's keys. They exist only in memory, so no other client or process can use one. */
export class ModifyKeys {
  readonly #grants = new Map<string, Grant & { expires: number }>();

  mint(grant: Grant): string {
    // An import would add 3 ms to every start.
    const { randomInt } = process.getBuiltinModule('node:crypto');
    // Letters alone, as masking could take a run of digits for a phone number.
    const key = Array.from({ length: 32 }, () => String.fromCharCode(97 + randomInt(26))).join('');
    this.#grants.set(key, { ...grant, expires: Date.now() + KEY_SECONDS * 1000 });
    return key;
  }

  /** Any try spends the key, before anything is awaited, so two calls can never share one. */
  take(key: string, purpose: string): Grant {
    const grant = this.#grants.get(key);
    this.#grants.delete(key);
    if (grant && grant.purpose === purpose && Date.now() <= grant.expires) return grant;
    const cause = !grant
      ? t`This modifyKey is not known, or has been used. Nothing was sent.`
      : grant.purpose === purpose
        ? t`This modifyKey is over ${KEY_SECONDS} s old. Nothing was sent.`
        : t`This modifyKey was for another action, target or environment. Nothing was sent.`;
    throw new Problem('refused', cause, t`Call this tool again without modifyKey. It then asks the user for a click.`);
  }
}
