import { t } from '@vscode/l10n';
import type { ApprovalRequest, Table } from '../core/pipeline/approval.ts';
import { html } from './html.ts';
import { environmentBadge, page, scrolling, type Placement } from './page.ts';

interface Answering extends Placement {
  /** Where a browser posts the answer. A webview sends it to the editor instead. */
  answerPath?: string;
}

// prettier-ignore
const drawTable = ({ title, columns, rows }: Table) => html`
    <h2>${title}</h2>
    ${scrolling(title, html`<table>
      <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table>`)}`;

/** The one approval page, for the editor's webview and for the browser. */
export function approvalPage(request: ApprovalRequest, { answerPath = '', ...placement }: Answering): string {
  const { title, client, tables = [], sql, effects, warning, checklist = [] } = request;
  const facts: [string, string][] = [...request.facts.filter(([, value]) => value), [t`Asked by`, client]];

  // prettier-ignore
  const body = html`
  <main data-answer-path="${answerPath}">
    ${environmentBadge(request.env)}
    <h1>${title}</h1>
    <dl>${facts.map(([label, value]) => html`<dt>${label}</dt><dd><code>${value}</code></dd>`)}</dl>
    ${tables.map(drawTable)}
    ${Boolean(sql) && html`<h2>${t`SQL that TxLens will run in the coordinator's store`}</h2><pre tabindex="0">${sql!}</pre>`}
    <section class="effects">
      <h2>${t`What will happen`}</h2>
      ${warning !== undefined && html`<p class="warning">${warning}</p>`}
      <ul>${effects.map((effect) => html`<li>${effect}</li>`)}</ul>
    </section>
    ${checklist.map((item) => html`<label><input type="checkbox" autocomplete="off"> ${item}</label>`)}
    <p class="actions">
      <button type="button" id="reject">${t`Reject`}</button>
      <button type="button" id="approve" class="primary" disabled>${t`Approve`}</button>
    </p>
    <p id="status" role="status"
      data-approve="${t`Approved. You can close this page.`}"
      data-reject="${t`Rejected. Nothing was sent.`}"
      data-gone="${t`This request has ended. Nothing was sent from this page.`}"></p>
  </main>`;
  return page({ name: 'approval', title: t`TxLens approval`, body, mayPostBack: answerPath !== '' }, placement);
}
