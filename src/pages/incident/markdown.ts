// The transaction page as Markdown. Our own words are prose, and a server's are always code.
import { t } from '@vscode/l10n';
import { oneLine, visible } from '../../core/text/data.ts';
import { sentences } from '../../core/text/sentences.ts';
import type { Incident } from './incident.ts';

type Transaction = Incident['transactions'][number];

/** Longer than any run of backticks in the text, which therefore cannot end it. */
const fenceFor = (text: string, least: number) =>
  '`'.repeat((text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length + 1), least));

function code(text = ''): string {
  const fence = fenceFor(text, 1);
  const gap = /^[` ]|[` ]$/.test(text) ? ' ' : '';
  return text && fence + gap + oneLine(text) + gap + fence;
}

function block(lines: string[]): string {
  const text = visible(lines.join('\n'));
  return text && `${fenceFor(text, 3)}text\n${text}\n${fenceFor(text, 3)}`;
}

function table(head: string[], rows: string[][]): string {
  const line = (cells: string[]) => `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return rows.length > 0 ? [head, head.map(() => '---'), ...rows].map(line).join('\n') : '';
}

const section = (heading: string, ...parts: (string | undefined)[]) => (parts.some(Boolean) ? [heading, ...parts] : []);

function showComparison({ title, verdict, lines, note }: Transaction['comparisons'][number]) {
  const rows = lines.map(({ row, column, before, after, live, difference }) => [
    ...[row, column, before, after].map(code),
    difference ? `**${code(live)}** ${difference.text}` : code(live),
  ]);
  const head = [t`Row`, t`Column`, t`Before`, t`After`, t`Live`];
  return [`${code(title)} ${verdict.text}`, table(head, rows), code(note)];
}

function showTransaction({ name, status, facts, timeline, comparisons, comparisonsNote, log, logNote }: Transaction) {
  const lanes = timeline.lanes.map((lane) => [
    code(`${lane.name} ${lane.detail}`.trim()),
    ...lane.cells.map((cell = []) => cell.map(({ text }) => code(text)).join(' ')),
  ]);
  return [
    `## ${code(name)} ${code(status.text)}`,
    facts.map(([label, value]) => `- ${label}: ${code(value)}`).join('\n'),
    ...section(`### ${t`Timeline`}`, table(['', ...timeline.columns], lanes), timeline.note),
    ...section(`### ${t`Rows`}`, ...comparisons.flatMap(showComparison), comparisonsNote),
    ...section(`### ${t`Log lines`}`, block(log.map(({ source, line }) => `[${source}] ${line}`)), logNote),
  ];
}

export function toMarkdown(incident: Incident): string {
  const { env, collectedAt, verdicts, transactions, locks, isIncomplete, notChecked } = incident;
  const party = ({ name, xid }: Incident['locks']['rows'][number]['holder']) => `${code(name)} ${code(xid)}`.trim();
  const lockRows = locks.rows.map(({ row, holder, waiters }) => [
    code(row),
    party(holder),
    waiters.map(party).join(', '),
  ]);
  const parts = [
    ...verdicts.flatMap(({ title, about, summary, evidence, remedies, avoid }, index) => [
      `${index === 0 ? '#' : '##'} ${title} ${code(about)}`.trim(),
      index === 0 ? `${t`Environment: ${code(env)}`} · ${t`Read at ${code(collectedAt)}`}` : '',
      summary,
      block(evidence),
      remedies
        .map(({ action, effect }, step) => `${step + 1}. ${sentences(action, t`Effect on the data: ${effect}`)}`)
        .join('\n'),
      ...avoid.map((warning) => `> ${warning}`),
    ]),
    ...section(`## ${isIncomplete ? t`Incomplete: not everything could be read` : t`Not checked`}`, block(notChecked)),
    ...section(`## ${t`Locks`}`, table([t`Row`, t`Held by`, t`Refused to`], lockRows), locks.note),
    ...transactions.flatMap(showTransaction),
  ];
  return `${parts.filter(Boolean).join('\n\n')}\n`;
}
