import { mkdir, open } from 'node:fs/promises';
import { hostname, userInfo } from 'node:os';
import { dirname, join } from 'node:path';
import { t } from '@vscode/l10n';
import { homeFolder } from '../config/home.ts';
import { howToWrite } from '../private-file.ts';
import { codeOf, Problem } from '../problem.ts';
import { mask, usualMasking } from './mask.ts';

interface Subject {
  /** Shared by the entries of one call. */
  id: string;
  client: string;
  env: string;
  tool: string;
  input: unknown;
}

export interface Ending {
  /** `done`, or what went wrong. */
  outcome: string;
  cause?: string | undefined;
  results?: { xid: string; outcome: string }[];
}

export type AuditEvent =
  | { event: 'approval'; forKey?: true }
  | {
      event: 'intent';
      allowedBy: 'click' | 'key' | 'setting';
      approvalId?: string | undefined;
      backup?: string | undefined;
    }
  | ({ event: 'outcome' } & Ending);

export type Audit = (entry: Subject & AuditEvent) => Promise<void>;

export const auditPath = () => join(homeFolder(), 'audit.jsonl');

/** A container's user often has a number and no name. */
function userName(): string {
  try {
    return userInfo().username;
  } catch {
    return `uid ${process.getuid?.()}`;
  }
}

/** One write in append mode, which keeps the lines of several processes apart. */
async function appendLine(path: string, line: string): Promise<void> {
  await mkdir(dirname(path), { recursive: true, mode: 0o700 });
  const file = await open(path, 'a+', 0o600);
  try {
    const { size, mode } = await file.stat();
    if (mode & 0o077) await file.chmod(0o600);
    // A writer that was killed may have left half a line, which must not take this one with it.
    const { buffer: last } = await file.read(Buffer.from('\n'), 0, 1, Math.max(0, size - 1));
    const bytes = Buffer.from(`${last.toString() === '\n' ? '' : '\n'}${line}\n`);
    if ((await file.write(bytes)).bytesWritten < bytes.length) throw new Error('ENOSPC');
    await file.datasync();
  } finally {
    await file.close();
  }
}

/** One JSON line for each entry, readable by the user alone. */
export function auditFile(path: string): Audit {
  return async (entry) => {
    const who = { user: userName(), host: hostname() };
    try {
      await appendLine(
        path,
        JSON.stringify({ v: 1, time: new Date().toISOString(), ...who, ...mask(entry, usualMasking) }),
      );
    } catch (error) {
      const cause = t`Cannot write the audit log ${path} (${codeOf(error)}).`;
      throw new Problem('config', cause, howToWrite(error));
    }
  };
}
