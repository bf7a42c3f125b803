import { Worker } from 'node:worker_threads';
import * as vscode from 'vscode';
import type { EditorSettings } from '../core/config/editor-settings.ts';
import type { ApprovalRequest } from '../core/pipeline/approval.ts';
import type { Outcome } from '../core/pipeline/execute.ts';
import { answerCalls, callOver, type Caller, type CallOptions } from '../worker/calls.ts';
import type { WorkerData } from '../worker/main.ts';
import type { Service } from '../worker/service.ts';
import type { InputOf, Progress, ResultOf, ToolName } from '../worker/tools.ts';
import { askInWebview } from './approval-panel.ts';

/** An outcome with its words already written. */
export type Finished<Result> =
  Outcome<Result> extends infer One
    ? One extends unknown
      ? Omit<One, 'text' | 'withMasking'> & { text: string }
      : never
    : never;

/** Runs an operation through the pipeline, and throws a failure as a Problem. */
export type Run = <Name extends ToolName>(
  tool: Name,
  input: InputOf<Name>,
  options?: CallOptions<Progress>,
) => Promise<ResultOf<Name>>;

/** The extension's way to the core, which runs on a thread of its own. That starts with the first call. */
export class Engine implements vscode.Disposable {
  readonly #context: vscode.ExtensionContext;
  readonly #settings: () => Promise<EditorSettings>;
  #worker: Worker | undefined;
  #configured: Promise<unknown> | undefined;

  constructor(context: vscode.ExtensionContext, settings: () => Promise<EditorSettings>) {
    this.#context = context;
    this.#settings = settings;
  }

  async call<Name extends keyof Service>(
    name: Name,
    input: Parameters<Service[Name]>[0],
    options?: CallOptions<Progress>,
  ): Promise<Awaited<ReturnType<Service[Name]>>> {
    const worker = this.#worker ?? this.#start();
    await this.#configured;
    return (await callOver(worker, name, input, options)) as Awaited<ReturnType<Service[Name]>>;
  }

  readonly run: Run = (tool, input, options) => this.call('run', { tool, input }, options) as Promise<never>;

  execute<Name extends ToolName>(tool: Name, input: InputOf<Name>, options?: CallOptions<Progress>) {
    return this.call('execute', { tool, input }, options) as Promise<Finished<ResultOf<Name>>>;
  }

  /** Every later call waits until the core has the settings as they are now. */
  reconfigure(): void {
    const worker = this.#worker;
    if (!worker) return;
    const configure = async () => callOver(worker, 'configure', await this.#settings());
    this.#configured = Promise.resolve(this.#configured).then(configure, configure);
    // The calls that wait for it report a failure.
    this.#configured.catch(() => {});
  }

  #start(): Worker {
    const workerData: WorkerData = { translations: vscode.l10n.uri?.fsPath };
    const worker = (this.#worker = new Worker(this.#context.asAbsolutePath('dist/worker.cjs'), { workerData }));
    const ask = askInWebview(this.#context.asAbsolutePath('media'));
    answerCalls(worker, { approve: (request: ApprovalRequest, { signal }: Caller) => ask(request, signal) });
    // Its open calls fail, and the next one starts a new thread.
    worker.on('error', (error) => console.error(error)).on('exit', () => (this.#worker = undefined));
    this.reconfigure();
    return worker;
  }

  dispose(): void {
    void this.#worker?.terminate();
  }
}
