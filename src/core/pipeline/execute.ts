import { t } from '@vscode/l10n';
import type { LiveConfiguration } from '../config/live-configuration.ts';
import type { Operation } from '../operations/operation.ts';
import { toProblem, type ProblemReport } from '../problem.ts';
import { asData, oneLine } from '../text/data.ts';
import { isRecord } from '../text/json.ts';
import { paragraphs } from '../text/table.ts';
import type { Approver } from './approval.ts';
import type { Audit } from './audit.ts';
import { unlessCancelled } from './cancellation.ts';
import { cap, DEFAULT_TOKENS } from './cap.ts';
import { carryOut, mintKey, planOf, type Safeguards } from './change.ts';
import type { Client } from './client.ts';
import { Context } from './context.ts';
import { mask, refuseMaskedInput, usualMasking } from './mask.ts';
import { validate } from './validate.ts';

/** What a face gives the core once. */
export interface Host {
  configuration: LiveConfiguration;
  approver: Approver;
  audit: Audit;
}

export interface Call {
  client: Client;
  signal?: AbortSignal;
  /** Says that only a model reads the outcome, so an operation may leave out what that has no room for. */
  forModel?: boolean;
  onProgress?: ((message: string) => void) | undefined;
}

interface Drawn {
  env: string | undefined;
  warnings: string[];
  /** The outcome in words. Those for a model are cut to its budget. */
  text(reader: 'model' | 'person'): string;
}

export type Outcome<Result> = Drawn & { isFailure: boolean } & (
    | {
        ok: true;
        value: Result;
        /** Off for a person who asks to see the values, and on for what they pass to others. */
        withMasking(masking: boolean): Result;
      }
    | { ok: false; problem: ProblemReport }
  );

export function describeProblem({ cause, detail, next }: ProblemReport): string {
  return paragraphs(oneLine(cause), detail && asData(detail), t`Next: ${oneLine(next)}`);
}

async function run<Input extends object, Result>(
  operation: Operation<Input, Result>,
  input: Input,
  context: Context,
  safeguards: Safeguards,
): Promise<Result> {
  if ('run' in operation) return unlessCancelled(operation.run(input, context), context.signal);
  if ('subject' in operation) {
    const subject = operation.subject(input);
    return { modify_key: subject && (await mintKey({ ...safeguards, ...subject, context })) } as Result;
  }
  if (operation.isRead?.(input, context.env)) return (await planOf(operation, input, context)).send(safeguards);
  // The key goes no further, so that no log or page can hold it.
  const { modifyKey, ...rest } = input as { modifyKey?: string };
  return carryOut({ ...safeguards, operation, input: rest as Input, context }, modifyKey);
}

/** Every face runs every operation through here: validate, policy, approve, run, audit, mask, cap. It never throws. */
export async function execute<Input extends object, Result>(
  host: Host,
  operation: Operation<Input, Result>,
  raw: unknown,
  { client, signal = new AbortController().signal, onProgress = () => {}, forModel = false }: Call,
): Promise<Outcome<Result>> {
  const warnings: string[] = [];
  let context: Context | undefined;

  const drawn = (words: () => string, tokens = DEFAULT_TOKENS, howToGetMore = '', caveats = ''): Drawn => {
    const env = context?.envInUse?.name;
    const label = context && env !== undefined && context.configuration.names.length > 1 ? `[${env}] ` : '';
    const text = (reader: 'model' | 'person') => {
      const whole = label + words();
      if (reader === 'person') return paragraphs(whole, caveats, ...warnings);
      return paragraphs(cap(whole, tokens, howToGetMore), cap(caveats, DEFAULT_TOKENS, ''), ...warnings);
    };
    return { env, warnings, text };
  };
  const masked = <T>(value: T, forced?: { masking: boolean }) =>
    mask(value, { ...(context?.masking ?? usualMasking), ...forced });

  try {
    const given = operation.normalize && isRecord(raw) ? operation.normalize(raw) : raw;
    const input = validate(operation.input, given) as Input;
    const env = 'env' in input && typeof input.env === 'string' ? input.env : undefined;
    context = new Context(host.configuration, client, signal, env, forModel);
    if (operation.uses && !operation.isOffline?.(input) && context.env.masking) refuseMaskedInput(input);

    const onWarning = (warning: string) => warnings.push(warning);
    const result = await run(operation, input, context, { ...host, onProgress, onWarning });
    const value = masked(result);
    const withMasking = (masking: boolean) => masked(result, { masking });
    const caveats = operation.caveats?.(value);
    const words = drawn(() => operation.render(value), operation.tokens?.(input), operation.whenCut, caveats);
    return { ok: true, value, withMasking, ...words, isFailure: operation.isFailure?.(value) ?? false };
  } catch (error) {
    const problem = masked(toProblem(error).toJSON());
    return { ok: false, problem, ...drawn(() => describeProblem(problem)), isFailure: true };
  }
}
