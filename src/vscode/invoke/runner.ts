// Runs a call's document, and shows what came of it.
import { posix } from 'node:path';
import { t } from '@vscode/l10n';
import * as vscode from 'vscode';
import type { outlineOf } from '../../core/calls/outline.ts';
import type { Destination } from '../../core/calls/send.ts';
import { Problem, toProblem } from '../../core/problem.ts';
import type { Editor } from '../editor.ts';
import { plain } from '../labels.ts';
import { withApprovalProgress } from '../progress.ts';
import { pickEnvironment, pickProvider } from './destinations.ts';
import { mayUse, shortName } from './documents.ts';
import { Replies, replyUri } from './replies.ts';
import type { SecretKeeper } from './secrets.ts';

/** A double click or a held key is one wish. A call is often over before the second half of it arrives. */
const REPEAT_MS = 700;

type Outline = ReturnType<typeof outlineOf>;
type Place = Omit<Destination, 'secrets'>;

/** Gives one place to run on, two to compare, or nothing if the user gives up. */
type Choose = (outline: Outline, active: string | undefined) => Promise<Place[] | undefined>;

export class Runner implements vscode.Disposable {
  readonly #editor: Editor;
  readonly #secrets: SecretKeeper;
  readonly #replies = new Replies();
  readonly #running = new Map<vscode.TextDocument, { cancel: AbortController; on?: string }>();
  readonly #asked = new WeakMap<vscode.TextDocument, { time: number; version: number }>();
  readonly #changed = new vscode.EventEmitter<void>();
  /** A call has started or ended. */
  readonly onDidChange = this.#changed.event;

  constructor(editor: Editor, secrets: SecretKeeper) {
    this.#editor = editor;
    this.#secrets = secrets;
  }

  /** The environments that it is running on. */
  runningOn = (document: vscode.TextDocument) => this.#running.get(document)?.on;

  /** With no document, all. */
  cancel(document: vscode.TextDocument | undefined): void {
    for (const [running, { cancel }] of this.#running) if (!document || running === document) cancel.abort();
  }

  /** `shown` is the environment that the clicked button named. */
  run(document: vscode.TextDocument, shown: string | undefined): Promise<void> {
    const [last, now] = [this.#asked.get(document), { time: performance.now(), version: document.version }];
    this.#asked.set(document, now);
    if (last?.version === now.version && now.time - last.time < REPEAT_MS) return Promise.resolve();
    return this.#start(document, async ({ targets }, active) => {
      const env = shown ?? active ?? (await pickEnvironment(targets, active, t`Choose the environment to run on`));
      return env ? [{ env }] : undefined;
    });
  }

  runOn(document: vscode.TextDocument): Promise<void> {
    return this.#start(document, async ({ targets, service }, active) => {
      const env = await pickEnvironment(targets, active, t`Choose the environment to run on`);
      const chosen = env && (await pickProvider(this.#editor.engine, env, service));
      return chosen ? [{ env, provider: chosen.provider }] : undefined;
    });
  }

  compare(document: vscode.TextDocument): Promise<void> {
    return this.#start(document, async ({ targets }, active) => {
      if (targets.length < 2) {
        throw new Problem('config', t`A comparison needs two environments with Dubbo.`, t`Add another.`);
      }
      const left = await pickEnvironment(targets, active, t`Choose the first environment to run on`);
      const others = targets.filter(({ env }) => env !== left);
      const right = left && (await pickEnvironment(others, active, plain(t`Choose the one to compare ${left} with`)));
      return right ? [{ env: left }, { env: right }] : undefined;
    });
  }

  async #start(document: vscode.TextDocument, choose: Choose): Promise<void> {
    if (!mayUse(document)) {
      throw new Problem('refused', t`This workspace is not trusted, so its calls do not run.`, t`Trust it first.`);
    }
    if (this.#running.has(document)) return;
    const { engine, configuration } = this.#editor;
    const [text, cancel] = [document.getText(), new AbortController()];
    const { active } = configuration.current();
    this.#running.set(document, { cancel });
    try {
      const outline = await engine.call('outlineCall', { text, toRun: true });
      if (outline.targets.length === 0) {
        throw new Problem('config', t`No environment has a Dubbo registry.`, t`Add one.`);
      }
      const to: Destination[] = [];
      for (const place of (await choose(outline, active)) ?? []) {
        const secrets = await this.#secrets.valuesFor(document.uri, place.env, outline);
        if (!secrets) return;
        to.push({ ...place, secrets });
      }
      if (to.length === 0) return;
      this.#running.set(document, { cancel, on: to.map(({ env }) => env).join(', ') });
      this.#announce();
      await this.#send(document, shortName(outline), { text, to }, cancel.signal);
    } finally {
      this.#running.delete(document);
      this.#announce();
    }
  }

  async #send(
    document: vscode.TextDocument,
    name: string,
    request: { text: string; to: Destination[] },
    signal: AbortSignal,
  ) {
    const envs = request.to.map(({ env }) => env);
    const title = plain(t`Running on ${envs.join(', ')}…`);
    const send = async () =>
      withApprovalProgress(title, (options) =>
        this.#editor.engine.call('runCall', request, {
          ...options,
          signal: AbortSignal.any([signal, options.signal!]),
        }),
      );
    const [first, second] = envs.map((env) => replyUri(`${name} · ${env}`, `${document.uri.path} ${envs.join()}`));

    if (second) {
      const [left, right] = await send();
      this.#replies.set(first!, left!);
      this.#replies.set(second, right!);
      await vscode.commands.executeCommand('vscode.diff', first, second, plain(`${name}: ${envs.join(' ↔ ')}`), {
        preview: false,
      });
      return;
    }
    const own = vscode.window.visibleTextEditors.find((editor) => editor.document === document)?.viewColumn;
    const beside = own ? own + 1 : vscode.ViewColumn.Beside;
    // The last reply must not pass for this one's.
    await this.#replies.show(first!, `// ${title}\n`, beside);
    const [reply] = await send().catch((error: unknown) => {
      const { message, next } = toProblem(error);
      return [`✖ ${message}\n${next}\n`];
    });
    await this.#replies.show(first!, reply!, beside);
  }

  #announce(): void {
    const names = [...this.#running].flatMap(([{ uri }, { on }]) => (on ? posix.basename(uri.path) : []));
    void vscode.commands.executeCommand('setContext', 'txlens.runningCalls', names.length > 0 && names);
    this.#changed.fire();
  }

  dispose(): void {
    this.cancel(undefined);
    this.#replies.dispose();
    this.#changed.dispose();
  }
}
