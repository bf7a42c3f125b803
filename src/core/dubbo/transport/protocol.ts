// What dubbo:// and Triple have in common.
import { t } from '@vscode/l10n';
import type { Address } from '../../config/values.ts';
import { Problem, type ProblemKind } from '../../problem.ts';
import type { Reply } from '../hessian/reader.ts';
import type { Hessian } from '../hessian/values.ts';
import type { Provider } from '../registry/provider.ts';

/** Dubbo's own default is 8 MB. */
export const MAX_REPLY_MB = 64;

/** One Java method call, as it goes on the wire. */
export interface Invocation {
  service: string;
  method: string;
  /** As Class.getName gives them. */
  types: string[];
  args: Hessian[];
  attachments: Record<string, string>;
  timeout: number;
}

export interface Protocol {
  /** Why it cannot carry these exactly, if it cannot. */
  refusal?(attachments: Record<string, string>, provider: Provider): Problem | undefined;
  /** Failing here means that nothing was sent. */
  connect(address: Address, timeout: number): Promise<Channel>;
}

export interface Channel {
  /** Writes the request once. */
  call(provider: Provider, invocation: Invocation, signal: AbortSignal | undefined): Promise<Reply>;
}

export function mayHaveRun(kind: ProblemKind, what: string, detail?: string): Problem {
  const next = t`TxLens sent it once and will not retry. Check the data with a read before calling again.`;
  return new Problem(kind, t`${what} The call may have run.`, next, detail);
}

export const tooLarge = (name: string) => mayHaveRun('limit', t`${name} sent a reply of over ${MAX_REPLY_MB} MB.`);
export const hungUp = (name: string) => mayHaveRun('unreachable', t`${name} closed the connection before it answered.`);
