// A server that was reached and then ended the connection. Its address is not in doubt.
import { t } from '@vscode/l10n';
import { codeOf, Problem } from '../problem.ts';

/** As the system, undici, mysql2 and pg say it. */
const hangUps = new Set([
  'ECONNRESET',
  'EPIPE',
  'UND_ERR_SOCKET',
  'PROTOCOL_CONNECTION_LOST',
  'Connection terminated unexpectedly',
]);

export const isHangUp = (error: unknown) => hangUps.has(codeOf(error));

export function brokeOff(server: string): Problem {
  const next = t`Call again. If it goes on, look in its log, and at any gateway or tunnel on the way.`;
  return new Problem('unreachable', t`${server} closed the connection before it answered.`, next);
}
