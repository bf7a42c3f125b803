// What goes into the transaction page's frame.
import { t } from '@vscode/l10n';
import { actions, type ActionName } from '../../core/repair/actions.ts';
import { titleOf } from '../../core/repair/titles.ts';
import { html } from '../html.ts';
import { environmentBadge } from '../page.ts';
import { button } from './frame.ts';
import type { Incident } from './incident.ts';
import { chip, drawLocks, drawLog, drawRows, drawTimeline } from './sections.ts';

export interface Mode {
  origin: 'live' | 'file' | 'sample';
  /** Whether the page has masked values, and which way they are shown. */
  values: 'plain' | 'masked' | 'revealed';
}

type Verdict = Incident['verdicts'][number];

function remedyButton({ xid }: Verdict, tool: string | undefined, { origin }: Mode) {
  const options = { disabled: origin !== 'live' };
  if (xid && tool === 'analyzeUndoLog') return button(t`Open SQL`, { do: 'sql', xid }, { ...options, primary: true });
  if (!xid || !tool || !Object.hasOwn(actions, tool)) return button(t`Check Again`, { do: 'refresh' }, options);
  const name = tool as ActionName;
  const primary = actions[name].kind !== 'delete';
  return button(`${titleOf(name, false)}…`, { do: 'repair', name, xid }, { ...options, primary });
}

// prettier-ignore
function drawVerdict({ title, tone, about, summary, evidence }: Verdict, index: number) {
  return html`<section class="verdict ${tone}">
    ${index === 0 ? html`<h1>${title}</h1>` : html`<h2>${t`Also: ${title}`}</h2>`}
    <p>${summary}</p>
    ${[about ?? [], evidence].flat().map((line) => html`<p class="aside">${line}</p>`)}
  </section>`;
}

// prettier-ignore
function drawRemedies(verdicts: Verdict[], mode: Mode) {
  const advised = verdicts.filter(({ remedies, avoid }) => remedies.length + avoid.length > 0);
  return advised.length > 0 && html`<section><h2>${t`What to do`}</h2>${advised.map((verdict) => html`
    ${advised.length > 1 && html`<h3>${verdict.title}</h3>`}
    <ol class="remedies">${verdict.remedies.map(({ action, effect, tool }) => html`<li><div>
      <p>${action}<small>${t`Effect on the data: ${effect}`}</small></p>${remedyButton(verdict, tool, mode)}
    </div></li>`)}</ol>
    ${verdict.avoid.map((warning) => html`<p class="warning">${warning}</p>`)}`)}</section>`;
}

// prettier-ignore
const drawHeading = ({ name, status, facts }: Incident['transactions'][number]) => html`<section class="subject">
  <h2>${name} ${chip(status)}</h2>
  <dl>${facts.map(([label, value]) => html`<div><dt>${label}</dt><dd>${value}</dd></div>`)}</dl></section>`;

function drawToolbar({ transactions }: Incident, { origin, values }: Mode) {
  const hasSubject = transactions.length > 0;
  return [
    origin === 'live' && button(t`Refresh`, { do: 'refresh' }),
    origin === 'file' && hasSubject && button(t`Diagnose Live`, { do: 'open', xid: transactions[0]!.xid }),
    values !== 'plain' && button(values === 'masked' ? t`Reveal` : t`Mask`, { do: 'toggleMasking' }),
    origin === 'live' && hasSubject && button(t`Ask Agent`, { do: 'askAgent' }),
    origin !== 'sample' && hasSubject && button(t`Go to Source`, { do: 'goToSource' }),
    button(t`Copy Markdown`, { do: 'copy' }),
    button(t`Export…`, { do: 'export' }),
    origin === 'sample' && button(t`Add Environment`, { do: 'addEnvironment' }, { primary: true }),
  ];
}

// prettier-ignore
export function incidentBody(incident: Incident, mode: Mode): string {
  const { env, collectedAt, verdicts, transactions: [first, ...others], isIncomplete, notChecked } = incident;
  const notices = {
    live: '',
    file: t`This is saved evidence. Repairs need a live diagnosis.`,
    sample: t`This is a real failure, recorded on Seata 2.0.0. No server is connected, so its repairs are off.`,
  };
  const link = (xid: string) =>
    mode.origin === 'live' && xid !== first?.xid ? button(xid, { do: 'open', xid }, { link: true }) : xid;
  const gaps = notChecked.length > 0 && html`<section class="${isIncomplete ? 'verdict warn' : ''}">
    <h2>${isIncomplete ? t`Incomplete: not everything could be read` : t`Not checked`}</h2>
    <ul>${notChecked.map((gap) => html`<li>${gap}</li>`)}</ul></section>`;
  return html`
    <header>${environmentBadge(env)}<p class="aside">${t`Read at ${collectedAt}`}</p><p class="actions">${drawToolbar(incident, mode)}</p></header>
    ${mode.origin !== 'live' && html`<p class="aside">${notices[mode.origin]}</p>`}
    ${verdicts.map(drawVerdict)}
    ${isIncomplete && gaps}
    ${first ? [drawHeading(first), drawTimeline(first), drawRows(first)] : false}
    ${drawLocks(incident, link)}
    ${drawRemedies(verdicts, mode)}
    ${first ? drawLog(first) : false}
    ${others.map((one) => [drawHeading(one), drawTimeline(one), drawRows(one), drawLog(one)])}
    ${!isIncomplete && gaps}`.source;
}
