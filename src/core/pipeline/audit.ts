import { appendFile, mkdir } from 'node:fs/promises';
import { dirname } from 'node:path';
import { t } from '@vscode/l10n';
import { codeOf, Problem } from '../problem.ts';
import { mask } from './mask.ts';

interface Subject {
  /** Shared by the entries of one call. */
  id: string;
  client: string;
  env: string;
  tool: string;
  input: unknown;
}

type Event =
  | { event: 'intent'; allowedBy: 'click' | 'setting' }
  | { event: 'outcome'; outcome: string; cause?: string };

type AuditEntry = Subject & Event;
export type Audit = (entry: AuditEntry) => Promise<void>;

/** One JSON line for each entry, readable by the user alone. A single append keeps several writers' lines whole. */
export function auditFile(path: string): Audit {
  return async (entry) => {
    const line = JSON.stringify({ v: 1, time: new Date().toISOString(), ...mask(entry, true) });
    try {
      await mkdir(dirname(path), { recursive: true, mode: 0o700 });
      await appendFile(path, `${line}\n`, { mode: 0o600, flush: true });
    } catch (error) {
      const cause = t`Cannot write the audit log ${path} (${codeOf(error)}).`;
      throw new Problem('config', cause, t`Make it writable. A change is sent only after it has been logged.`);
    }
  };
}
