import { t } from '@vscode/l10n';
import { closestMatch } from 'leven';

const MOST_LISTED = 40;

export function listed(names: readonly string[]): string {
  const more = names.length - MOST_LISTED;
  return names.slice(0, MOST_LISTED).join(', ') + (more > 0 ? `, … (+${more})` : '');
}

/** The next step after an unknown name: the nearest right one, and all that there are. */
export function suggest(wrong: string, known: readonly string[]): string {
  if (known.length === 0) return t`Leave it out: none is taken here.`;
  const lowerCase = known.map((name) => name.toLowerCase());
  const maxDistance = Math.min(4, Math.ceil(wrong.length / 3));
  const nearest = known[lowerCase.indexOf(closestMatch(wrong.toLowerCase(), lowerCase, { maxDistance }) ?? '')];
  return nearest ? t`Did you mean ${nearest}? Choose from: ${listed(known)}.` : t`Choose from: ${listed(known)}.`;
}
