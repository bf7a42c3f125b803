import { t } from '@vscode/l10n';
import { withoutSecrets } from './text/known-secrets.ts';
import { sentences } from './text/sentences.ts';

export type ProblemKind =
  | 'usage' // the call itself is wrong
  | 'config'
  | 'unreachable'
  | 'timeout'
  | 'login'
  | 'bad-reply' // what answered is not what we expected
  | 'server' // the right server answered, with an error
  | 'exception' // a provider's method threw
  | 'not-found'
  | 'unsupported'
  | 'limit'
  | 'refused' // by a guard or by a person
  | 'cancelled'
  | 'internal';

export interface ProblemReport {
  kind: ProblemKind;
  cause: string;
  next: string;
  /** A server's own words. They are kept apart so that a face can mark them as data. */
  detail?: string;
}

/** The one error type. It cannot be made without a cause and a next step. */
export class Problem extends Error {
  readonly kind: ProblemKind;
  readonly next: string;
  readonly detail: string | undefined;

  constructor(kind: ProblemKind, cause: string, next: string, detail?: string) {
    super(withoutSecrets(cause));
    this.kind = kind;
    this.next = next;
    this.detail = detail && withoutSecrets(detail);
  }

  static from({ kind, cause, next, detail }: ProblemReport): Problem {
    return new Problem(kind, cause, next, detail);
  }

  toJSON(): ProblemReport {
    return { kind: this.kind, cause: this.message, next: this.next, ...(this.detail && { detail: this.detail }) };
  }
}

export const messageOf = (error: unknown) => withoutSecrets(error instanceof Error ? error.message : String(error));

/** The system's short name for a failure, such as ECONNREFUSED, else its message. */
export function codeOf(error: unknown): string {
  const code = error instanceof Error && 'code' in error ? error.code : undefined;
  return typeof code === 'string' ? code : messageOf(error);
}

/** A path that runs through a file, as with HOME=/dev/null, holds nothing either. */
export const isMissingFile = (error: unknown) => ['ENOENT', 'ENOTDIR'].includes(codeOf(error));

export function toProblem(error: unknown): Problem {
  if (error instanceof Problem) return error;
  if (error instanceof Error && error.name === 'AbortError') {
    return new Problem('cancelled', t`The call was cancelled.`, t`Call again if it is still wanted.`);
  }
  return new Problem(
    'internal',
    t`TxLens failed: ${messageOf(error)}`,
    t`This is a fault in TxLens. Please report it.`,
  );
}

/** Lets work on several servers go on when one of them fails. A fault of ours or a cancellation still ends it. */
export async function attempt<T>(work: Promise<T>): Promise<T | Problem> {
  try {
    return await work;
  } catch (error) {
    if (error instanceof Problem) return error;
    throw error;
  }
}

/** For a parser that throws at what it cannot read. */
export function orUndefined<T>(read: () => T): T | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

export const isProblem = (value: unknown) => value instanceof Problem;
export const succeeded = <T>(value: T): value is Exclude<T, Problem> => !(value instanceof Problem);

/** The failures of servers that stand in for one another, as one. The first gives the kind and the next step. */
export function joinProblems(problems: Problem[]): Problem {
  const { kind, next } = problems[0]!;
  const details = new Set(problems.flatMap(({ detail }) => detail || []));
  return new Problem(
    kind,
    sentences(...problems.map(({ message }) => message)),
    next,
    [...details].join('\n') || undefined,
  );
}
