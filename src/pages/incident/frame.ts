// The transaction page before it has an incident to show, and what its buttons ask of the editor.
import { t } from '@vscode/l10n';
import type { ProblemReport } from '../../core/problem.ts';
import type { ActionName } from '../../core/repair/actions.ts';
import { html } from '../html.ts';
import { page, type Placement } from '../page.ts';

export type Request =
  | { do: 'ready' | 'refresh' | 'toggleMasking' | 'copy' | 'export' | 'askAgent' | 'goToSource' }
  | { do: 'addEnvironment' | 'checkConnections' }
  | { do: 'open' | 'sql'; xid: string }
  | { do: 'repair'; name: ActionName; xid: string };

type Looks = Partial<Record<'primary' | 'link' | 'disabled', boolean>>;

// prettier-ignore
export const button = (label: string, request: Request, { primary, link, disabled = false }: Looks = {}) =>
  html`<button type="button" class="${primary ? 'primary' : link ? 'link' : ''}" data-request="${JSON.stringify(request)}" ${disabled && 'disabled'}>${label}</button>`;

// prettier-ignore
export const incidentFrame = (placement: Placement) =>
  page({ name: 'incident', title: t`Transaction`, body: html`<p id="status" role="status"></p><main></main>` }, placement);

/** The diagnosis no longer knows of an outside change once step 1 has taken it out. */
export const sqlReminder = () =>
  html`<p class="verdict warn">
    ${t`If you ran step 1 of the SQL, run its other steps once the rollback has finished. Keep the SQL until then: it cannot be written again.`}
  </p>`.source;

// prettier-ignore
export const problemBody = ({ cause, detail, next }: ProblemReport, { isLive }: { isLive: boolean }) => html`
  <section class="verdict bad" role="alert">
    <h1>${t`No diagnosis`}</h1><p>${cause}</p>${detail !== undefined && html`<pre tabindex="0">${detail}</pre>`}<p>${next}</p>
  </section>
  <p class="actions">${button(t`Try Again`, { do: 'refresh' }, { primary: true })}${isLive && button(t`Check Connections`, { do: 'checkConnections' })}</p>`.source;
