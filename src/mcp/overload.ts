// What one server takes on, whatever its clients send.
import { t } from '@vscode/l10n';
import { Problem } from '../core/problem.ts';

export const MAX_CALLS = 500;
/** Past this, a client's requests wait or are refused until it has read its replies. */
export const MAX_UNREAD_BYTES = 16 * 2 ** 20;

let calls = 0;

/** Gives a refusal in place of one call too many. The count covers all clients. */
export async function unlessBusy<T>(call: () => Promise<T>): Promise<T | Problem> {
  if (calls >= MAX_CALLS) {
    const cause = t`${MAX_CALLS} calls are already under way. Nothing was sent.`;
    return new Problem('limit', cause, t`Call again when some have ended.`);
  }
  calls++;
  try {
    return await call();
  } finally {
    calls--;
  }
}
