// What every command for people does around its own work: progress, Ctrl+C, JSON, errors and the exit code.
import { once } from 'node:events';
import type { Command } from 'commander';
import type { Operation } from '../../core/operations/operation.ts';
import { Client } from '../../core/pipeline/client.ts';
import { execute } from '../../core/pipeline/execute.ts';
import { toProblem, Problem } from '../../core/problem.ts';
import { oneLine, visible } from '../../core/text/data.ts';
import { FAILED, PARTIAL } from '../exit.ts';
import { exitCodeOf, showProblem } from '../failure.ts';
import { hostOf } from '../program.ts';
import { onStop } from '../stop.ts';
import { commandLine } from './command-line.ts';
import { sections, type Lines } from './layout.ts';
import type { Common } from './options.ts';
import { showProgress } from './progress.ts';
import { nameValues, speakOfCommands } from './wording.ts';

export interface Reply {
  /** For --json. */
  value: object;
  text: () => string;
  /** For stderr, where stdout is meant for another program. */
  remarks?: Lines;
  /** Something could not be read. */
  isPartial?: boolean;
  /** The exit code, if not the usual one. */
  code?: number;
  isSilent?: boolean;
}

/** Gives the command's result. It throws a Problem where there is none. */
export type Work<Options> = (session: Session, options: Options, words: string[]) => Promise<Reply>;

/** One run of one command. */
export class Session {
  /** Known once an operation has used it. */
  env: string | undefined;
  isFailure = false;
  readonly warnings: string[] = [];
  readonly #command: Command;
  readonly #options: Common;
  #hasSeveralEnvs = false;

  constructor(command: Command) {
    this.#command = command;
    this.#options = command.optsWithGlobals();
  }

  async perform<Input extends object, Result>(operation: Operation<Input, Result>, input: object): Promise<Result> {
    const host = hostOf(this.#command);
    const { parent } = this.#command;
    const client = new Client(`txlens ${(parent?.parent ? parent : this.#command).name()}`, { lasts: false });
    const interrupt = new AbortController();
    const { signal } = interrupt;
    using _stop = onStop(() => interrupt.abort());
    using progress = showProgress();

    const raw = withoutUndefined({ ...input, env: this.#options.env });
    const work = execute(host, operation, raw, { client, signal, onProgress: progress.say });
    // A change must say whether anything was sent. A read has nothing to wait for.
    if (operation.effect === 'read')
      await Promise.race([work, once(signal, 'abort').then(() => signal.throwIfAborted())]);
    const outcome = await work;

    this.env = outcome.env;
    this.isFailure = outcome.isFailure;
    this.#hasSeveralEnvs = outcome.env !== undefined && host.configuration.current().names.length > 1;
    this.warnings.push(...outcome.warnings);
    if (outcome.ok) return outcome.value;
    throw Problem.from(outcome.problem);
  }

  /** Says which environment answered, where that could be in doubt. */
  labelled(text: string): string {
    return this.#hasSeveralEnvs ? `[${this.env}] ${text}` : text;
  }

  /** A command that goes to the same place as this one. */
  command(name: string, values: string[], flags: Parameters<typeof commandLine>[2] = {}): string {
    const { config, cluster, vgroup } = this.#options;
    return commandLine(name, values, { cluster, vgroup, ...flags, env: this.#hasSeveralEnvs && this.env, config });
  }
}

const withoutUndefined = (input: object) =>
  Object.fromEntries(Object.entries(input).filter(([, value]) => value !== undefined));

function failure(session: Session, error: unknown): Reply {
  const report = toProblem(error).toJSON();
  const problem = { ...report, cause: nameValues(report.cause), next: nameValues(report.next) };
  return {
    value: { error: problem },
    text: () => '',
    remarks: showProblem({ ...problem, cause: session.labelled(problem.cause) }, process.stderr),
    code: exitCodeOf(problem),
  };
}

/** Gives the exit code. */
export async function run<Options>(command: Command, work: Work<Options>): Promise<number> {
  speakOfCommands();
  const session = new Session(command);
  const options = command.opts<Options & Common & object>();
  const reply = await work(session, options, command.args).catch((error: unknown) => failure(session, error));
  const { value, remarks = [], isPartial, isSilent } = reply;

  if (!isSilent) {
    const json = () => JSON.stringify({ env: session.env, partial: isPartial || undefined, ...value }, undefined, 2);
    const notes = sections([...(options.json ? [] : remarks), ...session.warnings.map(oneLine)]);
    const text = options.json ? visible(json()) : reply.text();
    if (text) console.log(text);
    if (notes) console.error(notes);
  }
  return reply.code ?? (session.isFailure ? FAILED : isPartial ? PARTIAL : 0);
}
