// Two replies as texts that differ only where the replies do.
import { t } from '@vscode/l10n';
import { isRecord } from '../text/json.ts';
import { maskedBy } from './pairs.ts';
import { caveatsOf, page, pretty, showFailure, subjectOf, summaryOf } from './reply.ts';
import type { Sent } from './sent.ts';

function sorted(value: unknown): unknown {
  if (Array.isArray(value)) return value.map(sorted);
  if (!isRecord(value)) return value;
  const keys = Object.keys(value).sort();
  return Object.fromEntries(keys.map((key) => [key, sorted(value[key])]));
}

/** Both sides are masked alike, as the stricter asks. Different values that would then look alike get numbers. */
function maskedAlike(sides: Sent[]) {
  const masking = {
    masking: sides.some((side) => side.masking.masking),
    maskedFields: sides.flatMap((side) => side.masking.maskedFields),
  };
  const values = sides.map(({ ending }) => ('real' in ending ? sorted(ending.real) : null));
  const behind = new Map<unknown, Map<string, number>>();
  function note(real: unknown, masked: unknown): void {
    if (real === masked) return;
    const known = behind.get(masked) ?? new Map<string, number>();
    const key = JSON.stringify(real);
    behind.set(masked, known.set(key, known.get(key) ?? known.size + 1));
  }
  function numbered(real: unknown, masked: unknown): unknown {
    const known = real === masked ? undefined : behind.get(masked);
    return known && known.size > 1 ? `${masked as string} #${known.get(JSON.stringify(real))}` : masked;
  }
  for (const value of values) maskedBy(value, masking, note);
  return {
    texts: pretty(values.map((value) => maskedBy(value, masking, numbered))),
    isSame: JSON.stringify(values[0]) === JSON.stringify(values[1]),
    hasNumbers: behind.values().some(({ size }) => size > 1),
  };
}

/** Both texts have the same head, which tells of both sides. */
export function showComparison(sides: [Sent, Sent]): string[] {
  const { texts, isSame, hasNumbers } = maskedAlike(sides);
  const failed = sides.filter(({ ending }) => 'problem' in ending).map(({ env }) => env);
  const verdict =
    failed.length > 0
      ? t`Nothing to compare: the call failed on ${failed.join(', ')}.`
      : isSame
        ? t`The replies are the same.`
        : t`The replies differ.`;
  const facts = [verdict, ...sides.map(summaryOf), ...subjectOf(sides[0])];
  if (hasNumbers) facts.push(t`Masked values that look alike but differ have different numbers, such as #1 and #2.`);
  const caveats = sides.flatMap((side) => caveatsOf(side).map((caveat) => `${side.env}: ${caveat}`));
  return sides.map(({ ending }, at) =>
    page(facts, caveats, 'problem' in ending ? showFailure(ending.problem) : texts[at]!),
  );
}
