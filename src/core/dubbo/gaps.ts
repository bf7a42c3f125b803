// Saying what part of a registry could not be read.
import { t } from '@vscode/l10n';
import { attempt, isProblem, Problem } from '../problem.ts';
import { sentences } from '../text/sentences.ts';
import type { Entries } from './registry/stores.ts';

const GAPS_SHOWN = 5;

/** One cause, such as a network that is out of reach, can fail hundreds of applications. */
export function fewGaps(gaps: string[]): string[] {
  const all = [...new Set(gaps)].sort();
  return all.length > GAPS_SHOWN ? [...all.slice(0, GAPS_SHOWN), t`And ${all.length - GAPS_SHOWN} more.`] : all;
}

/** What is missing from the entries of a service or an application. */
export const gapsIn = (name: string, { unreadable, incomplete = [] }: Entries<unknown>) =>
  unreadable > 0 ? [...incomplete, t`Registry entries of ${name} that make no sense: ${unreadable}.`] : incomplete;

/** For a part that the rest is of use without. */
export async function orGap<T>(work: Promise<T[]> | undefined, incomplete: string[]): Promise<T[]> {
  const result = work ? await attempt(work) : [];
  if (!isProblem(result)) return result;
  incomplete.push(result.message);
  return [];
}

/** With a part unread, nothing is known to be missing. */
export function notFound(cause: string, next: string, gaps: string[]): Problem {
  if (gaps.length === 0) return new Problem('not-found', cause, next);
  const advice = t`See to what could not be read. A provider whose registered address is out of reach needs address_map.`;
  const doubt = t`But not all of it could be read.`;
  return new Problem('unreachable', sentences(cause, doubt), sentences(advice, next), fewGaps(gaps).join('\n'));
}
