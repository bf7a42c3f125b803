// A reply as the text of a read-only editor. media/calls/reply.json colours it.
import { t } from '@vscode/l10n';
import type { ProblemReport } from '../problem.ts';
import { oneLine, visible } from '../text/data.ts';
import { isRecord } from '../text/json.ts';
import { isoTime, localZone, wallClock } from '../text/time.ts';
import type { Sent } from './sent.ts';

const MOST_CHARACTERS = 5_000_000;
const LARGE = 100_000;
const LONGEST_ROW = 5000;

/** Each item of a list is one line, unless it is large itself. */
function inRows(value: unknown, indent: string, isItem = false): string {
  const isList = Array.isArray(value);
  const line = JSON.stringify(value);
  if (!(isList || isRecord(value)) || line.length <= (isItem ? LONGEST_ROW : 2)) return line;
  const inner = `${indent}  `;
  const rows = Object.entries(value).map(
    ([key, item]) => inner + (isList ? '' : `${JSON.stringify(key)}: `) + inRows(item, inner, isList),
  );
  return `${line[0]}\n${rows.join(',\n')}\n${indent}${line.at(-1)}`;
}

/** All in one layout. The editor copies a document line by line, so a large one has fewer. */
export function pretty(values: unknown[]): string[] {
  const isLarge = values.some((value) => JSON.stringify(value).length > LARGE);
  return values.map((value) => (isLarge ? inRows(value, '') : JSON.stringify(value, undefined, 2)));
}

export function showFailure({ cause, detail, next }: ProblemReport): string {
  return [`✖ ${oneLine(cause)}`, detail, t`Next: ${oneLine(next)}`].filter(Boolean).join('\n\n');
}

/** Where it ran, who answered, and how fast. */
export function summaryOf({ env, ending }: Sent): string {
  if ('problem' in ending) return t`${env}: failed`;
  return t`${env}: ${ending.result.elapsedMs} ms, provider ${ending.result.provider}`;
}

export function subjectOf({ call, time, ending }: Sent): string[] {
  const { service, method } = 'result' in ending ? ending.result : call;
  return [service, `${method} · ${wallClock(isoTime(time, localZone()))}`];
}

/** All that makes the reply less than whole. */
export function caveatsOf({ call, warnings, ending }: Sent): string[] {
  const { incomplete = [], missingFields = [] } = 'result' in ending ? ending.result : {};
  const isNarrowed = 'result' in ending && (call.fields?.length ?? 0) > missingFields.length;
  return [
    ...incomplete.map((gap) => t`Incomplete: ${gap}`),
    ...(isNarrowed ? [t`Only these fields are shown: ${call.fields!.join(', ')}.`] : []),
    ...(missingFields.length > 0 ? [t`Not in the reply, or null: ${missingFields.join(', ')}.`] : []),
    ...warnings,
  ];
}

export function page(facts: string[], caveats: string[], body: string): string {
  const cut = t`Only the first ${MOST_CHARACTERS} of ${body.length} characters are shown. Narrow the reply with "fields".`;
  const warnings = (body.length > MOST_CHARACTERS ? [...caveats, cut] : caveats).map((caveat) => `⚠ ${caveat}`);
  const head = [...facts, ...warnings].map((line) => `// ${oneLine(line)}\n`).join('');
  return `${head}${visible(body.slice(0, MOST_CHARACTERS).toWellFormed())}\n`;
}

export function showReply(sent: Sent): string {
  const { ending } = sent;
  const body = 'problem' in ending ? showFailure(ending.problem) : pretty([ending.result.value])[0]!;
  return page([summaryOf(sent), ...subjectOf(sent)], caveatsOf(sent), body);
}
