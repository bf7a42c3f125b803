import { t } from '@vscode/l10n';
import { Problem } from '../problem.ts';

export interface Table {
  title: string;
  columns: string[];
  rows: string[][];
}

/** What the core read and will send, in words for a person. It never holds a model's own account. */
export interface Proposal {
  title: string;
  /** One with no value is left out. */
  facts: [label: string, value: string][];
  tables?: Table[];
  sql?: string;
  /** What will happen to the data. */
  effects: string[];
  warning?: string | undefined;
  /** Approve wakes only once each is ticked. */
  checklist?: string[];
}

export interface ApprovalRequest extends Proposal {
  env: string;
  client: string;
}

/** Shows the approval page, and closes it when the signal aborts. Only a person's own click may give true. */
export type Approver = (request: ApprovalRequest, signal: AbortSignal) => Promise<boolean>;

const WAIT_SECONDS = 180;
const MAX_OPEN = 8;
const REMIND_MS = 5000;

let open = 0;

interface Asking {
  approver: Approver;
  signal: AbortSignal;
  /** Called while the person decides, so that the client does not give up. */
  onProgress?: (message: string) => void;
}

/** Returns only after a yes. No, silence, a closed page and a cancelled call all throw. */
export async function requireApproval(request: ApprovalRequest, { approver, signal, onProgress }: Asking) {
  signal.throwIfAborted();
  if (open >= MAX_OPEN) {
    const cause = t`${MAX_OPEN} approvals are already waiting. Nothing was sent.`;
    throw new Problem('limit', cause, t`Let the user answer those first.`);
  }
  const silence = new AbortController();
  const remind = () => onProgress?.(t`Waiting for the user to answer on the approval page.`);
  const reminders = setInterval(remind, REMIND_MS);
  const deadline = setTimeout(() => silence.abort(), WAIT_SECONDS * 1000);
  open++;
  try {
    remind();
    const approved = await approver(request, AbortSignal.any([signal, silence.signal]));
    signal.throwIfAborted();
    if (silence.signal.aborted) {
      const cause = t`Nobody answered the approval page in ${WAIT_SECONDS} s. Nothing was sent.`;
      throw new Problem('refused', cause, t`Call again when the user is ready to click.`);
    }
    if (!approved) {
      const next = t`Ask the user what they want instead. No text can approve a call.`;
      throw new Problem('refused', t`The user did not approve this call. Nothing was sent.`, next);
    }
  } finally {
    open--;
    clearInterval(reminders);
    clearTimeout(deadline);
  }
}
