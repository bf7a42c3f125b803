import * as z from 'zod';
import type { Environment, Part } from '../config/environment.ts';
import type { Proposal } from '../pipeline/approval.ts';
import type { Ending } from '../pipeline/audit.ts';
import type { Context } from '../pipeline/context.ts';
import { acceptCluster } from './cluster-argument.ts';

interface Basics<Input, Result> {
  name: string;
  /** For a model: what it does and when to use it. */
  summary: string;
  input: z.ZodObject & z.ZodType<Input>;
  /** Maps other spellings of the arguments onto the listed ones. */
  normalize?(raw: Record<string, unknown>): unknown;
  /** Where there are several clusters, a call must name one. Other tools look in all of them. */
  readsOneCluster?: boolean;
  /** Whether this input needs no environment. */
  isOffline?(input: Input): boolean;
  /** The masked result in words, the finding first. */
  render(result: Result): string;
  /** Lines after those, on what the result lacks. They stay when the rest is cut. */
  caveats?(result: Result): string;
  /** Whether a result, though whole, says that the call did not do what it was for. */
  isFailure?(result: Result): boolean;
  /** The size of reply that this input asks for, if not the usual one. */
  tokens?(input: Input): number | undefined;
  /** How to get the rest of a reply that was cut. */
  whenCut?: string;
}

/** Changes nothing on any server. A `local` one changes the calling client's own state. */
interface Query<Input, Result> extends Basics<Input, Result> {
  effect: 'read' | 'local';
  uses?: Part;
  run(input: Input, context: Context): Result | Promise<Result>;
}

/** What an approval rests on, for each target. */
export type State = ReadonlyMap<string, string>;

export interface Sending {
  onProgress: (message: string) => void;
  backup?: string | undefined;
}

export interface Plan<Result> {
  proposal: () => Proposal;
  /** Without one, the whole proposal must stay the same. */
  state?: State;
  /** Saves what could be lost, and gives the file. */
  backUp?: () => Promise<string>;
  send: (sending: Sending) => Promise<Result>;
}

/** It has no `run`: it can only plan, which sends nothing, and the pipeline decides whether the plan is sent. */
export interface Change<Input, Result> extends Basics<Input, Result> {
  effect: 'change' | 'destroy';
  uses: Part;
  /** For an operation whose effect depends on its input. */
  isRead?(input: Input, env: Environment): boolean;
  /** It is called again after the click, and may then leave out the targets that are not as `approved`. */
  plan(input: Input, context: Context, approved?: State): Promise<Plan<Result>>;
  /** What a modify key is bound to: the same for every spelling of one request. */
  targetOf?(input: Input): unknown;
  forAudit?(input: Input): unknown;
  outcomeOf?(result: Result): Ending;
}

/** Gets the click for a change ahead of it, as a key. It sends nothing. */
interface Confirmation<Input> extends Basics<Input, { modify_key?: string }> {
  effect: 'local';
  uses: Part;
  subject(input: Input): { operation: Change<object, unknown>; input: object } | undefined;
}

export type Operation<Input = object, Result = unknown> =
  | Query<Input, Result>
  | Change<Input, Result>
  | (Confirmation<Input> & Basics<Input, Result>);

function withCluster<Definition extends Pick<Basics<unknown, unknown>, 'normalize'> & { input: z.ZodObject }>(
  definition: Definition,
): Definition {
  if (!('nameSpaceDetail' in definition.input.shape)) return definition;
  function normalize(raw: Record<string, unknown>): unknown {
    const given = acceptCluster(raw);
    return definition.normalize?.(given) ?? given;
  }
  return { ...definition, normalize };
}

export const query = <Input, Result>(definition: Query<Input, Result>) => withCluster(definition);
export const confirmation = <Input>(definition: Confirmation<Input>) => withCluster(definition);
export const change = <Input, Result>(definition: Change<Input, Result>) => withCluster(definition);

export const optionalText = z.string().optional();
export const pageNum = z.int().min(1).max(999).optional();
export const pageSize = z.int().min(1).max(100).optional();
