import { randomUUID } from 'node:crypto';
import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { t } from '@vscode/l10n';
import type { ApprovalRequest, Table } from '../core/pipeline/approval.ts';
import { html, Markup } from './html.ts';

// As a string, which the build escapes: one wide character in the bundle would double its size in memory.
const looksLikeProduction = new RegExp('(?<![a-z])(prod(uction)?|prd|live|online)(?![a-z])|生产|线上', 'i');

interface Placement {
  mediaFolder: string;
  language: string;
  /** Where a browser posts the answer. A webview sends it to the editor instead. */
  answerPath?: string;
}

// prettier-ignore
const drawTable = ({ title, columns, rows }: Table) => html`
    <h2>${title}</h2>
    <div class="scrolls" role="region" aria-label="${title}" tabindex="0"><table>
      <thead><tr>${columns.map((column) => html`<th scope="col">${column}</th>`)}</tr></thead>
      <tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody>
    </table></div>`;

/** The one approval page, for the editor's webview and for the browser. */
export function approvalPage(request: ApprovalRequest, { mediaFolder, language, answerPath = '' }: Placement): string {
  const media = (name: string) => new Markup(readFileSync(join(mediaFolder, name), 'utf8'));
  const nonce = randomUUID();
  const policy = `default-src 'none'; style-src 'nonce-${nonce}'; script-src 'nonce-${nonce}'; connect-src ${answerPath ? "'self'" : "'none'"}`;
  const production = looksLikeProduction.test(request.env);
  const { title, client, tables = [], sql, effects, warning, checklist = [] } = request;
  const facts: [string, string][] = [...request.facts.filter(([, value]) => value), [t`Asked by`, client]];

  // prettier-ignore
  return html`<!DOCTYPE html>
<html lang="${language}">
<head>
  <meta charset="utf-8">
  <meta http-equiv="Content-Security-Policy" content="${policy}">
  <meta name="viewport" content="width=device-width, initial-scale=1">
  <title>${t`TxLens approval`}</title>
  <style nonce="${nonce}">${media('approval.css')}</style>
</head>
<body>
  <main data-answer-path="${answerPath}">
    <p class="${production ? 'env production' : 'env'}">${production ? t`Production: ${request.env}` : t`Environment: ${request.env}`}</p>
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
      <button type="button" id="approve" disabled>${t`Approve`}</button>
    </p>
    <p id="status" role="status"
      data-approve="${t`Approved. You can close this page.`}"
      data-reject="${t`Rejected. Nothing was sent.`}"
      data-gone="${t`This request has ended. Nothing was sent from this page.`}"></p>
  </main>
  <script nonce="${nonce}">${media('approval.js')}</script>
</body>
</html>`.source;
}
