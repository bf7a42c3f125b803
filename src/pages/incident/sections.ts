// The evidence on the transaction page: the timeline, the locks, the rows and the log lines.
import { t } from '@vscode/l10n';
import { html, type Markup } from '../html.ts';
import { scrolling } from '../page.ts';
import type { Incident } from './incident.ts';
import type { Label } from './words.ts';

type Transaction = Incident['transactions'][number];

export const chip = ({ text, tone }: Label) => html`<span class="chip ${tone}">${text}</span>`;
const aside = (text: string | undefined) => text !== undefined && html`<p class="aside">${text}</p>`;
const head = (columns: string[]) =>
  html`<thead>
    <tr>
      ${columns.map((column) => html`<th scope="col">${column}</th>`)}
    </tr>
  </thead>`;

// prettier-ignore
export function drawTimeline({ name, timeline: { columns, lanes, note } }: Transaction): Markup {
  const rows = lanes.map((lane) => html`<tr>
    <th scope="row"><b>${lane.name}</b> <small>${lane.detail}</small></th>
    ${lane.cells.map((cell, at) => cell ? html`<td class="alive" data-time="${columns[at]!}">${cell.map(chip)}</td>` : html`<td></td>`)}</tr>`);
  const table = html`<table class="timeline">${head([t`Branch`, ...columns])}<tbody>${rows}</tbody></table>`;
  return html`<section><h2>${t`Timeline`}</h2>${scrolling(`${t`Timeline`} ${name}`, table)}${aside(note)}</section>`;
}

// prettier-ignore
function drawComparison({ title, verdict, lines, note }: Transaction['comparisons'][number]): Markup {
  const rows = lines.map(({ row, column, before, after, live, isWritten, difference }, at) => html`<tr>
    <td class="${lines[at - 1]?.row === row ? 'repeated' : ''}"><span>${row}</span></td>
    <th scope="row">${column}</th>
    <td>${before}</td>
    <td>${isWritten ? html`<ins>${after}</ins>` : after}</td>
    <td>${difference ? html`<mark class="${difference.tone}">${live}</mark> <small>${difference.text}</small>` : live}</td></tr>`);
  const table = html`<table class="values">${head([t`Row`, t`Column`, t`Before`, t`After`, t`Live`])}<tbody>${rows}</tbody></table>`;
  return html`<details ${verdict.tone !== 'good' && 'open'}><summary>${chip(verdict)} ${title}</summary>
    ${lines.length > 0 && scrolling(title, table)}${aside(note)}</details>`;
}

export const drawRows = ({ comparisons, comparisonsNote }: Transaction) =>
  comparisons.length > 0 &&
  html`<section>
    <h2>${t`Rows`}</h2>
    ${comparisons.map(drawComparison)}${aside(comparisonsNote)}
  </section>`;

// prettier-ignore
export const drawLog = ({ log, logNote }: Transaction) =>
  log.length > 0 && html`<section><h2>${t`Log lines`}</h2>${aside(logNote)}<ol class="log">
    ${log.map(({ label, source, line }) => html`<li class="${label.tone}"><small>${label.text} · ${source}</small><samp>${line}</samp></li>`)}
  </ol></section>`;

// prettier-ignore
export function drawLocks({ locks: { rows, note } }: Incident, link: (xid: string) => Markup | string) {
  const party = ({ name, xid }: (typeof rows)[number]['holder']) =>
    html`<span class="party">${name ?? ''} ${xid !== undefined && html`<small>${link(xid)}</small>`}</span>`;
  const lines = rows.map(({ row, database = '', holder, waiters }) => html`<tr>
    <th scope="row">${waiters.length > 0 ? html`<mark class="warn">${row}</mark>` : row} <small>${database}</small></th>
    <td>${party(holder)}</td><td>${waiters.map(party)}</td></tr>`);
  const table = html`<table class="values">${head([t`Row`, t`Held by`, t`Refused to`])}<tbody>${lines}</tbody></table>`;
  return rows.length > 0 && html`<section><h2>${t`Locks`}</h2>${scrolling(t`Locks`, table)}${aside(note)}</section>`;
}
