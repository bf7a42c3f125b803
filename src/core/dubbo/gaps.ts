// Saying what part of a registry could not be read.
import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';

const GAPS_SHOWN = 5;

/** One cause, such as a network that is out of reach, can fail hundreds of applications. */
export function fewGaps(gaps: string[]): string[] {
  const all = [...new Set(gaps)].sort();
  return all.length > GAPS_SHOWN ? [...all.slice(0, GAPS_SHOWN), t`And ${all.length - GAPS_SHOWN} more.`] : all;
}

/** With a part unread, nothing is known to be missing. */
export function notFound(cause: string, next: string, gaps: string[]): Problem {
  if (gaps.length === 0) return new Problem('not-found', cause, next);
  const advice = t`See to what could not be read. A provider whose registered address is out of reach needs address_map.`;
  const doubt = t`But not all of it could be read.`;
  return new Problem('unreachable', `${cause} ${doubt}`, `${advice} ${next}`, fewGaps(gaps).join('\n'));
}
