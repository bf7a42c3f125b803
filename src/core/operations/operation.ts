import * as z from 'zod';
import type { Environment, Part } from '../config/environment.ts';
import type { Proposal } from '../pipeline/approval.ts';
import type { Context } from '../pipeline/context.ts';

interface Basics<Input, Result> {
  name: string;
  /** For a model: what it does and when to use it. */
  summary: string;
  input: z.ZodObject & z.ZodType<Input>;
  /** Maps other spellings of the arguments onto the listed ones. */
  normalize?(raw: Record<string, unknown>): unknown;
  /** Whether this input needs no environment. */
  isOffline?(input: Input): boolean;
  /** The masked result in words, the finding first. */
  render(result: Result): string;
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

interface Plan<Result> {
  proposal: () => Proposal;
  send: () => Promise<Result>;
}

/** It has no `run`: it can only plan, which sends nothing, and the pipeline decides whether the plan is sent. */
export interface Change<Input, Result> extends Basics<Input, Result> {
  effect: 'change' | 'destroy';
  uses: Part;
  /** For an operation whose effect depends on its input. */
  isRead?(input: Input, env: Environment): boolean;
  plan(input: Input, context: Context): Promise<Plan<Result>>;
}

export type Operation<Input = object, Result = unknown> = Query<Input, Result> | Change<Input, Result>;

export const query = <Input, Result>(definition: Query<Input, Result>) => definition;
export const change = <Input, Result>(definition: Change<Input, Result>) => definition;

export const optionalText = z.string().optional();
export const pageNum = z.int().min(1).max(999).optional();
export const pageSize = z.int().min(1).max(100).optional();
