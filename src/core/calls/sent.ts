import type { CallInput, CallResult } from '../operations/dubbo-invoke.ts';
import type { Masking } from '../pipeline/mask.ts';
import type { ProblemReport } from '../problem.ts';
import type { Json } from '../text/json.ts';

/** One run of a call, and how it ended. */
export interface Sent {
  env: string;
  /** With placeholders for its secrets. */
  call: CallInput;
  time: number;
  warnings: string[];
  masking: Masking;
  /** `real` is the value before masking. It is only for comparing, and stays on this thread. */
  ending: { result: CallResult; real: Json } | { problem: ProblemReport };
}
