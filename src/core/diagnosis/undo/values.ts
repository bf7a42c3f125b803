// A column's value as an undo record holds it, whichever serializer wrote it.
import { t } from '@vscode/l10n';
import { Problem } from '../../problem.ts';

export class JavaNumber {
  readonly digits: string;
  /** The simple name of its class. Seata takes equal values of two classes for different. */
  readonly type: string;

  constructor(digits: string, type: string) {
    this.digits = digits;
    this.type = type;
  }
}

/** A time that was stored without the application's zone, which is needed to read it. */
export class Moment {
  readonly epochNanoseconds: bigint;

  constructor(epochMilliseconds: number, nanosOfSecond = 0) {
    this.epochNanoseconds = BigInt(epochMilliseconds) * 1_000_000n + BigInt(nanosOfSecond % 1_000_000);
  }
}

/** A value of a class that we cannot compare, such as an array. */
export const OPAQUE = Symbol('opaque');

export type Value = null | string | boolean | Buffer | JavaNumber | Moment | typeof OPAQUE;

const MAX_RECORD_MB = 64;
export const MAX_RECORD_BYTES = MAX_RECORD_MB * 2 ** 20;

export const corrupt = (why: string) =>
  new Problem('bad-reply', t`The undo record is damaged (${why}).`, t`Settle its rows by hand.`);

export const tooLarge = () =>
  new Problem('limit', t`The undo record is over ${MAX_RECORD_MB} MB.`, t`Look into its rows by hand.`);
