import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import { toProblem } from '../../core/problem.ts';
import type { Mode } from '../../pages/incident/body.ts';
import { incidentFrame, problemBody, sqlReminder, type Request } from '../../pages/incident/frame.ts';
import type { Question } from '../../worker/incidents.ts';
import type { Service } from '../../worker/service.ts';
import { showProblem, type Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { exportIncident } from './export.ts';
import { openSql, repairFromPage } from './remedies.ts';

export type Shown = Awaited<ReturnType<Service['incident']>>;

const TITLE_LENGTH = 40;

/** One transaction page. The webview forgets its content while hidden, and asks for it again, masked. */
export class IncidentPanel {
  readonly panel: vscode.WebviewPanel;
  readonly #editor: Editor;
  readonly #origin: Mode['origin'];
  #question: Question;
  #shown: Shown | undefined;
  #body = '';
  #isRevealed = false;
  #reminder = '';
  #loading: AbortController | undefined;

  constructor(editor: Editor, question: Question, origin: Mode['origin']) {
    this.#editor = editor;
    this.#question = question;
    this.#origin = origin;
    const mediaFolder = editor.context.asAbsolutePath('media');
    const options = { enableScripts: true, enableFindWidget: true, localResourceRoots: [] };
    this.panel = vscode.window.createWebviewPanel('txlens.incident', t`Transaction`, vscode.ViewColumn.Active, options);
    this.panel.iconPath = vscode.Uri.joinPath(editor.context.extensionUri, 'media/icon.png');
    this.panel.webview.html = incidentFrame({ mediaFolder, language: vscode.env.language });
    this.panel.webview.onDidReceiveMessage((request: Request) => void this.#answer(request).catch(showProblem));
    this.panel.onDidDispose(() => this.#loading?.abort());
  }

  async load(): Promise<void> {
    this.#loading?.abort();
    const { signal } = (this.#loading = new AbortController());
    this.#draw();
    const asked = { question: this.#question, origin: this.#origin };
    const result = await this.#editor.engine.call('incident', asked, { signal }).catch(toProblem);
    if (signal.aborted) return;
    this.#loading = undefined;
    this.#isRevealed = false;
    if (result instanceof Error) {
      this.#shown = undefined;
      this.#body = problemBody(result.toJSON(), { isLive: this.#origin === 'live' });
    } else {
      this.#shown = result;
      this.#body = result.body;
      this.panel.title = plain(result.title).slice(0, TITLE_LENGTH);
      // The page stays with its environment when the active one changes.
      if (this.#origin === 'live') this.#question = { ...this.#question, env: result.env };
    }
    this.#draw();
  }

  #draw(): void {
    const body = this.#reminder + ((this.#isRevealed && this.#shown?.revealedBody) || this.#body);
    void this.panel.webview.postMessage({ body, status: this.#loading ? t`Reading the evidence…` : '' });
  }

  async #answer(request: Request): Promise<unknown> {
    const { executeCommand } = vscode.commands;
    const shown = this.#shown;
    const env = shown?.env ?? this.#question.env;
    switch (request.do) {
      case 'ready':
      case 'toggleMasking':
        this.#isRevealed = request.do === 'toggleMasking' && !this.#isRevealed;
        return this.#draw();
      case 'refresh':
        return this.load();
      case 'addEnvironment':
        return executeCommand('txlens.addEnvironment');
      case 'checkConnections':
        return executeCommand('txlens.checkConnections', env && { kind: 'environment', env });
      case 'askAgent':
      case 'goToSource':
        return executeCommand(`txlens.${request.do}`, { kind: 'transaction', ...shown?.subject, env });
      case 'open':
        return executeCommand('txlens.diagnose', { xid: request.xid, env });
      case 'copy':
        if (shown) await vscode.env.clipboard.writeText(shown.markdown);
        return vscode.window.setStatusBarMessage(t`The page is copied as Markdown, with its values masked.`, 5000);
      case 'export':
        return shown && exportIncident(shown);
      case 'sql':
        if (await openSql(this.#editor.engine, { xid: request.xid, env: env! })) this.#reminder = sqlReminder();
        return this.#draw();
      case 'repair':
        return (
          (await repairFromPage(this.#editor.engine, request.name, { xid: request.xid, env: env! })) && this.load()
        );
    }
  }
}
