import * as fc from 'fast-check';
import { isProblem, type Problem } from '../../src/core/problem.ts';

/** TXLENS_FUZZ=100 runs a hundred times the cases. */
export const runs = (usual: number) => ({ numRuns: usual * Number(process.env.TXLENS_FUZZ ?? 1) });

/** Any other error fails the test. */
export function orProblem<T>(read: () => T): T | Problem {
  try {
    return read();
  } catch (error) {
    if (isProblem(error)) return error;
    throw error;
  }
}

/** The bytes with a few runs taken out, put in or replaced. */
export const mutationsOf = (bytes: Buffer) =>
  fc
    .array(fc.tuple(fc.noBias(fc.nat(bytes.length)), fc.nat(3), fc.uint8Array({ maxLength: 3 })), {
      minLength: 1,
      maxLength: 3,
    })
    .map((edits) =>
      edits.reduce(
        (now, [at, cut, added]) => Buffer.concat([now.subarray(0, at), added, now.subarray(at + cut)]),
        bytes,
      ),
    );
